package polyomino

import (
	"errors"
	"fmt"
)

// MaxRequired is the most pieces of an instance that may be required.
const MaxRequired = 2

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
	Count    *int     `json:"count,omitempty" min:"0" max:"32" doc:"1 if absent"`
	Arrow    bool     `json:"arrow,omitempty"`
	Value    *int     `json:"value,omitempty" min:"0" max:"255" doc:"its squares if absent"`
	Required bool     `json:"required,omitempty"`
}

// Puzzle is an instance that has been checked.
type Puzzle struct {
	Board Drawing
	// Problem has the required pieces first, and Entries the entry that each came from.
	Problem
	Entries []int
}

// Read checks the instance.
func (in *Instance) Read() (*Puzzle, error) {
	board, err := Read(in.Board)
	if err != nil {
		return nil, fmt.Errorf("board: %w", err)
	}
	p := &Puzzle{Board: board, Problem: Problem{Grid: board.Grid, Free: board.Cells}}
	required := 0
	for _, first := range []bool{true, false} {
		for i, entry := range in.Pieces {
			if entry.Required != first {
				continue
			}
			if err := p.add(i, entry); err != nil {
				return nil, fmt.Errorf("pieces[%d]%s: %w", i, Named(entry.Name), err)
			}
		}
		if first {
			required = len(p.Items)
		}
	}
	switch {
	case len(p.Items) == 0:
		return nil, errors.New("it has no pieces")
	case required > MaxRequired:
		return nil, fmt.Errorf("%d pieces are required, but at most %d may be", required, MaxRequired)
	case required == 1 && !p.Items[0].Fits(p.Free), required == 2 && !BothFit(p.Items[0].Piece, p.Items[1].Piece, p.Free):
		return nil, errors.New("its required pieces do not fit on the board")
	}
	return p, nil
}

// Named is how a message names an instance or an entry after its index.
func Named(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("(%.80q)", name)
}

func (p *Puzzle) add(entry int, piece Entry) error {
	shape, err := Parse(piece.Shape)
	if err != nil {
		return err
	}
	item, count := Item{Piece: new(p.Piece(shape, piece.Arrow)), Value: shape.Size(), Required: piece.Required}, 1
	if piece.Value != nil {
		item.Value = *piece.Value
	}
	if piece.Count != nil {
		count = *piece.Count
	}
	for range count {
		p.Items, p.Entries = append(p.Items, item), append(p.Entries, entry)
	}
	if len(p.Items) > MaxItems {
		return fmt.Errorf("it brings the pieces to %d, over the limit of %d", len(p.Items), MaxItems)
	}
	return nil
}

// BothFit reports whether the two pieces can lie on the free squares together.
func BothFit(first, second *Piece, free uint64) bool {
	for at := range first.Placements(free) {
		if second.Fits(free &^ at.Cells) {
			return true
		}
	}
	return false
}

// letters name the pieces, in order.
const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdef"

// Letter names piece i in a drawing.
func Letter(i int) string { return letters[i : i+1] }

// Draw shows a board with each piece's squares as its letter, and free ones as dots.
func Draw(board Drawing, covered func(i int) uint64, pieces int) []string {
	return board.Page.Lines(func(row, col int) byte {
		row, col = row-board.Top, col-board.Left
		if !board.Has(row, col) {
			return ' '
		}
		for i := range pieces {
			if covered(i)&board.Square(row, col) != 0 {
				return letters[i]
			}
		}
		return '.'
	})
}
