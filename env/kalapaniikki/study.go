package kalapaniikki

import (
	"context"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/polyomino/solver"
	"longline/env/table"
)

const (
	gamesTable = iota
	daysTable
	marketTable
)

var study = env.Study{
	Tables: []table.Table{
		gamesTable:  {Name: "games", Columns: []string{"ending", "days"}},
		daysTable:   {Name: "days", Columns: []string{"day", "seat", "lake", "drill", "rod", "slots", "packed", "optimum", "spoiled"}},
		marketTable: {Name: "market", Columns: []string{"day", "seat", "kind", "item"}},
	},
	Summaries: []table.Summary{
		{Table: "games", By: "ending", Of: []string{"days"}},
		{Table: "days", By: "agent", Of: []string{"packed", "optimum", "spoiled"}},
		{Table: "days", By: "lake", Of: []string{"packed", "optimum", "spoiled"}},
		{Table: "days", By: "drill", Of: []string{"packed"}},
		{Table: "days", By: "rod", Of: []string{"packed"}},
		{Table: "market", By: "kind", Of: []string{"day", "won"}},
		{Table: "market", By: "item", Of: []string{"day", "won"}},
	},
	Read: read,
}

// outing is what a report keeps of one player's day.
type outing struct {
	trip
	gear, cards, packed, spoiled int
	// slots are those that it had on the ice, before the market.
	slots uint8
}

func read(events env.Log, last env.State, emit env.Emit) {
	s := last.(*state)
	r, day := s.rules, 1
	var outings [maxPlayers]outing
	var slots [maxPlayers]uint8
	endDay := func() {
		for seat, o := range outings[:r.Players] {
			emit(daysTable, day, seat, r.lakeNames[o.Lake-1], r.gearNames[o.Gear[drill]-1], r.gearNames[o.Gear[rod]-1],
				bitset.Count(o.slots), o.packed, r.optimum(&o.trip, o.slots), o.spoiled)
		}
	}
	for _, e := range events {
		switch seat, o := int(e.Seat), &outings[max(e.Seat, 0)]; e.Kind {
		case dayBegun:
			endDay()
			day = int(e.Amount)
		case fished:
			*o = outing{trip: trip{Lake: uint8(e.What + 1)}, slots: slots[seat]}
		case usedGear:
			o.Gear[o.gear] = uint8(e.What + 1)
			o.gear++
		case caught, missed:
			o.Cards[o.cards] = uint8(e.What + 1)
			o.cards, o.packed = o.cards+1, o.packed+int(bitset.Bit(e.Kind == caught))
		case spoiled:
			o.spoiled += int(e.Amount)
		case handedIn:
			emit(marketTable, day, seat, "quest", r.questNames[e.What])
		case boughtGear:
			emit(marketTable, day, seat, "gear", r.gearNames[e.What])
		case boughtSlot:
			slots[seat] |= 1 << e.What
			emit(marketTable, day, seat, "slot", "slot")
		}
	}
	if s.Decision == over {
		endDay()
		emit(gamesTable, []string{"truncated", "finished"}[bitset.Bit(s.Outcome().Winners != 0)], day)
	}
}

// optimum is the most fish that the trip could have packed, had the cards been
// seen before the gear was placed.
func (r *rules) optimum(t *trip, slots uint8) int {
	problem := solver.Problem{Grid: backpack, Free: polyomino.Set{usable(slots)}}
	for i := range piecesADay {
		problem.Items = append(problem.Items, solver.Item{Piece: r.piece(t, i), Required: i < firstFish, Value: int(bitset.Bit(i >= firstFish))})
	}
	return problem.Best(context.Background(), solver.Limit{}).Value
}
