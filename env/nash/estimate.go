package nash

import (
	"context"

	"longline/env"
)

// sampleSize is how many histories of each length stand for all of them.
const sampleSize = 64

// estimate returns about how much work the responder's walk is, or just something above the budget.
// It follows a random sample of the histories, one action deeper at a time.
func (w *walker) estimate(ctx context.Context, budget float64) (work float64) {
	sample, weight, r := []*history{w.start()}, 1.0, env.Rand(0)
	pay := make([]float64, w.game.Types.Count)
	for len(sample) > 0 && work <= budget {
		var next []*history
		count := 0
		visit := func(h *history) {
			if h.mover == env.Nobody {
				w.work += w.game.Types.Expect(h.state, w.responder, 1, &h.mixes, pay)
			} else if count++; count <= sampleSize {
				next = append(next, w.keep(h))
			} else if place := r.IntN(count); place < sampleSize {
				w.spare = append(w.spare, next[place])
				next[place] = w.keep(h)
			}
		}
		for _, h := range sample {
			for _, b := range w.tried(ctx, h) {
				w.take(h, b, visit)
			}
		}
		work, w.work = work+weight*float64(w.work), 0
		sample, weight = next, weight*float64(max(count, sampleSize))/sampleSize
	}
	return work
}

// tried lists the actions that a walk follows.
func (w *walker) tried(ctx context.Context, h *history) (branches []branch) {
	if h.mover != w.responder {
		return w.branches(ctx, h)
	}
	_, all := w.options(h)
	for action := range all.All() {
		branches = append(branches, branch{action: action})
	}
	return branches
}
