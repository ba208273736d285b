package fleet

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/table"
)

var study = env.Study{
	Tables: []table.Table{{Name: "lots", Columns: []string{"round", "license", "opener", "bids", "winner", "price", "lost"}}},
	Summaries: []table.Summary{
		{Table: "lots", By: "license", Of: []string{"price", "lost", "won"}},
		{Table: "lots", By: "round", Of: []string{"price", "lost", "won"}},
		{Table: "lots", By: "agent", Of: []string{"price", "lost"}},
	},
	Read: readLots,
}

// readLots emits a row for each lot, with every bid as seat:dollars, and the money
// lost because no change is given.
func readLots(events env.Log, _ env.State, emit env.Emit) {
	var bids []string
	var opener, price, lost int
	round := 1
	for _, e := range events {
		switch seat, amount := int(e.Seat), int(e.Amount); e.Kind {
		case roundBegun:
			round = amount
		case opened:
			bids, opener, lost = nil, seat, 0
		case bidMade:
			bids = append(bids, fmt.Sprintf("%d:%d", seat, amount))
		case passed:
			bids = append(bids, fmt.Sprintf("%d:pass", seat))
		case won:
			price = amount
		case paidCard:
			lost = amount
		case bought:
			emit(0, round, licenseNames[e.What], opener, strings.Join(bids, " "), seat, price, lost)
		}
	}
}
