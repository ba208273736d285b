package nash

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"longline/env"
)

// worth is what some histories bring the responder, times their chances: for each of its types
// if it plays on as well as it can, and in all if it plays by its policy.
type worth struct {
	best   []float64
	played float64
}

// follow plays the others on from some histories that look alike to the responder, and has it respond wherever it
// is next to move. Its policy has come this far with the mix own. At the top, the work is shared among goroutines.
func (w *walker) follow(ctx context.Context, own env.Mix, top bool, histories func(visit func(*history))) worth {
	sum := worth{best: make([]float64, w.game.Types.Count)}
	var groups [][]*history
	var places map[string]int
	var visit func(h *history)
	visit = func(h *history) {
		switch h.mover {
		case env.Nobody:
			w.work += w.game.Types.Expect(h.state, w.responder, h.chance, &h.mixes, sum.best)
		case w.responder:
			if places == nil {
				places = map[string]int{}
			}
			place, known := places[string(w.view(h))]
			if !known {
				place, places[string(w.obs)], groups = len(groups), len(groups), append(groups, nil)
			}
			groups[place] = append(groups[place], w.keep(h))
		default:
			for _, b := range w.branches(ctx, h) {
				w.take(h, b, visit)
			}
		}
	}
	histories(visit)
	sum.played = dot(own, sum.best)
	for _, group := range groups {
		w.respond(ctx, group, top, &sum)
		w.spare = append(w.spare, group...)
	}
	return sum
}

// respond adds to the sum what a group of histories is worth, where the responder is to move and cannot tell them apart.
func (w *walker) respond(ctx context.Context, group []*history, top bool, sum *worth) {
	legal, all := w.options(group[0])
	actions, mixes := slices.Collect(all.All()), make([]env.Mix, len(w.game.Actions))
	for _, b := range w.branches(ctx, group[0]) {
		mixes[b.action] = b.mix
	}
	worths := make([]worth, len(actions))
	w.each(len(actions), top, func(w *walker, i int) {
		b := branch{actions[i], mixes[actions[i]]}
		worths[i] = w.follow(ctx, b.mix, false, func(visit func(*history)) {
			for k := 0; k < len(group) && ctx.Err() == nil; k++ {
				w.take(group[k], b, visit)
			}
		})
		w.report()
	})
	for k, t := range w.game.Types.Prior[w.responder] {
		best := math.Inf(-1)
		for i, action := range actions {
			if legal[k].Has(action) {
				best = max(best, worths[i].best[t.Type])
			}
		}
		sum.best[t.Type] += best
	}
	for _, one := range worths {
		sum.played += one.played
	}
}

// mostHeld bounds the histories that the workers hold together, unless one alone needs more. Each takes about a kilobyte.
const mostHeld = 300_000

// each does so many jobs, by itself or with a walker for each worker.
func (w *walker) each(jobs int, shared bool, do func(w *walker, job int)) {
	if !shared {
		for job := range jobs {
			do(w, job)
		}
		return
	}
	// The first job shows how many histories one holds.
	first := w.newWalker(w.responder)
	do(first, 0)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(w.Workers, jobs-1, max(mostHeld/(1+len(first.spare)), 1)) {
		workers.Go(func() {
			own := w.newWalker(w.responder)
			for job := int(next.Add(1)); job < jobs; job = int(next.Add(1)) {
				do(own, job)
			}
		})
	}
	workers.Wait()
}

// report tells of the work that is done, once that is enough to be worth it.
func (w *walker) report() {
	const enough = 1 << 22
	if w.work >= enough && w.Progress != nil {
		w.Progress(min(float64(w.done.Add(int64(w.work)))/w.expected, 1))
		w.work = 0
	}
}
