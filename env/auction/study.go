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

func (r *rules) study() *env.Study {
	study := &env.Study{
		Tables: []table.Table{
			lotsTable: {Name: "lots", Columns: []string{"lot", "winner", "value", "price", "revenue", "efficient", "profit"}},
			bidsTable: {Name: "bids", Columns: []string{"lot", "seat", "value", "bid"}},
		},
		Summaries: []table.Summary{
			{Table: "lots", By: "lot", Of: []string{"price", "revenue", "efficient", "profit"}},
			{Table: "lots", By: "agent", Within: "lot", Of: []string{"value", "price", "profit"}},
			{Table: "bids", By: "value", Within: "lot", Of: []string{"bid"}},
		},
		Read: read,
	}
	if r.Lots == 1 && !r.alike() { // unequal bidders bid otherwise with the same value
		study.Summaries[2].Within = "seat"
	}
	return study
}

// read emits, for each lot that is over, every bidder's highest bid, and the sale if there was one.
// A sale is efficient if the lot was worth more to no other bidder.
func read(_ env.Log, last env.State, emit env.Emit) {
	s := last.(*state)
	for lot := range int(s.Lot) {
		l, revenue, highest := &s.Sales[lot], 0, 0
		for seat := range s.Players {
			if s.hasWon(seat, lot) {
				continue
			}
			var bid any
			if amount := l.highestBid(seat); amount >= 0 {
				bid = amount
			}
			emit(bidsTable, lot+1, seat, s.value(seat), bid)
			revenue, highest = revenue+s.paid(l, seat), max(highest, s.worthTo(seat))
		}
		if winner, price := int(l.Winner)-1, int(l.Price); winner != env.Nobody {
			worth := s.worthTo(winner)
			emit(lotsTable, lot+1, winner, s.value(winner), price, revenue, int(bitset.Bit(worth == highest)), worth-price)
		}
	}
}
