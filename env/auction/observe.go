package auction

import (
	"longline/env"
	"longline/env/bitset"
)

// offsets says where each field of an observation starts.
type offsets struct{ value, valueIs, seat, toMove, lot, answers, winner, price, raises, passedAt int }

func (r *rules) layOut() env.Layout {
	var l env.Layout
	r.at = offsets{
		value:   l.Add("value", r.drawable.most, "the viewer's value or signal"),
		valueIs: l.Add("value_is", 1, "the same, one-hot from 1, or from 0 if a range starts there", r.drawable.size()),
		seat:    l.Add("seat", r.Players-1, "the viewer's seat, which is its place in the bidding"),
		toMove:  l.Add("to_move", r.Players-1, "the seat to move, counted in turn from the viewer"),
		lot:     l.Add("lot", r.Lots, "the lots that are over"),
		answers: l.Add("answers", r.highestBid+2, "by lot and seat, its latest action plus 1; 0 if there is none, or it is hidden", r.Lots, r.Players),
		winner:  l.Add("winner", r.Players, "by lot, the buyer or the standing bidder, from 1", r.Lots),
		price:   l.Add("price", r.highestBid, "by lot, what the buyer paid, or the standing bid; 0 if it is hidden", r.Lots),
	}
	if !r.sealed {
		r.at.raises = l.Add("raises", r.Players, "by lot and amount, the seat that bid it, from 1", r.Lots, r.highestBid+1)
		r.at.passedAt = l.Add("passed_at", r.highestBid+2, "by lot and seat, the lowest bid open to it when it passed, plus 1", r.Lots, r.Players)
	}
	return l
}

func (s *state) Observe(viewer int, row []byte) {
	at := &s.at
	// Seats are stored plus 1, so that 0 is nobody.
	fromViewer := func(seat uint8) uint8 { return (env.SeenFrom(viewer, seat-1, s.Players) + 1) * bitset.Bit(seat > 0) }
	clear(row)
	row[at.value], row[at.valueIs+s.value(viewer)-s.drawable.least] = uint8(s.value(viewer)), 1
	row[at.seat], row[at.lot] = uint8(viewer), s.Lot
	row[at.toMove] = env.SeenFrom(viewer, s.Seat, s.Players) * bitset.Bit(!s.over())
	for lot := range s.Lots {
		l := &s.Sales[lot]
		row[at.winner+lot], row[at.price+lot] = fromViewer(l.Winner), l.Price*bitset.Bit(s.seesPrice(viewer, l))
		for seat := range s.Players {
			place := lot*s.Players + int(env.SeenFrom(viewer, uint8(seat), s.Players))
			row[at.answers+place] = l.Answers[seat] * bitset.Bit(seat == viewer || lot < s.shown())
			if !s.sealed {
				row[at.passedAt+place] = l.PassedAt[seat]
			}
		}
		for bid := 0; !s.sealed && bid <= s.highestBid; bid++ {
			row[at.raises+lot*(s.highestBid+1)+bid] = fromViewer(l.Raises[bid])
		}
	}
}

// shown is how many lots have bids that everybody can see.
func (s *state) shown() int {
	if !s.sealed {
		return min(int(s.Lot)+1, s.Lots)
	}
	return int(s.Lot * bitset.Bit(s.showsBids))
}

func (s *state) seesPrice(viewer int, l *sale) bool { return s.showsPrice || int(l.Winner) == viewer+1 }
