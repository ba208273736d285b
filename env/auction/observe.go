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
		value:   l.Add("value", r.Values, "the viewer's value"),
		valueIs: l.Add("value_is", 1, "the same, one-hot", r.Values),
		seat:    l.Add("seat", r.Players-1, "the viewer's seat, which is its place in the bidding"),
		toMove:  l.Add("to_move", r.Players-1, "the seat to move, counted in turn from the viewer"),
		lot:     l.Add("lot", r.Lots, "the lots that are over"),
		answers: l.Add("answers", r.Values+2, "by lot and seat, its latest action plus 1; 0 if there is none, or it is sealed", r.Lots, r.Players),
		winner:  l.Add("winner", r.Players, "by lot, the buyer or the standing bidder, from 1", r.Lots),
		price:   l.Add("price", r.Values, "by lot, what the buyer paid, or the standing bid", r.Lots),
	}
	if !r.sealed {
		r.at.raises = l.Add("raises", r.Players, "by lot and amount, the seat that bid it, from 1", r.Lots, r.Values+1)
		r.at.passedAt = l.Add("passed_at", r.Values+2, "by lot and seat, the lowest bid open to it when it passed, plus 1", r.Lots, r.Players)
	}
	return l
}

func (s *state) Observe(viewer int, row []byte) {
	at := &s.at
	// Seats are stored plus 1, so that 0 is nobody.
	fromViewer := func(seat uint8) uint8 { return (env.SeenFrom(viewer, seat-1, s.Players) + 1) * bitset.Bit(seat > 0) }
	clear(row)
	row[at.value], row[at.valueIs+s.value(viewer)-1] = uint8(s.value(viewer)), 1
	row[at.seat], row[at.lot] = uint8(viewer), s.Lot
	row[at.toMove] = env.SeenFrom(viewer, s.Seat, s.Players) * bitset.Bit(!s.over())
	for lot := range s.Lots {
		l := &s.Sales[lot]
		row[at.winner+lot], row[at.price+lot] = fromViewer(l.Winner), l.Price
		for seat := range s.Players {
			place := lot*s.Players + int(env.SeenFrom(viewer, uint8(seat), s.Players))
			row[at.answers+place] = l.Answers[seat] * bitset.Bit(seat == viewer || lot < s.shown())
			if !s.sealed {
				row[at.passedAt+place] = l.PassedAt[seat]
			}
		}
		for bid := 0; !s.sealed && bid <= s.Values; bid++ {
			row[at.raises+lot*(s.Values+1)+bid] = fromViewer(l.Raises[bid])
		}
	}
}
