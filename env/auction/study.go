package auction

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/table"
)

const (
	lotsTable = iota
	bidsTable
)

var study = env.Study{
	Tables: []table.Table{
		lotsTable: {Name: "lots", Columns: []string{"lot", "winner", "value", "price", "revenue", "efficient"}},
		bidsTable: {Name: "bids", Columns: []string{"lot", "seat", "value", "bid"}},
	},
	Summaries: []table.Summary{
		{Table: "lots", By: "lot", Of: []string{"price", "revenue", "efficient"}},
		{Table: "lots", By: "agent", Within: "lot", Of: []string{"value", "price"}},
		{Table: "bids", By: "value", Within: "lot", Of: []string{"bid"}},
	},
	Read: read,
}

// read emits, for each lot that is over, every bidder's highest bid, and the sale if there was one.
// A sale is efficient if no bidder left had a higher value.
func read(events env.Log, last env.State, emit env.Emit) {
	s, bids := last.(*state), map[int]any{}
	for _, e := range events {
		seat, lot := int(e.Seat), int(e.What)
		if e.Kind == bidMade {
			bids[seat] = int(e.Amount)
		}
		if e.Kind != won && e.Kind != unsold {
			continue
		}
		revenue, highest := 0, 0
		for bidder := range s.Players {
			if !s.hasWon(bidder, lot-1) {
				emit(bidsTable, lot, bidder, s.value(bidder), bids[bidder])
				revenue, highest = revenue+s.paid(&s.Sales[lot-1], bidder), max(highest, s.value(bidder))
			}
		}
		if e.Kind == won {
			emit(lotsTable, lot, seat, s.value(seat), int(e.Amount), revenue, int(bitset.Bit(s.value(seat) == highest)))
		}
		clear(bids)
	}
}
