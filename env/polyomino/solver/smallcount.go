package solver

import (
	"math/bits"

	"longline/env/bitset"
	"longline/env/polyomino"
)

// smallCounter is for [counter.rest]. All its counts share one table.
func smallCounter(e *effort, p *Problem, free polyomino.Set, kinds []*kind) func(area int) uint64 {
	s := new(search)
	all := s.prepare(p)
	return func(area int) uint64 {
		left, live := uint32(1<<s.count-1), all
		for i, it := range s.items[:s.count] {
			for _, k := range kinds {
				if len(k.placed) > 0 && k.items[0] == it.index {
					left &^= 1 << i
				}
			}
		}
		s.keep(&live, left)
		s.effort = *e
		defer func() { *e = s.effort }()
		return s.ways(s.inward(p.Grid, free[0]), left, &live, area)
	}
}

func (s *search) ways(free uint64, left uint32, live *alive, area int) (ways uint64) {
	if left == 0 {
		return 1
	}
	free = s.usable(free)
	if bitset.Count(free) < area || !s.spend(1) {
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
			ways = s.add(ways, s.ways(free&^(pose.cells<<square), rest, live, area-s.items[taken].size), 1)
		}
		live[w] = before
	}
	if bitset.Count(free) > area {
		ways = s.add(ways, s.ways(free&(free-1), left, live, area), 1)
	}
	if entry != nil {
		*entry = memoEntry{free, ways, left}
	}
	return ways
}
