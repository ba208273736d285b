package polyomino

import (
	"iter"
	"math/bits"

	"longline/env/bitset"
)

// This file is the fast path for a small grid, on which a set of squares is one word.

// Small reports whether the grid is one.
func (g Grid) Small() bool { return g.Area() <= 64 }

// Square is the set of one square.
func (g Grid) Square(row, col int) uint64 { return 1 << (row*g.Cols + col) }

// Stencil finds neighbours on one grid.
type Stencil struct {
	cols          uint
	all, hasRight uint64
}

// Stencil returns the grid's stencil.
func (g Grid) Stencil() Stencil {
	s := Stencil{cols: uint(g.Cols), all: 1<<g.Area() - 1}
	for row := range g.Rows {
		s.hasRight |= (1<<(g.Cols-1) - 1) << (row * g.Cols)
	}
	return s
}

// Beside is the set of squares that share an edge with one of the given.
func (s Stencil) Beside(set uint64) uint64 {
	return (set&s.hasRight<<1 | set>>1&s.hasRight | set<<s.cols | set>>s.cols) & s.all
}

// Room rates free squares by the edges that they share, so one compact region
// beats the same squares scattered.
func (s Stencil) Room(free uint64) int {
	return bitset.Count(free&(free>>1)&s.hasRight) + bitset.Count(free&(free>>s.cols))
}

// Fits returns the anchors at which the pose covers only free squares. It tries
// all at once: each of the pose's squares shifts the free ones back to the anchor.
func (p *Pose) Fits(free uint64) uint64 {
	anchors := p.Anchors
	for cells := p.Cells; cells != 0; cells &= cells - 1 {
		anchors &= free >> (bits.TrailingZeros64(cells) & 63)
	}
	return anchors
}

// Fits reports whether the piece can lie anywhere on the free squares.
func (p *Piece) Fits(free uint64) bool {
	for i := range p.Poses {
		if p.Poses[i].Fits(free) != 0 {
			return true
		}
	}
	return false
}

// Placement is a piece on a small grid. With no Cells it stands for a piece left out.
type Placement struct {
	Orientation, Anchor int
	Cells               uint64
}

// Placements yields every way to put the piece on the free squares.
func (p *Piece) Placements(free uint64) iter.Seq[Placement] {
	return func(yield func(Placement) bool) {
		for i := range p.Poses {
			pose := &p.Poses[i]
			for anchor := range bitset.Ones(pose.Fits(free)) {
				if !yield(Placement{pose.Orientation, anchor, pose.Cells << (anchor & 63)}) {
					return
				}
			}
		}
	}
}

// Find returns the placement that covers exactly these squares, or the zero one.
func (p *Piece) Find(cells uint64) Placement {
	for at := range p.Placements(cells) {
		if at.Cells == cells {
			return at
		}
	}
	return Placement{}
}
