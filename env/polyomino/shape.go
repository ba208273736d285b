package polyomino

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// Shape is some squares of a grid.
type Shape struct {
	Grid
	// Marks has a '#' or a '.' for each square, row after row.
	Marks string
}

// Shape returns that of the squares that has is true of.
func (g Grid) Shape(has func(row, col int) bool) Shape {
	marks := make([]byte, g.Area())
	for i := range marks {
		marks[i] = ".#"[bitset.Bit(has(i/g.Cols, i%g.Cols))]
	}
	return Shape{g, string(marks)}
}

// Whole is the shape of all the grid's squares.
func (g Grid) Whole() Shape { return Shape{g, strings.Repeat("#", g.Area())} }

// Of is the shape of a set of the grid's squares.
func (g Grid) Of(set Set) Shape {
	return g.Shape(func(row, col int) bool { return set.Has(row*g.Cols + col) })
}

// Set returns the shape's squares.
func (s Shape) Set() Set {
	set := env.NewMask(s.Area())
	for i := range len(s.Marks) {
		if s.Marks[i] == '#' {
			set.Add(i)
		}
	}
	return set
}

// Size is the number of squares.
func (s Shape) Size() int { return strings.Count(s.Marks, "#") }

// Has reports whether the shape covers the square, which may be outside its box.
func (s Shape) Has(row, col int) bool {
	return row >= 0 && row < s.Rows && col >= 0 && col < s.Cols && s.Marks[row*s.Cols+col] == '#'
}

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
	box := Grid{bottom - d.Top + 1, right - d.Left + 1}
	if err := box.Check(); err != nil {
		return d, err
	}
	d.Page = Grid{len(rows), len(rows[0])}
	d.Shape = box.Shape(func(row, col int) bool { return rows[d.Top+row][d.Left+col] == '#' })
	return d, nil
}

// Check holds a bounding box to the limit.
func (g Grid) Check() error {
	if max(g.Rows, g.Cols) > MaxSquares || g.Area() > MaxSquares {
		return fmt.Errorf("its bounding box is %d by %d, over the limit of %d squares", g.Rows, g.Cols, MaxSquares)
	}
	return nil
}

// Parse reads a piece: a shape whose squares all hang together.
func Parse(rows []string) (Shape, error) {
	d, err := Read(rows)
	if err != nil {
		return Shape{}, fmt.Errorf("shape: %w", err)
	}
	if !d.connected() {
		return Shape{}, errors.New("shape: it is disconnected: its squares must join edge to edge")
	}
	return d.Shape, nil
}

func (s Shape) connected() bool {
	reached := env.NewMask(s.Area())
	var reach func(row, col int)
	reach = func(row, col int) {
		if s.Has(row, col) && !reached.Has(row*s.Cols+col) {
			reached.Add(row*s.Cols + col)
			reach(row-1, col)
			reach(row+1, col)
			reach(row, col-1)
			reach(row, col+1)
		}
	}
	reach(0, strings.IndexByte(s.Marks, '#'))
	return reached.Count() == s.Size()
}

// Lines draws the shape as Parse reads it.
func (s Shape) Lines() []string {
	lines := make([]string, s.Rows)
	for row := range lines {
		lines[row] = s.Marks[row*s.Cols:][:s.Cols]
	}
	return lines
}

// Lines draws the page as Read reads it.
func (d Drawing) Lines() []string {
	return d.Page.Lines(func(row, col int) rune { return rune(".#"[bitset.Bit(d.Has(row-d.Top, col-d.Left))]) })
}

// Cropped is the shape in its bounding box. It must have a square.
func (s Shape) Cropped() Shape {
	d, _ := Read(s.Lines())
	return d.Shape
}

// Orientations is how many ways a shape can lie.
const Orientations = 8

// Oriented turns the shape clockwise o quarters, and for o from 4 up mirrors it
// left to right first.
func (s Shape) Oriented(o int) Shape {
	if o >= 4 {
		s = s.Shape(func(row, col int) bool { return s.Has(row, s.Cols-1-col) })
	}
	for range o % 4 {
		s = Grid{s.Cols, s.Rows}.Shape(func(row, col int) bool { return s.Has(s.Rows-1-col, row) })
	}
	return s
}

// Fingerprint is the same for a shape however it is turned or mirrored. The
// backpack's splits are made from it, so it may never change.
func (s Shape) Fingerprint() uint64 {
	least := ^uint64(0)
	for o := range Orientations {
		turned := s.Oriented(o)
		hash := uint64(turned.Cols)
		for _, word := range turned.Set() {
			hash = env.Hash(word, hash)
		}
		least = min(least, hash)
	}
	return least
}

// Fixed returns, by size, every polyomino of 1 to most squares. Turned and mirrored images count apart.
func Fixed(most int) [][]Shape {
	bySize := [][]Shape{nil, {Grid{1, 1}.Whole()}}
	for size := 2; size <= most; size++ {
		var grown []Shape
		for _, s := range bySize[size-1] {
			page := Grid{s.Rows + 2, s.Cols + 2}
			for i := range page.Area() {
				r, c := i/page.Cols-1, i%page.Cols-1
				if s.Has(r, c) || !s.Has(r-1, c) && !s.Has(r+1, c) && !s.Has(r, c-1) && !s.Has(r, c+1) {
					continue
				}
				shape := page.Shape(func(row, col int) bool { return row*page.Cols+col == i || s.Has(row-1, col-1) }).Cropped()
				if !slices.Contains(grown, shape) {
					grown = append(grown, shape)
				}
			}
		}
		bySize = append(bySize, grown)
	}
	return bySize
}
