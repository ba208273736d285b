package backpack

import (
	"slices"

	"longline/env"
	"longline/env/polyomino"
)

// planter cuts a board up.
type planter struct {
	// turned has each shape's piece in every orientation, by [outline].
	turned map[uint64]*[polyomino.Orientations]piece
}

// outline is the same for a piece's squares wherever they lie, as a set on a grid that is 8 wide.
func outline(squares []int, cols int) (set uint64) {
	top, left := slices.Min(squares)/cols, cols
	for _, square := range squares {
		left = min(left, square%cols)
	}
	for _, square := range squares {
		set |= 1 << ((square/cols-top)*8 + square%cols - left)
	}
	return set
}

func newPlanter(c *catalog) planter {
	p := planter{map[uint64]*[polyomino.Orientations]piece{}}
	for i := range c.kinds {
		shape, pieces := c.kinds[i].Shape, new([polyomino.Orientations]piece)
		for o := range pieces {
			pieces[o] = c.add(polyomino.Kind{Shape: shape.Oriented(o), Value: shape.Size()})
		}
		p.turned[outline(slices.Collect(shape.Set().All()), shape.Cols)] = pieces
	}
	return p
}

// deal turns and shuffles the pieces. One is a single square only where the others have left no more.
func (p planter) deal(rand *env.Rand, s *state) {
	b := s.board()
	free := new(polyomino.Room).Copy(b.squares)
	for free.Nth(0) >= 0 {
		if int(s.Count) == s.mostPieces {
			s.Count = 0
			copy(free, b.squares)
		}
		squares := grow(rand, b.Grid, free, make([]int, 0, largestPiece))
		s.add(p.turned[outline(squares, b.Cols)][rand.IntN(polyomino.Orientations)])
		last, other := s.Count-1, rand.IntN(int(s.Count))
		s.pieces[last], s.pieces[other] = s.pieces[other], s.pieces[last]
	}
}

// grow takes the first free square, and then some that are beside those it has.
func grow(rand *env.Rand, g polyomino.Grid, free polyomino.Set, squares []int) []int {
	edge := polyomino.Set(new([largestRectangle / 64]uint64)[:len(free)])
	for size, square := 2+rand.IntN(largestPiece-1), free.Nth(0); ; square = edge.Pick(rand) {
		squares = append(squares, square)
		free.Remove(square)
		for _, next := range g.Beside(square) {
			if free.Has(next) {
				edge.Add(next)
			}
		}
		if edge.Remove(square); len(squares) == size || edge.Count() == 0 {
			return squares
		}
	}
}
