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
	Watch: watch,
}

// watch emits a row for each lot, with every bid as seat:dollars, and the money
// lost because no change is given.
func watch(before, after env.State, emit env.Emit) func(action int) {
	was, now := before.(*state), after.(*state)
	var bids []string
	var opener, price, lost int
	return func(action int) {
		switch was.Decision {
		case opening, bidding:
			if was.Decision == opening {
				bids, opener, lost = nil, int(was.Seat), 0
			}
			bids = append(bids, fmt.Sprintf("%d:%s", was.Seat, strings.TrimPrefix(actionNames[action], "bid ")))
			price = now.lastPrice()
		case payingLicense:
			if action != actPayCrate {
				lost = max(was.boats[action-actPay].Cash-int(was.Due), 0)
			}
		default:
			return
		}
		for seat := range was.players {
			if was.Players[seat].Licenses != now.Players[seat].Licenses {
				emit(0, int(was.Round), licenseNames[was.Lot], opener, strings.Join(bids, " "), seat, price, lost)
			}
		}
	}
}
