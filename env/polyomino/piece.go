package polyomino

import (
	"iter"
	"slices"

	"longline/env"
)

// Limits say how a piece may not be moved.
type Limits struct {
	// Arrow forbids turning, and OneSided mirroring.
	Arrow, OneSided bool
}

// Piece is a shape and the ways that it can lie on one grid.
type Piece struct {
	Shape
	Limits
	// Poses has those that fit the grid. Of any that look alike it has the lowest.
	Poses []Pose
	size  int
}

// Size is the number of squares.
func (p *Piece) Size() int { return p.size }

// Pose is a piece in one orientation. Its anchor is the top left corner of its bounding box.
type Pose struct {
	Orientation int
	// On a small grid, Cells<<anchor are the squares that it covers, and Anchors are those that keep it on the grid.
	Cells, Anchors uint64
	*Outline
}

// Outline is a pose on a grid of any size.
type Outline struct {
	Box Grid
	// Squares are those that it covers from anchor 0, in rising order.
	Squares []uint16
	// RowSum and ColSum add up their rows and columns.
	RowSum, ColSum int

	anchors Set
	// The same squares again, as rectangles where that is quicker to test, and else one by one.
	blocks []block
	loose  []uint16
	stride int
}

type block struct {
	corner int
	Grid
}

// Piece prepares a shape for the grid.
func (g Grid) Piece(s Shape, limits Limits) Piece {
	p, seen := Piece{Shape: s, Limits: limits, size: s.Size()}, []Shape{}
	for o := range Orientations {
		if limits.Arrow && o%4 != 0 || limits.OneSided && o >= 4 {
			continue
		}
		turned := s.Oriented(o)
		if !g.Holds(turned.Grid) || slices.Contains(seen, turned) {
			continue
		}
		pose := Pose{Orientation: o, Outline: g.outline(turned)}
		if g.Small() {
			pose.Anchors = pose.anchors[0]
			for _, square := range pose.Squares {
				pose.Cells |= 1 << square
			}
		}
		p.Poses, seen = append(p.Poses, pose), append(seen, turned)
	}
	return p
}

func (g Grid) outline(s Shape) *Outline {
	o := &Outline{Box: s.Grid, anchors: env.NewMask(g.Area()), stride: g.Cols}
	for row := range g.Rows - s.Rows + 1 {
		for col := range g.Cols - s.Cols + 1 {
			o.anchors.Add(row*g.Cols + col)
		}
	}
	for i := range s.Set().All() {
		row, col := i/s.Cols, i%s.Cols
		o.Squares, o.RowSum, o.ColSum = append(o.Squares, uint16(row*g.Cols+col)), o.RowSum+row, o.ColSum+col
	}
	o.cutUp(s)
	return o
}

// cutUp takes from each row the runs of squares that are left, with as many rows below as have all of the run.
func (o *Outline) cutUp(s Shape) {
	const fewestInABlock = 6
	left := []byte(s.Marks)
	for i := range left {
		size := Grid{}
		for i%s.Cols+size.Cols < s.Cols && left[i+size.Cols] == '#' {
			size.Cols++
		}
		for at := i; size.Cols > 0 && at < len(left) && !slices.Contains(left[at:at+size.Cols], '.'); at += s.Cols {
			size.Rows++
		}
		corner := i/s.Cols*o.stride + i%s.Cols
		for k := range size.Area() {
			left[i+k/size.Cols*s.Cols+k%size.Cols] = '.'
			if size.Area() < fewestInABlock {
				o.loose = append(o.loose, uint16(corner+k/size.Cols*o.stride+k%size.Cols))
			}
		}
		if size.Area() >= fewestInABlock {
			o.blocks = append(o.blocks, block{corner, size})
		}
	}
}

// AnchorsOn overwrites anchors with those at which the pose covers only free squares.
func (p *Pose) AnchorsOn(anchors, free Set) {
	if len(free) == 1 {
		anchors[0] = p.Fits(free[0])
		return
	}
	copy(anchors, p.anchors)
	for _, square := range p.loose {
		keepShifted(anchors, free, int(square))
	}
	for _, b := range p.blocks {
		corners := new(Room).Copy(free)
		keepRuns(corners, b.Cols, 1)
		keepRuns(corners, b.Rows, p.stride)
		keepShifted(anchors, corners, b.corner)
	}
}

// keepRuns keeps the squares that begin a run of so many, a stride apart. Each round doubles the length.
func keepRuns(set Set, length, stride int) {
	for have := 1; have < length; have *= 2 {
		keepShifted(set, set, min(have, length-have)*stride)
	}
}

// Spot is a piece on a grid. With no Pose it stands for a piece left out.
type Spot struct {
	*Pose
	Anchor int
}

// Spot returns that one, or the zero one if the piece cannot lie so on its grid.
func (p *Piece) Spot(orientation, anchor int) Spot {
	for i := range p.Poses {
		if pose := &p.Poses[i]; pose.Orientation == orientation && pose.anchors.Has(anchor) {
			return Spot{pose, anchor}
		}
	}
	return Spot{}
}

// Spots yields every way to put the piece on the free squares, which may change meanwhile if they change back.
func (p *Piece) Spots(free Set) iter.Seq[Spot] {
	return func(yield func(Spot) bool) {
		anchors := Set(new(Room)[:len(free)])
		for i := range p.Poses {
			p.Poses[i].AnchorsOn(anchors, free)
			for anchor := range anchors.All() {
				if !yield(Spot{&p.Poses[i], anchor}) {
					return
				}
			}
		}
	}
}

// FirstSpot returns the first of those, or the zero one.
func (p *Piece) FirstSpot(free Set) Spot {
	for at := range p.Spots(free) {
		return at
	}
	return Spot{}
}

// FitsBeside reports whether the piece can lie anywhere on the free squares that the other leaves.
func (p *Piece) FitsBeside(other Spot, free Set) bool {
	if len(free) == 1 {
		return p.Fits(free[0] &^ (other.Cells << (other.Anchor & 63)))
	}
	rest := new(Room).Copy(free)
	other.Flip(rest)
	return p.FirstSpot(rest).Pose != nil
}

// Flip takes the piece's squares out of a set that has them, or puts them in one that has not.
func (s Spot) Flip(set Set) {
	for _, square := range s.Squares {
		at := uint(s.Anchor) + uint(square)
		set[at/64] ^= 1 << (at % 64)
	}
}

// Within reports whether the set has all the piece's squares.
func (s Spot) Within(set Set) bool {
	return !slices.ContainsFunc(s.Squares, func(square uint16) bool { return !set.Has(s.Anchor + int(square)) })
}

// Shape is the piece's squares on its grid.
func (s Spot) Shape(g Grid) Shape {
	set := env.NewMask(g.Area())
	if s.Pose != nil {
		s.Flip(set)
	}
	return g.Of(set)
}
