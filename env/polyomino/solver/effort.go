package solver

import (
	"context"
	"math"

	"longline/env/pace"
)

// Limit says how long a search may go on, and who hears of it.
type Limit struct {
	// Nodes is the most to search, or 0 for any number. On a large board, a position counts as
	// many nodes as would take about as long on a small one.
	Nodes int
	// Report, if set, is called every few million nodes.
	Report func(Result)
}

// effort is what a search has spent and found.
type effort struct {
	Result
	limit Limit
	turn  pace.Turn
	// poll and report are the nodes at which to do so next.
	poll, report int
	stopped      bool
}

const pollEvery, reportEvery = 1 << 12, 1 << 22

func (e *effort) begin(ctx context.Context, limit Limit) {
	if limit.Nodes == 0 {
		limit.Nodes = math.MaxInt
	}
	e.Value, e.limit, e.turn, e.report = -1, limit, pace.For(ctx), reportEvery
	e.poll, e.stopped = min(pollEvery-1, limit.Nodes), e.turn.NextIfLate() != nil
}

// spend counts nodes, and reports whether the search may go on.
func (e *effort) spend(nodes int) bool {
	e.Nodes += nodes
	if e.Nodes > e.poll {
		e.look()
	}
	return !e.stopped
}

func (e *effort) look() {
	e.stopped = e.stopped || e.Nodes > e.limit.Nodes || e.turn.Next() != nil
	e.poll = min(e.Nodes+pollEvery, e.limit.Nodes)
	if e.Nodes >= e.report && e.limit.Report != nil {
		e.report += reportEvery
		e.limit.Report(e.Result)
	}
}

// offer keeps the packing that the kinds have now, if it is the best yet.
func (e *effort) offer(kinds []*kind, value int) {
	for _, k := range kinds {
		if value <= e.Value || len(k.placed) < k.least() {
			return
		}
	}
	e.Value = value
	for _, k := range kinds {
		k.best = append(k.best[:0], k.placed...)
	}
}

// add returns a + b·times, and stops the search at a count that no longer fits.
func (e *effort) add(a, b, times uint64) uint64 {
	if times > 1 && b > math.MaxUint64/times || a+b*times < a {
		e.stopped = true
		return math.MaxUint64
	}
	return a + b*times
}
