package session

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"longline/encoding/config"
	"longline/encoding/snapshot"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/replay"
)

// Plan is a batch to make, and how to fill it.
type Plan struct {
	// Name is the new session's.
	Name string

	game    *env.Game
	options batch.Options
	fill    func(context.Context, *batch.Batch) error
}

// orRandom gives a random seed to each env that is given none.
func orRandom(given batch.Seeds) batch.Seeds {
	return func(i int) (uint64, bool) {
		if given != nil {
			if own, ok := given(i); ok {
				return own, true
			}
		}
		return rand.Uint64(), true //nolint:gosec // a deal, not a secret
	}
}

// Deal plans new games.
func Deal(g *env.Game, o batch.Options, seeds batch.Seeds) Plan {
	return Plan{game: g, options: o, fill: func(ctx context.Context, b *batch.Batch) error { return b.Start(ctx, orRandom(seeds)) }}
}

// Resume plans one env after so many moves of a transcript.
func Resume(t *replay.Transcript, moves int, o batch.Options, seeds batch.Seeds) (Plan, error) {
	if o.NumEnvs != 1 {
		return Plan{}, errors.New("a transcript makes one env, so num_envs must be 1")
	}
	if moves > len(t.Moves) {
		return Plan{}, fmt.Errorf("move is %d, but must be 0 to %d, the transcript's length", moves, len(t.Moves))
	}
	g, err := config.Game(t.Game, t.Config)
	return Plan{game: g, options: o, fill: func(ctx context.Context, b *batch.Batch) error {
		played, err := replay.New(g, t)
		if err == nil {
			err = played.Seek(moves, nil)
		}
		if err != nil {
			return err
		}
		seed, _ := orRandom(seeds)(0)
		played.Reseed(seed)
		return b.StartAt(ctx, played.Match)
	}}, err
}

// Restore plans the batch of a snapshot, and takes in the networks that it carries. Hosted is nil but for some stored pickles.
func (m *Manager) Restore(data []byte, hosted *snapshot.Hosted, limits wire.Limits, loan *Loan) (Plan, error) {
	stored, err := snapshot.Read(data, limits)
	if err == nil && hosted != nil {
		err = stored.Host(hosted)
	}
	if err == nil {
		err = loan.Take(stored.LoadSize(), "loading the snapshot")
	}
	for i := 0; err == nil && i < len(stored.Networks); i++ {
		file, _ := stored.Networks[i].([]byte)
		_, err = m.AddNetwork(file, loan)
	}
	if err != nil {
		return Plan{}, err
	}
	g, err := config.Game(stored.Game, stored.Config)
	return Plan{game: g, options: stored.Options, fill: func(ctx context.Context, b *batch.Batch) error {
		err := stored.Load(b)
		if err == nil && hosted != nil {
			_, err = b.Apply(ctx, batch.Change{Verb: batch.Reset, Only: make([]bool, b.Options.NumEnvs)}, nil)
		}
		return err
	}}, err
}
