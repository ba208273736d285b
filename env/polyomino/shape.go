// Package polyomino has shapes, their placements on bitboards, and an exact solver.
package polyomino

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// Grid is a rectangle of at most 64 squares. A set of its squares is a uint64, in
// which the square at row r and column c is bit r·Cols + c:
//
//	0 1 2
//	3 4 5
type Grid struct{ Rows, Cols int }

// All is the set of every square.
func (g Grid) All() uint64 { return 1<<(g.Rows*g.Cols) - 1 }

// Square is the set of one square.
func (g Grid) Square(row, col int) uint64 { return 1 << (row*g.Cols + col) }

// block is the rectangle of that size in the top left corner.
func (g Grid) block(rows, cols int) uint64 {
	var set uint64
	for row := range rows {
		set |= (1<<cols - 1) << (row * g.Cols)
	}
	return set
}

// Stencil finds neighbours on one grid.
type Stencil struct {
	cols          uint
	all, hasRight uint64
}

// Stencil returns the grid's stencil.
func (g Grid) Stencil() Stencil { return Stencil{uint(g.Cols), g.All(), g.block(g.Rows, g.Cols-1)} }

// Beside is the set of squares that share an edge with one of the given.
func (s Stencil) Beside(set uint64) uint64 {
	return (set&s.hasRight<<1 | set>>1&s.hasRight | set<<s.cols | set>>s.cols) & s.all
}

// Room rates free squares by the edges that they share, so one compact region
// beats the same squares scattered.
func (s Stencil) Room(free uint64) int {
	return bitset.Count(free&(free>>1)&s.hasRight) + bitset.Count(free&(free>>s.cols))
}

// Shape is a set of squares in its bounding box.
type Shape struct {
	Grid
	Cells uint64
}

// Size is the number of squares.
func (s Shape) Size() int { return bitset.Count(s.Cells) }

// Drawing is a shape as a user drew it, with any empty margin.
type Drawing struct {
	Shape
	// Page is the size as drawn, and Top and Left are the margins.
	Page      Grid
	Top, Left int
}

// Read parses rows of '#' and '.'.
func Read(rows []string) (Drawing, error) {
	d := Drawing{Top: len(rows), Left: 1 << 30}
	bottom, right := -1, -1
	for r, row := range rows {
		if at := strings.IndexFunc(row, func(c rune) bool { return c != '#' && c != '.' }); at >= 0 {
			return d, fmt.Errorf("row %d is %s, but may hold only # and .", r+1, prose.Quote(row)) //nolint:revive,staticcheck // the dot is a symbol
		}
		if len(row) != len(rows[0]) {
			return d, fmt.Errorf("it is ragged: row %d has %d squares, and row 1 has %d", r+1, len(row), len(rows[0]))
		}
		if first := strings.IndexByte(row, '#'); first >= 0 {
			d.Top, d.Left, bottom, right = min(d.Top, r), min(d.Left, first), r, max(right, strings.LastIndexByte(row, '#'))
		}
	}
	if bottom < 0 {
		return d, errors.New("it has no squares: draw them with #")
	}
	d.Page, d.Grid = Grid{len(rows), len(rows[0])}, Grid{bottom - d.Top + 1, right - d.Left + 1}
	if d.Rows*d.Cols > 64 {
		return d, fmt.Errorf("its bounding box is %d by %d, over the limit of 64 squares", d.Rows, d.Cols)
	}
	for i := range d.Rows * d.Cols {
		d.Cells |= uint64(bitset.Bit(rows[d.Top+i/d.Cols][d.Left+i%d.Cols] == '#')) << i
	}
	return d, nil
}

