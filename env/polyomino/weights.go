package polyomino

import "longline/env/bitset"

// Weights has a number for each free square.
type Weights [MaxSquares]int16

// Sum adds up those under a piece.
func (w *Weights) Sum(at Spot) (sum int) {
	for _, square := range at.Squares {
		sum += int(w[(at.Anchor+int(square))%len(w)])
	}
	return sum
}

// Walls counts each square's sides that have no free neighbour.
func (w *Weights) Walls(g Grid, free Set) {
	for square := range free.All() {
		for _, next := range g.Beside(square) {
			w[square] += int16(bitset.Bit(!free.Has(next)))
		}
	}
}

// Gaps adds the lengths of the free row and the free column that each square is in.
func (w *Weights) Gaps(g Grid, free Set) {
	for square := range free.All() {
		for _, before := range []int{0, 2} { // the neighbours to the left and above; the opposite ones follow each
			if free.Has(g.Beside(square)[before]) {
				continue
			}
			length := int16(0)
			for at := square; free.Has(at); at = g.Beside(at)[before+1] {
				length++
			}
			for at := square; free.Has(at); at = g.Beside(at)[before+1] {
				w[at] += length
			}
		}
	}
}

// Beside is the squares that share an edge with this one. Any beyond the grid is in no set.
func (g Grid) Beside(square int) [4]int {
	squares := [4]int{square - 1, square + 1, square - g.Cols, square + g.Cols}
	if col := square % g.Cols; col == 0 {
		squares[0] = -1
	}
	if col := square % g.Cols; col == g.Cols-1 {
		squares[1] = -1
	}
	return squares
}
