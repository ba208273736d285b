package kalapaniikki

import (
	"slices"
	"sync"

	"longline/env"
	"longline/env/polyomino"
)

// places is a set of ways to place a piece, in the order of the place actions.
type places [(polyomino.Orientations*squares + 63) / 64]uint64

// offer writes the places to a mask that has none yet. Their actions are its last, from first on.
func (p *places) offer(m env.Mask, first int) {
	m, shift := m[uint(first)/64:], uint(first)%64
	m[0] |= p[0] << shift
	m[1] = p[1]<<shift | p[0]>>1>>(63-shift)
	m[2] = p[2]<<shift | p[1]>>1>>(63-shift)
	m[3] = p[3]<<shift | p[2]>>1>>(63-shift)
	if len(m) > len(p) {
		m[4] = p[3] >> 1 >> (63 - shift)
	}
}

// rowChoices is how many sets of squares one row of the backpack has.
const rowChoices = 1 << side

// fits looks up where a piece can lie. To try its poses one by one makes a step 6% slower.
type fits struct {
	// byRow has, by row of the backpack and that row's free squares, the places that need no other square of the row.
	byRow [side][rowChoices]places
	cells outline
}

// outline has the squares under each orientation of a piece, at anchor 0.
type outline [polyomino.Orientations]uint32

func outlineOf(piece *polyomino.Piece) (cells outline) {
	for _, pose := range piece.Poses {
		cells[pose.Orientation] = uint32(pose.Cells)
	}
	return cells
}

func newFits(piece *polyomino.Piece) *fits {
	f := &fits{cells: outlineOf(piece)}
	for _, pose := range piece.Poses {
		for row := range side {
			for free := range uint64(rowChoices) {
				taken := (rowChoices - 1 - free) << (row * side)
				env.Mask(f.byRow[row][free][:]).AddBits(pose.Orientation*squares, pose.Fits(^taken))
			}
		}
	}
	return f
}

// defaultFits is shared by all configs: these tables outweigh the rest of a small session.
var defaultFits = sync.OnceValue(func() map[outline]*fits {
	parts, _ := PartsOf(defaultContent) // on an error there is less to share
	all := map[outline]*fits{}
	for _, piece := range slices.Concat(parts.Cards, parts.Drills, parts.Rods) {
		all[outlineOf(&piece)] = newFits(&piece)
	}
	return all
})

func (r *rules) planFits(pieces []polyomino.Piece) []*fits {
	all := make([]*fits, len(pieces))
	for i := range pieces {
		if all[i] = defaultFits()[outlineOf(&pieces[i])]; all[i] == nil {
			all[i] = newFits(&pieces[i])
			r.ownFits++
		}
	}
	return all
}

// find sets all to the places that cover only free squares.
func (f *fits) find(free uint64, all *places) {
	row := func(i int) *places { return &f.byRow[i][free>>(i*side)%rowChoices] }
	a, b, c, d, e := row(0), row(1), row(2), row(3), row(4)
	word := func(i int) uint64 { return a[i] & b[i] & c[i] & d[i] & e[i] }
	all[0], all[1], all[2], all[3] = word(0), word(1), word(2), word(3)
}

// covered returns the squares under the piece at a place where it can lie.
func (f *fits) covered(place int) uint32 { return f.cells[place/squares] << (place % squares) }

// fitsOf is for the i-th piece of the day, which must be known.
func (r *rules) fitsOf(t *trip, i int) *fits {
	if i < firstFish {
		return r.gearFits[t.Gear[i]-1]
	}
	return r.cardFits[t.Cards[i-firstFish]-1]
}
