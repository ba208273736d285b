package auction

import "longline/env"

// Redraw gives the others new values and hidden answers. It keeps to what the rules let
// the viewer prove from what it has seen, and takes no other hint from that.
func (s *state) Redraw(viewer int, c *env.Chance) {
	r := c.Stream(valuePile)
	if s.over() && (s.Model != private || !s.showsBids) {
		return // the scores are public by now, and rest on all that was hidden
	}
	if s.Model == mineral {
		s.Hidden = uint8(s.likelyWorth(s.value(viewer), &r))
	}
	known := s.position
	for !s.tryRedraw(viewer, &r) { // the real position shows that some try succeeds
		s.position = known
	}
}

// likelyWorth draws a worth with its chance given the signal, which is 1 in twice the worth where it is possible.
func (s *state) likelyWorth(signal int, r *env.Rand) int {
	possible := span{(signal + 1) / 2, s.Values}
	for {
		if worth := possible.pick(r); r.IntN(worth) < possible.least {
			return worth
		}
	}
}

func (s span) pick(r *env.Rand) int { return s.least + r.IntN(s.size()) }

// tryRedraw fails if no seat's new value lets it make a bid that has set a second price.
func (s *state) tryRedraw(viewer int, r *env.Rand) bool {
	for seat := range s.Players {
		if seat == viewer || s.over() && s.hasWon(seat, s.Lots) { // its score shows its value
			continue
		}
		s.Worth[seat] = uint8(s.possibleValues(viewer, seat).pick(r))
		if !s.over() && s.sealed && s.Sales[s.Lot].Answers[seat] != 0 {
			s.Sales[s.Lot].Answers[seat] = s.anyAnswer(seat, s.highestBid, r)
		}
	}
	for lot := s.shown(); lot < int(s.Lot); lot++ {
		if l := &s.Sales[lot]; l.Winner != 0 && !s.redrawBids(viewer, l, r) {
			return false
		}
	}
	return true
}

// anyAnswer draws a legal sealed answer of the seat that bids no more than the ceiling.
func (s *state) anyAnswer(seat, ceiling int, r *env.Rand) uint8 {
	bids := span{s.Reserve, min(ceiling, s.limit(seat))}
	if s.Overbid || bids.size() <= 0 {
		if r.IntN(max(bids.size(), 0)+1) == 0 {
			return env.Pass + 1
		}
	}
	return answerOf(bids.pick(r))
}

func answerOf(bid int) uint8 { return uint8(actBid + bid + 1) }

// redrawBids gives the others new answers in a sale whose winner is known, and perhaps its price.
func (s *state) redrawBids(viewer int, l *sale, r *env.Rand) bool {
	winner, price, known := int(l.Winner)-1, int(l.Price), s.seesPrice(viewer, l)
	if winner != viewer && (!known || s.Format == secondPrice) {
		l.Answers[winner] = answerOf(span{s.leastWinningBid(viewer, l), s.limit(winner)}.pick(r))
	}
	ceiling, setters := l.bid(winner), env.Mask{0}
	if known {
		ceiling = price
	}
	for seat := range s.Players {
		if seat != viewer && seat != winner && l.Answers[seat] != 0 {
			l.Answers[seat] = s.anyAnswer(seat, ceiling, r)
			if s.limit(seat) >= price {
				setters.Add(seat)
			}
		}
	}
	if known && s.sealedPrice(l, winner) != price {
		if setters.Count() == 0 {
			return false
		}
		l.Answers[setters.Pick(r)] = answerOf(price)
	}
	l.Price = uint8(s.sealedPrice(l, winner))
	return true
}

// leastWinningBid is what the viewer knows that the winner of a sale with hidden bids has offered.
func (s *state) leastWinningBid(viewer int, l *sale) int {
	if s.seesPrice(viewer, l) {
		return int(l.Price)
	}
	return max(l.bid(viewer), s.Reserve)
}

// possibleValues narrows the seat's range where bids must stay below the value.
func (s *state) possibleValues(viewer, seat int) span {
	values := s.rangeOf(seat)
	for lot := 0; !s.Overbid && lot < max(s.shown(), int(s.Lot)); lot++ {
		l, shown := &s.Sales[lot], lot < s.shown()
		switch {
		case s.sealed && l.hasPassed(seat) && (shown || l.Winner == 0):
			values.most = min(values.most, s.Reserve)
		case shown:
			values.least = max(values.least, l.highestBid(seat)+1)
		case int(l.Winner) == seat+1:
			values.least = max(values.least, s.leastWinningBid(viewer, l)+1)
		}
	}
	return values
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
