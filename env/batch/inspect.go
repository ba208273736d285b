package batch

import (
	"context"
	"slices"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/pace"
)

// View writes the frame as one seat sees it to f, whose memory it reuses if it can.
// Where the seat is not to move, its mask allows only action 0.
func (b *Batch) View(f *Frame, seat int) {
	if !slices.EqualFunc(f.Columns, b.Frame.Columns, sameShape) {
		*f = b.newFrame()
	}
	f.copyFrom(&b.Frame)
	f.Finished = 0 // those rows are another seat's view
	b.show(f, f.Obs, 0, len(b.slots), seat)
	b.listEvents(f, seat)
}

// Suggest returns the action that the bot would take in each env, and 0 in those
// that are finished.
func (b *Batch) Suggest(ctx context.Context, player env.Bot) ([]int16, error) {
	actions := make([]int16, len(b.slots))
	for i := range b.slots {
		if s := &b.slots[i]; s.End == env.Running && !s.Over() {
			actions[i] = int16(s.Ask(ctx, player))
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return actions, nil
}

// Probabilities returns a row for each env, with the network's chance of each action. A finished env's is a sure pass.
func (b *Batch) Probabilities(ctx context.Context, player *network.Player) ([]float32, error) {
	chances, turn := make([]float32, len(b.slots)*len(b.Game.Actions)), pace.For(ctx)
	defer turn.Leave()
	for i := range b.slots {
		if err := turn.NextIfLate(); err != nil {
			return nil, err
		}
		if s, own := &b.slots[i], row(chances, i, len(b.Game.Actions)); s.End == env.Running && !s.Over() {
			player.Probabilities(s.State, s.Legal, own)
		} else {
			own[env.Pass] = 1
		}
	}
	return chances, nil
}

// Menu returns a row for each env of what the game's menu offers. A finished env's offers only its first choice, a pass.
func (b *Batch) Menu(ctx context.Context) (actions []int16, features []byte, err error) {
	menu, turn := b.Game.Menu, pace.For(ctx)
	defer turn.Leave()
	actions = slices.Repeat([]int16{env.NotOffered}, len(b.slots)*len(menu.Choices))
	features = make([]byte, len(b.slots)*menu.ObsSize)
	for i := range b.slots {
		if err := turn.NextIfLate(); err != nil {
			return nil, nil, err
		}
		if s, own := &b.slots[i], row(actions, i, len(menu.Choices)); s.End == env.Running && !s.Over() {
			menu.Offer(s.State, s.Legal, own, row(features, i, menu.ObsSize))
		} else {
			own[0] = env.Pass
		}
	}
	return actions, features, nil
}

// State returns a copy of env i's position.
func (b *Batch) State(i int) env.State { return b.Game.Clone(b.slots[i].State) }

// Records returns the last games to finish, oldest first. Later steps leave them as they are.
func (b *Batch) Records() []env.Record {
	b.records.lent = len(b.records.games)
	return slices.Concat(b.records.games[b.records.oldest:], b.records.games[:b.records.oldest])
}

// ring keeps the last few games, and reuses the storage of those that it drops,
// but for the next lent ones, which somebody may be reading.
type ring struct {
	games        []env.Record
	oldest, lent int
}

func (r *ring) add(game *env.Record, size int) {
	var tape env.Tape
	at := len(r.games)
	if at < size {
		r.games = append(r.games, env.Record{})
	} else {
		at, r.oldest = r.oldest, (r.oldest+1)%size
		if r.lent == 0 {
			tape = r.games[at].Tape
		}
		r.lent = max(r.lent-1, 0)
	}
	tape.CopyFrom(&game.Tape)
	r.games[at] = *game
	r.games[at].Tape = tape
}
