package kalapaniikki

import (
	"fmt"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/prose"
)

// layouts is the ways to carry one drill and one rod in one backpack. Working
// them out takes far longer than any step, so it is done once for each config.
type layouts struct {
	// drill has the places where the drill leaves room for the rod.
	drill places
	// best is the drill's place in the layout that leaves the most room.
	best, room uint8
}

func (r *rules) layoutsOf(drillGear, rodGear, slots uint8) *layouts {
	return &r.layouts[r.layoutIndex(drillGear, rodGear, slots)]
}

func (r *rules) layoutIndex(drillGear, rodGear, slots uint8) int {
	rank := func(kind int, gear uint8) int { return bitset.Count(r.kinds[kind] & (1<<(gear&31) - 1)) }
	pair := rank(drill, drillGear)*bitset.Count(r.kinds[rod]) + rank(rod, rodGear)
	return pair*slotChoices + int(slots)
}

func (r *rules) planLayouts() error {
	r.layouts = make([]layouts, bitset.Count(r.kinds[drill])*bitset.Count(r.kinds[rod])*slotChoices)
	for d := range bitset.Ones(uint64(r.kinds[drill])) {
		for o := range bitset.Ones(uint64(r.kinds[rod])) {
			for slots := range uint8(slotChoices) {
				l := r.layoutsOf(uint8(d), uint8(o), slots)
				l.plan(&r.gear[d], &r.gear[o], usable(slots))
				if l.room == 0 {
					return fmt.Errorf("drill %s and rod %s cannot both fit in a backpack of 4 by 5", prose.Quote(r.gearNames[d]), prose.Quote(r.gearNames[o]))
				}
			}
		}
	}
	return nil
}

func (l *layouts) plan(drillPiece, rodPiece *polyomino.Piece, free uint64) {
	for at := range drillPiece.Placements(free) {
		_, room := roomiest(rodPiece, free&^at.Cells)
		if room > 0 {
			env.Mask(l.drill[:]).Add(placeIndex(at))
		}
		if room > int(l.room) {
			l.best, l.room = uint8(placeIndex(at)), uint8(room)
		}
	}
}

// roomiest returns the placement that leaves the most room, and one more than that
// room, or 0 if the piece does not fit.
func roomiest(piece *polyomino.Piece, free uint64) (best polyomino.Placement, most int) {
	for at := range piece.Placements(free) {
		if room := 1 + stencil.Room(free&^at.Cells); room > most {
			best, most = at, room
		}
	}
	return best, most
}

func placeIndex(at polyomino.Placement) int { return at.Orientation*squares + at.Anchor }
