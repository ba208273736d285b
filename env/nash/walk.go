package nash

import (
	"longline/env"
)

// history is a sequence of actions and draws.
type history struct {
	// The types in state, which are the private values, are placeholders.
	state env.State
	mover int
	// chance is that of the draws, and mixes has the types with which each seat's policy takes its actions.
	chance float64
	mixes  [env.MaxPlayers]env.Mix
}

// walker is one goroutine's tools for following histories.
type walker struct {
	*measurement
	responder int
	// spare has histories that are not in use, and probe a state to try types in.
	spare []*history
	probe env.State
	legal env.Mask
	obs   []byte
	luck  env.Chance
	// odds are those of the draw that the tape lacked.
	odds []uint32
	// work is what has not yet been reported.
	work int
}

func (m *measurement) newWalker(responder int) *walker {
	g := m.game
	w := &walker{measurement: m, responder: responder, probe: g.NewStates(1)[0], legal: env.NewMask(len(g.Actions)), obs: make([]byte, g.ObsSize)}
	w.luck.Tape = env.Probe(&w.odds)
	return w
}

// take visits each history that the mover's action may lead to. A history is valid only during visit.
func (w *walker) take(from *history, b branch, visit func(*history)) {
	h := w.borrow()
	h.mixes, h.chance = from.mixes, from.chance
	h.mixes[from.mover] = b.mix
	w.apply(h, from, b.action)
	if w.luck.Tape.Diverted.Number == 0 {
		visit(h)
	} else {
		pile, odds, total := w.luck.Tape.Diverted.Pile, append(make([]uint32, 0, env.MaxPlayers), w.odds...), 0.0
		for _, weight := range odds {
			total += float64(weight)
		}
		for outcome, weight := range odds {
			if weight > 0 {
				w.applyDrawing(h, from, b.action, pile, outcome)
				h.chance = from.chance * float64(weight) / total
				visit(h)
			}
		}
	}
	w.spare = append(w.spare, h)
}

// apply takes the action on a blank tape, which shows afterwards whether it has drawn.
func (w *walker) apply(h, from *history, action int) {
	if len(w.odds) > 0 {
		w.blank()
	}
	w.play(h, from, action)
}

func (w *walker) applyDrawing(h, from *history, action, pile, outcome int) {
	w.blank()
	w.luck.Tape.Outcomes[pile] = append(w.luck.Tape.Outcomes[pile], uint16(outcome))
	w.play(h, from, action)
	w.blank()
}

func (w *walker) blank() {
	w.luck.Tape.CopyFrom(&env.Tape{})
	w.luck.Drawn, w.odds = [env.MaxPiles]uint32{}, w.odds[:0]
}

func (w *walker) play(h, from *history, action int) {
	h.state.CopyFrom(from.state)
	h.state.Apply(action, &w.luck)
	h.mover = h.state.Legal(w.legal)
	w.work += actionWork
}

func (w *walker) borrow() (h *history) {
	last := len(w.spare) - 1
	if last < 0 {
		return &history{state: w.game.NewStates(1)[0]}
	}
	h, w.spare = w.spare[last], w.spare[:last]
	return h
}

// keep returns a copy that lasts until it is put among the spare ones.
func (w *walker) keep(h *history) *history {
	kept := w.borrow()
	kept.state.CopyFrom(h.state)
	kept.mover, kept.chance, kept.mixes = h.mover, h.chance, h.mixes
	return kept
}

// view is what the mover sees, but for its type.
func (w *walker) view(h *history) []byte {
	w.probe.CopyFrom(h.state)
	w.game.Types.Set(w.probe, h.mover, w.game.Types.Prior[h.mover][0].Type)
	w.probe.Observe(h.mover, w.obs)
	return w.obs
}

// asEach yields the position as each of the mover's types has it, with the legal actions.
func (w *walker) asEach(h *history, mix env.Mix) Positions {
	return func(yield func(env.State, env.Mask) bool) {
		w.probe.CopyFrom(h.state)
		for _, t := range mix {
			w.game.Types.Set(w.probe, h.mover, t.Type)
			if w.probe.Legal(w.legal); !yield(w.probe, w.legal) {
				return
			}
		}
	}
}

// options returns the actions that are legal for each of the responder's types, and for any.
func (w *walker) options(h *history) (byType []env.Mask, all env.Mask) {
	prior, words := w.game.Types.Prior[h.mover], len(w.legal)
	byType, all = make([]env.Mask, 0, len(prior)), make(env.Mask, words)
	room := make(env.Mask, 0, words*len(prior))
	for _, legal := range w.asEach(h, prior) {
		room = append(room, legal...)
		byType = append(byType, room[len(room)-words:])
		for i, word := range legal {
			all[i] |= word
		}
	}
	return byType, all
}
