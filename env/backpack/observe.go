package backpack

import (
	"longline/env"
	"longline/env/bitset"
)

// offsets says where each field of an observation starts.
type offsets struct{ free, pieces, turned, values, sizes, arrows, required, left int }

func (r *rules) layOut() env.Layout {
	var l env.Layout
	rows, cols := r.page.Rows, r.page.Cols
	r.at = offsets{
		free:     l.Add("free", 1, "the free squares", rows, cols),
		pieces:   l.Add("pieces", 1, "the piece to place, then those in view, each in the lowest orientation that fits the board's box", r.slots, rows, cols),
		turned:   l.Add("turned", 1, "1 where that is orientation 1, not 0", r.slots),
		values:   l.Add("values", r.mostValue, "their values", r.slots),
		sizes:    l.Add("sizes", rows*cols, "their squares; 0 for one that fits nowhere in the box", r.slots),
		arrows:   l.Add("arrows", 1, "which may not be turned", r.slots),
		required: l.Add("required", 1, "which must be placed", r.slots),
		left:     l.Add("left", r.mostPieces, "pieces still to decide, in view or not"),
	}
	return l
}

func (s *state) Observe(_ int, row []byte) {
	at, area, corner := &s.at, s.page.Rows*s.page.Cols, s.onPage(0)
	clear(row)
	for square := range bitset.Ones(s.Free) {
		row[at.free+s.onPage(square)] = 1
	}
	for i := int(s.Next); i < s.inView(); i++ {
		slot, piece := i-int(s.Next), s.piece(i)
		if len(piece.Poses) > 0 {
			for square := range bitset.Ones(piece.Poses[0].Cells) {
				row[at.pieces+slot*area+s.onPage(square)-corner] = 1
			}
			row[at.turned+slot], row[at.sizes+slot] = uint8(piece.Poses[0].Orientation), uint8(piece.Size())
		}
		row[at.values+slot] = s.Pieces[i].Value
		row[at.arrows+slot] = bitset.Bit(piece.Arrow)
		row[at.required+slot] = bitset.Bit(i < int(s.Required))
	}
	row[at.left] = s.Count - s.Next
}
