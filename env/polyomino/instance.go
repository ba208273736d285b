package polyomino

import (
	"errors"
	"fmt"
	"slices"

	"longline/env/bitset"
	"longline/env/supply"
)

// The limits of an instance.
const (
	MaxPieces = 128
	MaxValue  = 32767
)

// Instance is one packing problem, as users write it.
type Instance struct {
	Version int      `json:"version,omitempty" min:"1" max:"1"`
	Name    string   `json:"name,omitempty"`
	Board   []string `json:"board" need:"true"`
	Pieces  []Entry  `json:"pieces" need:"true"`
}

// Entry is so many copies of one shape.
type Entry struct {
	Name     string   `json:"name,omitempty"`
	Shape    []string `json:"shape" need:"true"`
	Count    *int     `json:"count,omitempty" min:"0" max:"128" doc:"1 if absent"`
	Arrow    bool     `json:"arrow,omitempty"`
	Turn     *bool    `json:"turn,omitempty" doc:"true if absent, unless it has an arrow"`
	Mirror   *bool    `json:"mirror,omitempty" doc:"true if absent"`
	Value    *int     `json:"value,omitempty" min:"0" max:"32767" doc:"its squares if absent"`
	Required bool     `json:"required,omitempty"`
	Least    int      `json:"least,omitempty" min:"0" max:"128" doc:"copies that solve must place"`
}

// Puzzle is an instance that has been checked.
type Puzzle struct {
	Board Drawing
	// Kinds has one for each entry, and Copies one for each piece, with the required first.
	Kinds  []Kind
	Copies []Copy
}

// Kind is what the pieces of an entry have in common.
type Kind struct {
	Shape
	Limits
	Value int
}

// Copy is one piece of an entry.
type Copy struct {
	Entry    int
	Required bool
}

// Read checks the instance.
func (in *Instance) Read() (*Puzzle, error) {
	board, err := Read(in.Board)
	if err != nil {
		return nil, fmt.Errorf("board: %w", err)
	}
	p, total := &Puzzle{Board: board}, 0
	for i, entry := range in.Pieces {
		before := len(p.Copies)
		if err := p.add(entry); err != nil {
			return nil, fmt.Errorf("pieces[%d]%s: %w", i, supply.Named(entry.Name), err)
		}
		total += p.Kinds[i].Value * (len(p.Copies) - before)
	}
	switch {
	case len(p.Copies) == 0:
		return nil, errors.New("it has no pieces")
	case total > MaxValue:
		return nil, fmt.Errorf("its values add up to %d, over the limit of %d", total, MaxValue)
	}
	slices.SortStableFunc(p.Copies, func(a, b Copy) int { return int(bitset.Bit(b.Required)) - int(bitset.Bit(a.Required)) })
	return p, nil
}

func (p *Puzzle) add(e Entry) error {
	shape, err := Parse(e.Shape)
	if err != nil {
		return err
	}
	turns, count := given(e.Turn, !e.Arrow), given(e.Count, 1)
	switch {
	case turns && e.Arrow:
		return errors.New("it has both arrow and turn, but an arrow forbids turning")
	case e.Least > count:
		return fmt.Errorf("least is %d, but its count is only %d", e.Least, count)
	case len(p.Copies)+count > MaxPieces:
		return fmt.Errorf("it brings the pieces to %d, over the limit of %d", len(p.Copies)+count, MaxPieces)
	}
	for i := range count {
		p.Copies = append(p.Copies, Copy{len(p.Kinds), e.Required || i < e.Least})
	}
	p.Kinds = append(p.Kinds, Kind{shape, Limits{!turns, !given(e.Mirror, true)}, given(e.Value, shape.Size())})
	return nil
}

func given[T any](value *T, otherwise T) T {
	if value == nil {
		return otherwise
	}
	return *value
}

// Entry spells one piece of the kind.
func (k Kind) Entry() Entry {
	e := Entry{Shape: k.Lines(), Arrow: k.Arrow, Value: &k.Value}
	if k.OneSided {
		e.Mirror = new(false)
	}
	return e
}

// letters name the pieces, in order.
var letters = []rune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" +
	"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿŠšŽž")

// Letter names piece i in a drawing.
func Letter(i int) string { return string(letters[i]) }

// Draw shows a board with each piece's squares as its letter, and free ones as dots.
func Draw(board Drawing, spots []Spot) []string {
	marks := slices.Repeat([]rune{'.'}, board.Area())
	for i, at := range spots {
		for square := range at.Shape(board.Grid).Set().All() {
			marks[square] = letters[i]
		}
	}
	return board.Page.Lines(func(row, col int) rune {
		if row, col = row-board.Top, col-board.Left; board.Has(row, col) {
			return marks[row*board.Cols+col]
		}
		return ' '
	})
}
