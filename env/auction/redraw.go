package auction

import "longline/env"

// Redraw gives the others new values and sealed answers. It keeps to what the rules let
// their shown bids prove, and takes no other hint from them.
func (s *state) Redraw(viewer int, c *env.Chance) {
	r, mover := c.Stream(valuePile), s.Seat
	for seat := range s.Players {
		if seat == viewer || s.over() && s.hasWon(seat, s.Lots) { // its score shows its value
			continue
		}
		low, high := s.possibleValues(seat)
		s.Worth[seat] = uint8(low + r.IntN(high-low+1))
		if !s.over() && s.sealed && s.Sales[s.Lot].Answers[seat] != 0 {
			var legal [2]uint64
			s.Seat = uint8(seat)
			s.Legal(legal[:])
			s.Sales[s.Lot].Answers[seat] = uint8(env.Mask(legal[:]).Pick(&r) + 1)
		}
	}
	s.Seat = mover
}

// shown is how many lots have bids that everybody can see.
func (s *state) shown() int {
	if s.sealed {
		return int(s.Lot)
	}
	return min(int(s.Lot)+1, s.Lots)
}

func (s *state) possibleValues(seat int) (low, high int) {
	low, high = 1, s.Values
	for i := 0; !s.Overbid && i < s.shown(); i++ {
		l := &s.Sales[i]
		low = max(low, l.highestBid(seat)+1)
		if s.sealed && l.hasPassed(seat) {
			high = s.Reserve
		}
	}
	return low, high
}

// highestBid is -1 if the seat has made none.
func (l *sale) highestBid(seat int) int {
	highest := l.bid(seat)
	for bid, bidder := range l.Raises {
		if int(bidder) == seat+1 {
			highest = bid
		}
	}
	return highest
}
