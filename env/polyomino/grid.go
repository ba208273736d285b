// Package polyomino has shapes, and the ways that they can lie on a grid.
package polyomino

import (
	"fmt"

	"longline/env"
)

// MaxSquares is the most that a grid may have.
const MaxSquares = 1024

// Grid is a rectangle of squares. That at row r and column c has the number r·Cols + c:
//
//	0 1 2
//	3 4 5
type Grid struct{ Rows, Cols int }

// Area is the number of squares.
func (g Grid) Area() int { return g.Rows * g.Cols }

// Holds reports whether a box of the other's size fits in the grid.
func (g Grid) Holds(other Grid) bool { return other.Rows <= g.Rows && other.Cols <= g.Cols }

// Lines draws the grid with one character a square.
func (g Grid) Lines(at func(row, col int) rune) []string {
	lines, line := make([]string, g.Rows), make([]rune, g.Cols)
	for row := range lines {
		for col := range line {
			line[col] = at(row, col)
		}
		lines[row] = string(line)
	}
	return lines
}

// Actions names the actions of an [env.Grid] of this size.
func (g Grid) Actions() []string {
	names := make([]string, Orientations*g.Area())
	for i := range names {
		names[i] = fmt.Sprintf("place %d %d %d", i/g.Area(), i/g.Cols%g.Rows, i%g.Cols)
	}
	return names
}

// Spec describes those actions, which start at first.
func (g Grid) Spec(first int) *env.Grid {
	return &env.Grid{First: first, Orientations: Orientations, Rows: g.Rows, Cols: g.Cols}
}

// Set is some of a grid's squares, by their numbers.
type Set = env.Mask

// Room is the memory for a set on any grid.
type Room [MaxSquares / 64]uint64

// Copy puts the set in the room, and returns it there.
func (r *Room) Copy(set Set) Set { return r[:copy(r[:], set)] }

// keepShifted keeps each square n of the set for which other has n+by. The two may be the same.
func keepShifted(set, other Set, by int) {
	other, shift := other[by/64:], uint(by%64)
	last := len(other) - 1
	for i := range last {
		set[i] &= other[i]>>shift | other[i+1]<<1<<(63-shift)
	}
	set[last] &= other[last] >> shift
	set[last+1:].Clear()
}

// Shifted is word i of the set that has n+by for each n of this one.
func Shifted(set Set, by, i int) (word uint64) {
	from, shift := i-by/64, uint(by%64)
	if from >= 0 {
		word = set[from] << shift
	}
	if from >= 1 {
		word |= set[from-1] >> 1 >> (63 - shift)
	}
	return word
}
