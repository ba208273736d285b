package kalapaniikki

import (
	"context"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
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
	Watch: watch,
}

func watch(before, after env.State, emit env.Emit) func(action int) {
	was, now := before.(*state), after.(*state)
	r := now.rules
	var slots [maxPlayers]uint8 // as they were on the ice, before the market
	return func(action int) {
		if was.fishing() {
			slots[was.Seat] = was.mover().Slots
		}
		if was.Decision == marketing && action != env.Pass {
			kind, item := "slot", "slot"
			if action >= r.act.quest {
				kind, item = "quest", r.questNames[action-r.act.quest]
			} else if action < r.act.slot {
				kind, item = "gear", r.gearNames[r.forSale[action-r.act.buy]]
			}
			emit(marketTable, int(was.Day), int(was.Seat), kind, item)
		}
		if now.Day == was.Day && now.Decision != over {
			return
		}
		won := now.Outcome().Winners != 0
		for seat := range r.Players {
			p := &was.Players[seat]
			t, spoiled := &p.Trip, bitset.Sum(r.row(p, freshDays-1))*int(bitset.Bit(!won))
			emit(daysTable, int(was.Day), seat, r.lakeNames[t.Lake-1], r.gearNames[t.Gear[drill]-1], r.gearNames[t.Gear[rod]-1],
				bitset.Count(slots[seat]), t.catch(), r.optimum(t, slots[seat]), spoiled)
		}
		if now.Decision == over {
			emit(gamesTable, []string{"truncated", "finished"}[bitset.Bit(won)], int(now.Day))
		}
	}
}

// optimum is the most fish that the trip could have packed, had the cards been
// seen before the gear was placed.
func (r *rules) optimum(t *trip, slots uint8) int {
	problem := polyomino.Problem{Grid: backpack, Free: usable(slots)}
	for i := range piecesADay {
		problem.Items = append(problem.Items, polyomino.Item{Piece: r.piece(t, i), Required: i < firstFish, Value: int(bitset.Bit(i >= firstFish))})
	}
	return problem.Best(context.Background(), 0).Value
}
