package polyomino

import (
	"context"
	"math/bits"

	"longline/env"
	"longline/env/bitset"
	"longline/env/pace"
)

// MaxItems is the most pieces that a problem may have.
const MaxItems = 32

// DefaultNodes is how far a solver searches unless told otherwise.
const DefaultNodes = 5_000_000

// Problem is pieces to pack on the free squares of a grid.
type Problem struct {
	Grid
	Free  uint64
	Items []Item
}

// Item is one piece of a problem, prepared for the problem's grid.
type Item struct {
	*Piece
	Value    int
	Required bool
}

// search is what finding the best packing and counting packings share. Both take
// the first free square, and either cover it with a piece or leave it empty. Every
// packing is then met once.
//
// Poses are numbered, and a set of them is a bitset of up to four words. Those
// that can cover a square are found by striking out, for each taken square near
// it, all the poses that would need that one.
type search struct {
	turn          pace.Turn
	nodes, budget int
	stopped       bool

	// The search runs along the grid's short side, so dead ends show early.
	transposed bool
	grid       Grid
	stencil    Stencil

	// Items are in order of worth for their size, and a set of them is a uint32.
	items    [MaxItems]item
	count    int
	smallest int

	poses [MaxItems * Orientations]pose
	words [MaxItems * Orientations / 64]poseWord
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
type alive [MaxItems * Orientations / 64]uint64

func (s *search) prepare(ctx context.Context, p *Problem, budget int) (free uint64, live alive) {
	s.turn, s.budget, s.grid, s.smallest = pace.For(ctx), budget, p.Grid, 64
	s.stopped = s.turn.NextIfLate() != nil
	s.transposed = p.Cols > p.Rows
	if s.transposed {
		s.grid = Grid{p.Cols, p.Rows}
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
	return s.inward(p.Grid, p.Free), live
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

// equal reports whether two items are worth the same and can lie in the same ways.
func equal(a, b *Item) bool {
	if a.Value != b.Value || a.Required != b.Required || len(a.Poses) != len(b.Poses) || a.Size() != b.Size() {
		return false
	}
	shared := 0
	for i := range a.Poses {
		for j := range b.Poses {
			shared += int(bitset.Bit(a.Poses[i].Cells == b.Poses[j].Cells))
		}
	}
	return shared == len(a.Poses)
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
func (s *search) inward(from Grid, set uint64) uint64 {
	if !s.transposed {
		return set
	}
	return from.moved(set, Grid{from.Cols, from.Rows}, func(row, col int) (int, int) { return col, row }).Cells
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

// spend counts a node, and reports whether the search may go on.
func (s *search) spend() bool {
	const pollEvery, memoFrom, memoSize = 1 << 12, 1 << 14, 1 << 18
	s.nodes++
	if s.nodes%pollEvery == 0 && s.turn.Next() != nil || s.nodes > s.budget && s.budget > 0 {
		s.stopped = true
	}
	if s.nodes == memoFrom { // only a long search pays for a table
		s.memo = make([]memoEntry, memoSize)
	}
	return !s.stopped
}

type memoEntry struct {
	free, ways uint64
	left       uint32
}

// recall returns the position's place in the table, or nil if it is not worth one.
func (s *search) recall(free uint64, left uint32) (entry *memoEntry, known bool) {
	const fewItems = 3
	if s.memo == nil || bitset.Count(left) <= fewItems {
		return nil, false
	}
	entry = &s.memo[env.Hash(free, uint64(left))&uint64(len(s.memo)-1)]
	return entry, entry.free == free && entry.left == left
}
