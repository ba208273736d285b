package backpack

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/raw"
)

// offsets says where each field of an observation starts.
type offsets struct {
	free, pieces, turned, values, sizes, arrows, required, left int
	// These are 0 unless the config has them.
	valuesHigh, sizesHigh, oneSided, picking int
}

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
	if r.highValues {
		r.at.valuesHigh = l.Add("values_high", r.mostValue/256, "256s to add to values", r.slots)
	}
	if r.highSizes {
		r.at.sizesHigh = l.Add("sizes_high", rows*cols/256, "256s to add to sizes", r.slots)
	}
	if r.oneSided {
		r.at.oneSided = l.Add("one_sided", 1, "which may not be mirrored", r.slots)
	}
	if r.freeOrder {
		r.at.picking = l.Add("picking", 1, "1 if the step picks a piece, and 0 if it places the first")
	}
	return l
}

func (s *state) Observe(_ int, row []byte) {
	at, area, corner := &s.at, s.page.Area(), s.onPage(0)
	clear(row)
	s.showFree(row[at.free:])
	for i := int(s.Next); i < s.inView(); i++ {
		slot, piece, size := i-int(s.Next), s.piece(i), 0
		if len(piece.Poses) > 0 {
			for _, square := range piece.Poses[0].Squares {
				row[at.pieces+slot*area+s.onPage(int(square))-corner] = 1
			}
			row[at.turned+slot], size = uint8(piece.Poses[0].Orientation), piece.Size()
		}
		row[at.values+slot], row[at.sizes+slot] = uint8(s.pieces[i].Value), uint8(size)
		row[at.arrows+slot] = bitset.Bit(piece.Arrow)
		row[at.required+slot] = bitset.Bit(i < int(s.Required))
		if s.highValues {
			row[at.valuesHigh+slot] = uint8(s.pieces[i].Value >> 8)
		}
		if s.highSizes {
			row[at.sizesHigh+slot] = uint8(size >> 8)
		}
		if s.oneSided {
			row[at.oneSided+slot] = bitset.Bit(piece.OneSided)
		}
	}
	row[at.left] = s.Count - s.Next
	if s.freeOrder {
		row[at.picking] = bitset.Bit(s.picking())
	}
}

// showFree may write zeros to the seven bytes after the field.
func (s *state) showFree(field []byte) {
	b, free := s.board(), s.free()
	if b.Cols != s.page.Cols {
		for square := range free.All() {
			field[s.onPage(square)] = 1
		}
		return
	}
	bitset.Unpack(field[s.onPage(0):], raw.Bytes(free)[:(b.Area()+7)/8])
}
