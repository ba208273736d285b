package api

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"longline/encoding"
	"longline/env"
	"longline/env/batch"
	"longline/env/games"
)

// creation is the body of a create.
type creation struct {
	encoding.Recipe
	Seed       any `json:"seed"`
	Snapshot   any `json:"snapshot"`
	Transcript any `json:"transcript"`
	Move       int `json:"move" min:"0" doc:"how many of the transcript's moves are already made"`
}

var creationFields, _ = encoding.Keys(reflect.TypeFor[creation]())

const longestKey = 256

// plan is a batch to make, and how to fill it.
type plan struct {
	game    *env.Game
	options batch.Options
	fill    func(context.Context, *batch.Batch) error
}

func (r *request) create() error {
	s, key := r.server, r.GetHeader("Idempotency-Key")
	if len(key) > longestKey {
		return env.Errorf(env.LimitExceeded, "the Idempotency-Key is over the limit of %d bytes", longestKey)
	}
	body, err := r.readBody(s.config.MaxBody, "")
	if err != nil {
		return err
	}
	d := durable{Key: []byte(key), Created: encoding.Checksum(0, r.body)}
	if key != "" {
		made, done := s.sessions.claim(key)
		defer done()
		if made != nil && made.Created != d.Created {
			return env.Errorf(keyConflict, "the Idempotency-Key %s was used for a create with another body", env.Quote(key))
		}
		if made != nil {
			return r.send(http.StatusCreated, describe(made, true))
		}
	}
	if err := s.sessions.checkRoom(s.sessions.count()); err != nil {
		return err
	}
	p, err := r.plan(body)
	if err != nil {
		return err
	}
	made, err := s.open(r.Request.Context(), strings.ToLower(rand.Text()[:16]), p, d)
	if err != nil {
		return err
	}
	return r.send(http.StatusCreated, describe(made, true))
}

func (r *request) plan(body encoding.Value) (plan, error) {
	const valueSize = 128 // one decoded value, about
	values := make([]encoding.Value, len(creationFields))
	if err := body.Fields("body", creationFields, values); err != nil {
		return plan{}, err
	}
	if err := r.reserve(int64(2*len(r.body)+valueSize*min(body.Count(), r.server.config.MaxValues)), "decoding the body"); err != nil {
		return plan{}, err
	}
	tree, err := body.Tree(r.server.limits())
	if err != nil {
		return plan{}, err
	}
	c := creation{Recipe: encoding.Recipe{Options: batch.Defaults()}}
	if err := encoding.Bind("body", tree, &c); err != nil {
		return plan{}, err
	}
	seed := values[slices.Index(creationFields, "seed")]
	without := func(source string, names ...string) error {
		for i, name := range creationFields {
			if name != source && slices.Contains(names, name) && !values[i].IsNull() {
				return fmt.Errorf("%s cannot be given with %s", name, source)
			}
		}
		return nil
	}
	var p plan
	switch {
	case c.Snapshot != nil:
		if err = without("snapshot", creationFields...); err == nil {
			p, err = r.server.planSnapshot(c.Snapshot, r.reserve)
		}
	case c.Transcript != nil:
		if err = without("transcript", "game", "config"); err == nil {
			p, err = c.planTranscript(seed)
		}
	case c.Game != "":
		if err = without("game", "move"); err == nil {
			p, err = c.planDeal(seed)
		}
	default:
		err = fmt.Errorf("give a game (%s), a snapshot or a transcript", env.List(games.Names()))
	}
	return p, err
}

// firstSeeds reads a create's seed. An env that is given none gets a random one.
func firstSeeds(seed encoding.Value, n int) (batch.Seeds, error) {
	given, err := seed.Seeds(n)
	return func(i int) (uint64, bool) {
		if given != nil {
			if own, ok := given(i); ok {
				return own, true
			}
		}
		return mathrand.Uint64(), true //nolint:gosec // a deal, not a secret
	}, err
}

func (c *creation) planDeal(seed encoding.Value) (plan, error) {
	game, err := encoding.NewGame(c.Game, c.Config)
	return plan{game, c.Options, func(ctx context.Context, b *batch.Batch) error {
		seeds, err := firstSeeds(seed, c.NumEnvs)
		if err != nil {
			return err
		}
		return b.Start(ctx, seeds)
	}}, err
}

func (c *creation) planTranscript(seed encoding.Value) (plan, error) {
	if c.NumEnvs != 1 {
		return plan{}, errors.New("a transcript makes one env, so num_envs must be 1")
	}
	seeds, err := firstSeeds(seed, 1)
	if err != nil {
		return plan{}, err
	}
	t, err := encoding.BindTranscript(c.Transcript)
	if err != nil {
		return plan{}, err
	}
	if c.Move > len(t.Moves) {
		return plan{}, fmt.Errorf("move is %d, but must be 0 to %d, the transcript's length", c.Move, len(t.Moves))
	}
	game, err := encoding.NewGame(t.Game, t.Config)
	return plan{game, c.Options, func(ctx context.Context, b *batch.Batch) error {
		replay, err := encoding.NewReplay(game, t)
		if err == nil {
			err = replay.Seek(c.Move, nil)
		}
		if err != nil {
			return err
		}
		first, _ := seeds(0)
		replay.Reseed(first)
		return b.StartAt(ctx, replay.Match)
	}}, err
}

func (s *Server) planSnapshot(value any, reserve func(int64, string) error) (_ plan, err error) {
	data, ok := value.([]byte)
	if text, isText := value.(string); isText {
		data, err = base64.StdEncoding.DecodeString(text)
		ok = err == nil
	}
	if !ok {
		return plan{}, env.Errorf(env.InvalidSnapshot, "snapshot must be binary data, or base64 text")
	}
	snapshot, err := encoding.ReadSnapshot(data, s.limits())
	if err == nil {
		err = reserve(snapshot.LoadSize(), "loading the snapshot")
	}
	if err != nil {
		return plan{}, err
	}
	game, err := encoding.NewGame(snapshot.Game, snapshot.Config)
	return plan{game, snapshot.Options, func(_ context.Context, b *batch.Batch) error { return snapshot.Load(b) }}, err
}

func (s *Server) budget() env.Budget {
	return env.Budget{Sims: s.config.MaxSims, Nodes: s.config.MaxNodes}
}

// open makes a session, if the limits allow it.
func (s *Server) open(ctx context.Context, id string, p plan, d durable) (made *session, err error) {
	o := p.options
	o.Threads, o.Budget = s.config.Threads, s.budget()
	if o.NumEnvs > s.config.MaxEnvs {
		return nil, env.Errorf(env.LimitExceeded, "num_envs is %d, over the limit of %d (--max-envs)", o.NumEnvs, s.config.MaxEnvs)
	}
	var kept int64
	keep := func(size int64) error {
		err := s.memory.keep(size, fmt.Sprintf("a session of %d envs that records %d games", o.NumEnvs, o.Record))
		if err == nil {
			kept += size
		}
		return err
	}
	defer func() {
		if made == nil {
			s.memory.kept.Add(-kept)
		}
	}()
	footprint := batch.Footprint(p.game, o)
	if err := keep(footprint + p.game.Tables); err != nil {
		return nil, err
	}
	b, err := batch.New(p.game, o)
	if err == nil && b.Searches() {
		err = keep(footprint)
	}
	if err == nil {
		err = p.fill(ctx, b)
	}
	if err != nil {
		return nil, err
	}
	return s.sessions.add(id, b, kept, d)
}
