package solver

import (
	"context"
	"math/bits"

	"longline/env/bitset"
	"longline/env/polyomino"
)

func (p *Problem) bestSmall(ctx context.Context, limit Limit) Result {
	var b bestSearch
	b.begin(ctx, limit)
	defer b.turn.Leave()
	live := b.prepare(p)
	var left uint32
	for i, it := range b.items[:b.count] {
		if it.required {
			b.required |= 1 << i
		}
		if it.required || it.value > 0 && p.Items[it.index].Fits(p.Free[0]) {
			left |= 1 << i
		}
	}
	b.keep(&live, left)
	free := b.inward(p.Grid, p.Free[0])
	b.Bound = max(b.bound(bitset.Count(free), left), -1)
	b.pack(free, left, &live, 0)
	if !b.stopped {
		b.Bound = b.Value
	}
	for i, it := range b.items[:b.count] {
		item := &p.Items[it.index]
		item.At = polyomino.Spot{}
		if b.best[i] != 0 {
			at := item.Find(b.inward(b.grid, b.best[i]))
			item.At = item.Spot(at.Orientation, at.Anchor)
		}
	}
	return b.Result
}

type bestSearch struct {
	search
	required   uint32
	path, best [mostSmall]uint64
}

func (b *bestSearch) pack(free uint64, left uint32, live *alive, value int) {
	if value > b.Value && left&b.required == 0 {
		b.Value, b.best = value, b.path
	}
	for ; b.spend(1); free &= free - 1 {
		free = b.usable(free)
		bound := value + b.bound(bitset.Count(free), left)
		if bound <= b.Value {
			return
		}
		// The items left fix the value so far, so a position seen is a position done.
		if entry, known := b.recall(free, left); known {
			return
		} else if entry != nil {
			*entry = memoEntry{free: free, left: left}
		}
		square := bits.TrailingZeros64(free)
		for w := range b.used {
			before := live[w]
			for n := range bitset.Ones(b.words[w].covering(square, free, before)) {
				pose := &b.poses[64*w+n]
				taken, rest, still := pose.take(left, before)
				b.path[taken], live[w] = pose.cells<<square, still
				b.pack(free&^b.path[taken], rest, live, value+b.items[taken].value)
				b.path[taken], live[w] = 0, before
				if bound <= b.Value || b.stopped {
					return
				}
			}
		}
	}
}

// bound is no less than what the items can add on so many squares: the area that
// some of them sum to, filled with the densest, the last in part.
func (b *bestSearch) bound(area int, left uint32) int {
	value, sizes := 0, sums(1)
	for i := range bitset.Ones(uint64(left & b.required)) {
		area, value = area-b.items[i].size, value+b.items[i].value
	}
	if area < 0 {
		return impossible
	}
	optional := uint64(left &^ b.required)
	for i := range bitset.Ones(optional) {
		sizes = sizes.with(b.items[i].size, 0)
	}
	area -= sizes.shortOf(area)
	for i := range bitset.Ones(optional) {
		it := &b.items[i]
		if it.size > area {
			return value + it.value*area/it.size
		}
		area, value = area-it.size, value+it.value
	}
	return value
}
