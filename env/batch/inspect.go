package batch

import (
	"context"
	"slices"

	"longline/env"
	"longline/env/pace"
)

// ask hands each part's envs that are in play to f, with their indices, on the batch's threads.
func (b *Batch) ask(ctx context.Context, g grain, f func(matches []*env.Match, envs []int)) error {
	b.workers.run(b.all, g, func(_ *Batch, p part) {
		matches, envs := b.matches[p.first:p.first], make([]int, 0, len(p.envs))
		for _, s := range p.envs {
			if s.End == env.Running && !s.Over() {
				matches, envs = append(matches, &s.Match), append(envs, s.index)
			}
		}
		if ctx.Err() == nil {
			f(matches, envs)
		}
	})
	return ctx.Err()
}

// Suggest returns the action that the bot would take in each env, and 0 in those that are finished.
func (b *Batch) Suggest(ctx context.Context, bot env.Bot) ([]int16, error) {
	actions := make([]int16, len(b.all))
	return actions, b.ask(ctx, grainOf(bot), func(matches []*env.Match, envs []int) {
		chosen := make([]int16, len(matches))
		env.AskAll(ctx, bot, matches, chosen)
		for k, i := range envs {
			actions[i] = chosen[k]
		}
	})
}

// Menu returns a row for each env of what the game's menu offers. A finished env's offers only its first choice, a pass.
func (b *Batch) Menu(ctx context.Context) (actions []int16, features []byte, err error) {
	menu, width := b.Game.Menu, len(b.Game.Menu.Choices)
	actions = slices.Repeat(append([]int16{env.Pass}, slices.Repeat([]int16{env.NotOffered}, width-1)...), len(b.all))
	features = make([]byte, len(b.all)*menu.ObsSize)
	return actions, features, b.ask(ctx, forNetworks, func(matches []*env.Match, envs []int) {
		pace.IfLate(ctx, func() {
			for k, m := range matches {
				menu.Offer(m.State, m.Legal, row(actions, envs[k], width), row(features, envs[k], menu.ObsSize))
			}
		})
	})
}

// Viewer is the seat that env i's frames are for.
func (b *Batch) Viewer(i int) int { return int(b.slots[i].Viewer) }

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
