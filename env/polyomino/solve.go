package polyomino

import (
	"context"
	"math"
	"math/bits"

	"longline/env/bitset"
)

// Packing is the best packing found.
type Packing struct {
	// Value is -1 if no packing with the required items was found.
	Value int
	// Placements are by item. Of equal items, the earlier are placed.
	Placements [MaxItems]Placement
	// Proved is set if the search ended by itself: nothing is better.
	Proved bool
	Nodes  int
}

// Best searches at most budget nodes, or with 0 any number, for the packing of
// most value. A short search allocates nothing.
func (p *Problem) Best(ctx context.Context, budget int) Packing {
	b := bestSearch{value: -1}
	free, live := b.prepare(ctx, p, budget)
	defer b.turn.Leave()
	var left uint32
	for i, it := range b.items[:b.count] {
		if it.required {
			b.required |= 1 << i
		}
		if it.required || it.value > 0 && p.Items[it.index].Fits(p.Free) {
			left |= 1 << i
		}
	}
	for n := range 64 * b.used {
		if b.poses[n].kind&left == 0 {
			live[n/64] &^= 1 << (n % 64)
		}
	}
	b.pack(free, left, &live, 0)

	packing := Packing{Value: b.value, Proved: !b.stopped, Nodes: b.nodes}
	for i, it := range b.items[:b.count] {
		if b.best[i] != 0 {
			packing.Placements[it.index] = p.Items[it.index].Find(b.inward(b.grid, b.best[i]))
		}
	}
	return packing
}

type bestSearch struct {
	search
	required   uint32
	value      int
	path, best [MaxItems]uint64
}

func (b *bestSearch) pack(free uint64, left uint32, live *alive, value int) {
	if value > b.value && left&b.required == 0 {
		b.value, b.best = value, b.path
	}
	for ; b.spend(); free &= free - 1 {
		free = b.usable(free)
		bound := value + b.bound(bitset.Count(free), left)
		if bound <= b.value {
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
				if bound <= b.value || b.stopped {
					return
				}
			}
		}
	}
}

// bound is no less than what the items can add on so many squares: the area that
// some of them sum to, filled with the densest, the last in part.
func (b *bestSearch) bound(area int, left uint32) int {
	value, sums := 0, uint64(1)
	for i := range bitset.Ones(uint64(left & b.required)) {
		area, value = area-b.items[i].size, value+b.items[i].value
	}
	if area < 0 {
		return math.MinInt32
	}
	optional := uint64(left &^ b.required)
	if area < 64 {
		for i := range bitset.Ones(optional) {
			sums |= sums << b.items[i].size
		}
		area = bits.Len64(sums<<(63-area)>>(63-area)) - 1
	}
	for i := range bitset.Ones(optional) {
		it := &b.items[i]
		if it.size > area {
			return value + it.value*area/it.size
		}
		area, value = area-it.size, value+it.value
	}
	return value
}

// Tally is the number of ways to place every item.
type Tally struct {
	// Ways is a lower bound unless Proved.
	Ways   uint64
	Proved bool
	Nodes  int
}

// Count counts packings of all the items, within a budget as for Best. Equal
// items are interchangeable; turned and mirrored packings count apart.
func (p *Problem) Count(ctx context.Context, budget int) Tally {
	var s search
	free, live := s.prepare(ctx, p, budget)
	defer s.turn.Leave()
	area := 0
	for _, it := range p.Items {
		area += it.Size()
	}
	ways := s.ways(free, uint32(1<<s.count-1), &live, area)
	return Tally{ways, !s.stopped, s.nodes}
}

func (s *search) ways(free uint64, left uint32, live *alive, area int) (ways uint64) {
	if left == 0 {
		return 1
	}
	free = s.usable(free)
	if bitset.Count(free) < area || !s.spend() {
		return 0
	}
	entry, known := s.recall(free, left)
	if known {
		return entry.ways
	}
	square := bits.TrailingZeros64(free)
	for w := range s.used {
		before := live[w]
		for n := range bitset.Ones(s.words[w].covering(square, free, before)) {
			pose := &s.poses[64*w+n]
			taken, rest, still := pose.take(left, before)
			live[w] = still
			ways = s.add(ways, s.ways(free&^(pose.cells<<square), rest, live, area-s.items[taken].size))
		}
		live[w] = before
	}
	if bitset.Count(free) > area {
		ways = s.add(ways, s.ways(free&(free-1), left, live, area))
	}
	if entry != nil {
		*entry = memoEntry{free, ways, left}
	}
	return ways
}

// add stops the search at a count that no longer fits.
func (s *search) add(a, b uint64) uint64 {
	if a+b < a {
		s.stopped = true
		return math.MaxUint64
	}
	return a + b
}