// Parse reads a piece: a shape whose squares all hang together.
func Parse(rows []string) (Shape, error) {
	d, err := Read(rows)
	if err != nil {
		return Shape{}, fmt.Errorf("shape: %w", err)
	}
	stencil, reached := d.Stencil(), d.Cells&-d.Cells
	for range d.Size() {
		reached |= stencil.Beside(reached) & d.Cells
	}
	if reached != d.Cells {
		return Shape{}, errors.New("shape: it is disconnected: its squares must join edge to edge")
	}
	return d.Shape, nil
}

// Has reports whether the shape covers the square, which may be outside its box.
func (s Shape) Has(row, col int) bool {
	return row >= 0 && row < s.Rows && col >= 0 && col < s.Cols && s.Cells&s.Square(row, col) != 0
}

// Lines draws the shape as Parse reads it.
func (s Shape) Lines() []string { return Drawing{Shape: s, Page: s.Grid}.Lines() }

// Lines draws the page as Read reads it.
func (d Drawing) Lines() []string {
	return d.Page.Lines(func(row, col int) byte { return ".#"[bitset.Bit(d.Has(row-d.Top, col-d.Left))] })
}

// Lines draws the grid with one character a square.
func (g Grid) Lines(at func(row, col int) byte) []string {
	lines := make([]string, g.Rows)
	for row := range lines {
		line := make([]byte, g.Cols)
		for col := range line {
			line[col] = at(row, col)
		}
		lines[row] = string(line)
	}
	return lines
}

// moved puts each square where to says, on another grid.
func (g Grid) moved(cells uint64, onto Grid, to func(row, col int) (int, int)) Shape {
	s := Shape{Grid: onto}
	for i := range bitset.Ones(cells) {
		s.Cells |= onto.Square(to(i/g.Cols, i%g.Cols))
	}
	return s
}

// Orientations is how many ways a shape can lie.
const Orientations = 8

// Oriented turns the shape clockwise o quarters, and for o from 4 up mirrors it
// left to right first.
func (s Shape) Oriented(o int) Shape {
	if o >= 4 {
		s = s.moved(s.Cells, s.Grid, func(row, col int) (int, int) { return row, s.Cols - 1 - col })
	}
	for range o % 4 {
		s = s.moved(s.Cells, Grid{s.Cols, s.Rows}, func(row, col int) (int, int) { return col, s.Rows - 1 - row })
	}
	return s
}

// Fingerprint is the same for a shape however it is turned or mirrored. The
// backpack's splits are made from it, so it may never change.
func (s Shape) Fingerprint() uint64 {
	least := ^uint64(0)
	for o := range Orientations {
		turned := s.Oriented(o)
		least = min(least, env.Hash(turned.Cells, uint64(turned.Cols)))
	}
	return least
}

// Crop returns the shape of a set of squares, which must not be empty.
func (g Grid) Crop(cells uint64) Shape {
	top, bottom := bits.TrailingZeros64(cells)/g.Cols, (bits.Len64(cells)-1)/g.Cols
	left, right := g.Cols, 0
	for i := range bitset.Ones(cells) {
		left, right = min(left, i%g.Cols), max(right, i%g.Cols)
	}
	return g.moved(cells, Grid{bottom - top + 1, right - left + 1}, func(row, col int) (int, int) { return row - top, col - left })
}

// Fixed returns, by size, every polyomino of 1 to most squares, for most up to 7.
// Turned and mirrored images count apart.
func Fixed(most int) [][]Shape {
	bySize := [][]Shape{nil, {{Grid{1, 1}, 1}}}
	for size := 2; size <= most; size++ {
		var grown []Shape
		for _, s := range bySize[size-1] {
			page := Grid{s.Rows + 2, s.Cols + 2}
			cells := s.moved(s.Cells, page, func(row, col int) (int, int) { return row + 1, col + 1 }).Cells
			for i := range bitset.Ones(page.Stencil().Beside(cells) &^ cells) {
				if shape := page.Crop(cells | 1<<i); !slices.Contains(grown, shape) {
					grown = append(grown, shape)
				}
			}
		}
		bySize = append(bySize, grown)
	}
	return bySize
}
