package tree

import (
	"context"
	"slices"

	"longline/env"
)

// dealing stands for the deal, as if it were the first action.
const dealing = -1

// walker visits every node. It finds a draw by taking an action on a tape that ends too
// soon, and then takes that action again with each outcome added to the tape.
type walker struct {
	game *env.Game
	// builder is nil while the nodes are only counted.
	builder *builder
	nodes   int
	// levels has a match for each depth, and drawn the outcomes of the action that leads there.
	levels [MostDepth + 1]*env.Match
	drawn  [MostDepth + 1][env.MaxPiles][]uint16
	tape   *env.Tape
	// weights are those of the draw that the tape lacked.
	weights []uint32
	// choices has each seat's latest.
	choices [env.MaxPlayers]choice
}

// choice is an action at a view. The view counts from 1, so that 0 is none.
type choice struct{ view, action int32 }

func newWalker(g *env.Game, b *builder) *walker {
	w := &walker{game: g, builder: b}
	w.tape = env.Probe(&w.weights)
	for i := range w.levels {
		w.levels[i] = env.NewMatch(g)
	}
	return w
}

func (w *walker) walk(ctx context.Context) error { return w.take(ctx, nil, dealing, 0) }

// take visits what follows an action, once the draws of this depth have gone as noted.
func (w *walker) take(ctx context.Context, from *env.Match, action, depth int) error {
	switch w.nodes++; {
	case w.nodes > MostNodes:
		return tooLarge(w.game, "%d nodes", MostNodes)
	case depth == MostDepth:
		return tooLarge(w.game, "%d moves and draws in a game", MostDepth)
	case w.nodes%(1<<16) == 0 && ctx.Err() != nil:
		return ctx.Err()
	}
	m := w.levels[depth]
	w.tape.CopyFrom(&env.Tape{Outcomes: w.drawn[depth]})
	if w.weights = w.weights[:0]; action == dealing {
		m.DealFrom(w.tape, 0)
	} else {
		m.State.CopyFrom(from.State)
		m.Seat, m.Chance = from.Seat, env.Chance{Tape: w.tape}
		m.Step(action)
	}
	if w.tape.Diverted.Number > 0 {
		return w.draw(ctx, from, action, depth)
	}
	for pile, outcomes := range w.tape.Outcomes {
		if int(m.Chance.Drawn[pile]) != len(outcomes) {
			return env.Errorf(env.InvalidRequest, "%s has no tree: its luck is not drawn from piles, so it cannot be listed", w.game.Game)
		}
	}
	if !m.Over() {
		return w.move(ctx, m, depth)
	}
	if w.builder != nil {
		w.builder.end(m)
	}
	return nil
}

func (w *walker) draw(ctx context.Context, from *env.Match, action, depth int) (err error) {
	pile, weights := w.tape.Diverted.Pile, slices.Clone(w.weights)
	if w.builder != nil {
		w.builder.draw(pile, weights)
	}
	for outcome := 0; outcome < len(weights) && err == nil; outcome++ {
		if weights[outcome] > 0 {
			w.drawn[depth+1] = w.drawn[depth]
			w.drawn[depth+1][pile] = append(w.drawn[depth][pile], uint16(outcome)) //nolint:gocritic // a stack
			err = w.take(ctx, from, action, depth+1)
		}
	}
	return err
}

func (w *walker) move(ctx context.Context, m *env.Match, depth int) error {
	before, view := w.choices[m.Seat], int32(0)
	if w.builder != nil {
		view = 1 + w.builder.move(m, before)
	}
	for action := range m.Legal.All() {
		w.choices[m.Seat], w.drawn[depth+1] = choice{view, int32(action)}, [env.MaxPiles][]uint16{}
		if err := w.take(ctx, m, action, depth+1); err != nil {
			return err
		}
	}
	w.choices[m.Seat] = before
	return nil
}
