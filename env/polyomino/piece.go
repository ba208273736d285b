package polyomino

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"longline/env"
	"longline/env/bitset"
)

// Piece is a shape and the ways that it can lie on one grid.
type Piece struct {
	Shape
	// Arrow forbids turning: the piece may only be mirrored.
	Arrow bool
	// Poses has those that fit the grid. Of any that look alike it has the lowest.
	Poses []Pose
}

// Pose is a piece in one orientation. Its anchor is the top left corner of its
// bounding box, and Cells<<anchor are the squares that it then covers.
type Pose struct {
	Orientation int
	Cells       uint64
	// Anchors are those that keep it on the grid.
	Anchors uint64
}

// Piece prepares a shape for the grid.
func (g Grid) Piece(s Shape, arrow bool) Piece {
	p := Piece{Shape: s, Arrow: arrow}
	for o := range Orientations {
		turned := s.Oriented(o)
		if arrow && o%4 != 0 || turned.Rows > g.Rows || turned.Cols > g.Cols {
			continue
		}
		cells := turned.moved(turned.Cells, g, func(row, col int) (int, int) { return row, col }).Cells
		if !slices.ContainsFunc(p.Poses, func(other Pose) bool { return other.Cells == cells }) {
			p.Poses = append(p.Poses, Pose{o, cells, g.block(g.Rows-turned.Rows+1, g.Cols-turned.Cols+1)})
		}
	}
	return p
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

// Placement is a piece on a grid. With no Cells it stands for a piece left out.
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

// Covers returns the squares under the piece, or none if it cannot lie so.
func (p *Piece) Covers(orientation, anchor int) uint64 {
	for i := range p.Poses {
		if pose := &p.Poses[i]; pose.Orientation == orientation && pose.Anchors>>anchor&1 != 0 {
			return pose.Cells << anchor
		}
	}
	return 0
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

// Actions names the actions of an [env.Grid] of this size.
func (g Grid) Actions() []string {
	names := make([]string, Orientations*g.Rows*g.Cols)
	for i := range names {
		names[i] = fmt.Sprintf("place %d %d %d", i/(g.Rows*g.Cols), i/g.Cols%g.Rows, i%g.Cols)
	}
	return names
}

// Spec describes those actions, which start at first.
func (g Grid) Spec(first int) *env.Grid {
	return &env.Grid{First: first, Orientations: Orientations, Rows: g.Rows, Cols: g.Cols}
}
