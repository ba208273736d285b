package backpack

import "longline/env/polyomino"

// catalog is the kinds of piece on one grid.
type catalog struct {
	grid  polyomino.Grid
	kinds []kind
	index map[polyomino.Kind]uint16
}

type kind struct {
	polyomino.Piece
	fingerprint uint64
}

func newCatalog(g polyomino.Grid) *catalog {
	return &catalog{grid: g, index: map[polyomino.Kind]uint16{}}
}

func (c *catalog) add(k polyomino.Kind) piece {
	key := polyomino.Kind{Shape: k.Shape, Limits: k.Limits}
	if _, known := c.index[key]; !known {
		c.index[key] = uint16(len(c.kinds))
		c.kinds = append(c.kinds, kind{c.grid.Piece(k.Shape, k.Limits), k.Fingerprint()})
	}
	return piece{Kind: c.index[key], Value: uint16(k.Value)}
}

func (r *rules) addBoard(d polyomino.Drawing, c *catalog) {
	b := board{d, c, d.Set(), d.Stencil(), d.Cropped().Fingerprint()}
	r.page = polyomino.Grid{Rows: max(r.page.Rows, d.Page.Rows), Cols: max(r.page.Cols, d.Page.Cols)}
	r.boards, r.words = append(r.boards, b), max(r.words, len(b.squares))
}

// size is about the memory of the instances.
func (r *rules) size() (bytes int64) {
	const perPiece, perPose = 128, 256 // as the config has a piece, and beside a pose's squares
	counted := map[*catalog]bool{}
	for _, b := range r.boards {
		bytes += int64(512 + 2*b.Area() + perPiece*r.mostPieces)
		for i := 0; !counted[b.catalog] && i < len(b.kinds); i++ {
			k := &b.kinds[i]
			bytes += int64(2*k.Area() + len(k.Poses)*(perPose+8*len(b.squares)+6*k.Size()))
		}
		counted[b.catalog] = true
	}
	return bytes
}
