package backpack

import (
	"errors"
	"fmt"

	"longline/env/polyomino"
)

const maxRequired = 2

// Instance is one packing problem, as users write it.
type Instance struct {
	Version int      `json:"version,omitempty" min:"1" max:"1"`
	Name    string   `json:"name,omitempty"`
	Board   []string `json:"board" need:"true"`
	Pieces  []Piece  `json:"pieces" need:"true"`
}

// Piece is so many copies of one shape.
type Piece struct {
	Name     string   `json:"name,omitempty"`
	Shape    []string `json:"shape" need:"true"`
	Count    *int     `json:"count,omitempty" min:"0" max:"32" doc:"1 if absent"`
	Arrow    bool     `json:"arrow,omitempty"`
	Value    *int     `json:"value,omitempty" min:"0" max:"255" doc:"its squares if absent"`
	Required bool     `json:"required,omitempty"`
}

// Puzzle is an instance that has been checked.
type Puzzle struct {
	Board polyomino.Drawing
	// Problem has the required pieces first, and Entries the entry that each came from.
	polyomino.Problem
	Entries []int
}

// Read checks the instance.
func (in *Instance) Read() (*Puzzle, error) {
	board, err := polyomino.Read(in.Board)
	if err != nil {
		return nil, fmt.Errorf("board: %w", err)
	}
	p := &Puzzle{Board: board, Problem: polyomino.Problem{Grid: board.Grid, Free: board.Cells}}
	required := 0
	for _, first := range []bool{true, false} {
		for i, entry := range in.Pieces {
			if entry.Required != first {
				continue
			}
			if err := p.add(i, entry); err != nil {
				return nil, fmt.Errorf("pieces[%d]%s: %w", i, named(entry.Name), err)
			}
		}
		if first {
			required = len(p.Items)
		}
	}
	switch {
	case len(p.Items) == 0:
		return nil, errors.New("it has no pieces")
	case required > maxRequired:
		return nil, fmt.Errorf("%d pieces are required, but at most %d may be", required, maxRequired)
	case required == 1 && !p.Items[0].Fits(p.Free), required == 2 && !bothFit(p.Items[0].Piece, p.Items[1].Piece, p.Free):
		return nil, errors.New("its required pieces do not fit on the board")
	}
	return p, nil
}

func named(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("(%.80q)", name)
}

func (p *Puzzle) add(entry int, piece Piece) error {
	shape, err := polyomino.Parse(piece.Shape)
	if err != nil {
		return err
	}
	item, count := polyomino.Item{Piece: new(p.Piece(shape, piece.Arrow)), Value: shape.Size(), Required: piece.Required}, 1
	if piece.Value != nil {
		item.Value = *piece.Value
	}
	if piece.Count != nil {
		count = *piece.Count
	}
	for range count {
		p.Items, p.Entries = append(p.Items, item), append(p.Entries, entry)
	}
	if len(p.Items) > polyomino.MaxItems {
		return fmt.Errorf("it brings the pieces to %d, over the limit of %d", len(p.Items), polyomino.MaxItems)
	}
	return nil
}

func bothFit(first, second *polyomino.Piece, free uint64) bool {
	for at := range first.Placements(free) {
		if second.Fits(free &^ at.Cells) {
			return true
		}
	}
	return false
}
