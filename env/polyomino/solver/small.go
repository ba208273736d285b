package solver

import (
	"math/bits"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

// mostSmall is the most pieces that a small problem has.
const mostSmall = 32

// search is what finding the best packing and counting packings share on a small grid.
// Both take the first free square, and either cover it with a piece or leave it empty.
// Every packing is then met once.
//
// Poses are numbered, and a set of them is a bitset of up to four words. Those
// that can cover a square are found by striking out, for each taken square near
// it, all the poses that would need that one.
type search struct {
	effort

	// The search runs along the grid's short side, so dead ends show early.
	transposed bool
	grid       polyomino.Grid
	stencil    polyomino.Stencil

	// Items are in order of worth for their size, and a set of them is a uint32.
	items    [mostSmall]item
	count    int
	smallest int

	poses [mostSmall * polyomino.Orientations]pose
	words [mostSmall * polyomino.Orientations / 64]poseWord
	used  int // of words

	memo []memoEntry
}

type item struct {
	index, size, value int
	required           bool
}

type pose struct {
	cells uint64 // from its first square on
	// kind is the equal items that it may stand for, and peers all poses of the kind.
	kind  uint32
	peers uint64
}

type poseWord struct {
	startsAt [64]uint64 // by square: the poses that stay on the grid from there
	needs    [64]uint64 // by distance from the first square: the poses that cover it
	reach    uint64     // the distances that any pose covers
}

// alive is the poses of the kinds that still have an item.
type alive [mostSmall * polyomino.Orientations / 64]uint64

func (s *search) prepare(p *Problem) (live alive) {
	s.grid, s.smallest = p.Grid, 64
	s.transposed = p.Cols > p.Rows
	if s.transposed {
		s.grid = polyomino.Grid{Rows: p.Cols, Cols: p.Rows}
	}
	s.stencil = s.grid.Stencil()
	for index, it := range p.Items {
		s.insert(item{index, it.Size(), it.Value, it.Required})
	}
	var sorted uint32
	next := 0
	for i, it := range s.items[:s.count] {
		if sorted>>i&1 != 0 {
			continue
		}
		var kind uint32
		for j := i; j < s.count; j++ {
			kind |= uint32(bitset.Bit(equal(&p.Items[it.index], &p.Items[s.items[j].index]))) << j
		}
		sorted |= kind
		poses := p.Items[it.index].Poses
		if next%64+len(poses) > 64 { // a kind stays within one word
			next += 64 - next%64
		}
		peers := (uint64(1)<<len(poses) - 1) << (next % 64)
		for _, from := range poses {
			s.addPose(next, s.inward(p.Grid, from.Cells), s.inward(p.Grid, from.Anchors), pose{kind: kind, peers: peers})
			live[next/64] |= peers
			next++
		}
	}
	s.used = (next + 63) / 64
	return live
}

// keep drops the poses of the kinds that have no item left.
func (s *search) keep(live *alive, left uint32) {
	for n := range 64 * s.used {
		if s.poses[n].kind&left == 0 {
			live[n/64] &^= 1 << (n % 64)
		}
	}
}

func (s *search) insert(it item) {
	before := func(other item) bool {
		if it.required != other.required {
			return it.required
		}
		denser := it.value*other.size - other.value*it.size
		return denser > 0 || denser == 0 && it.size > other.size
	}
	at := s.count
	for ; at > 0 && before(s.items[at-1]); at-- {
		s.items[at] = s.items[at-1]
	}
	s.items[at], s.smallest = it, min(s.smallest, it.size)
	s.count++
}

func (s *search) addPose(n int, cells, anchors uint64, p pose) {
	word, bit, first := &s.words[n/64], uint64(1)<<(n%64), bits.TrailingZeros64(cells)
	p.cells = cells >> first
	s.poses[n] = p
	word.reach |= p.cells
	for square := range bitset.Ones(anchors << first) {
		word.startsAt[square] |= bit
	}
	for distance := range bitset.Ones(p.cells) {
		word.needs[distance] |= bit
	}
}

// inward maps squares of the grid from to the search's layout. As a transposition
// undoes itself, it also maps the search's squares back.
func (s *search) inward(from polyomino.Grid, set uint64) (moved uint64) {
	if !s.transposed {
		return set
	}
	for square := range bitset.Ones(set) {
		moved |= 1 << (square%from.Cols*from.Rows + square/from.Cols)
	}
	return moved
}

// covering returns the poses of one word that can start on the square.
func (w *poseWord) covering(square int, free, live uint64) uint64 {
	live &= w.startsAt[square&63]
	for taken := w.reach &^ (free >> (square & 63)); taken != 0; taken &= taken - 1 {
		live &^= w.needs[bits.TrailingZeros64(taken)&63]
	}
	return live
}

// take uses up the first item left of the pose's kind.
func (p *pose) take(left uint32, live uint64) (taken int, _ uint32, _ uint64) {
	taken = bits.TrailingZeros32(left & p.kind)
	left &^= 1 << taken
	if left&p.kind == 0 {
		live &^= p.peers
	}
	return taken, left, live
}

// usable drops the free squares that have no free neighbour, if no piece is that small.
func (s *search) usable(free uint64) uint64 {
	if s.smallest == 1 {
		return free
	}
	return free & s.stencil.Beside(free)
}

type memoEntry struct {
	free, ways uint64
	left       uint32
}

// recall returns the position's place in the table, or nil if it is not worth one.
func (s *search) recall(free uint64, left uint32) (entry *memoEntry, known bool) {
	const fewItems, memoFrom, memoSize = 3, 1 << 14, 1 << 18
	if s.Nodes < memoFrom || bitset.Count(left) <= fewItems { // only a long search pays for a table
		return nil, false
	}
	if s.memo == nil {
		s.memo = make([]memoEntry, memoSize)
	}
	entry = &s.memo[env.Hash(free, uint64(left))&uint64(len(s.memo)-1)]
	return entry, entry.free == free && entry.left == left
}
