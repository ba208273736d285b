package auction

import "longline/env"

// Check plays the position's history again, and compares.
func (s *state) Check() error {
	var c env.Checks
	again, ties := state{rules: s.rules}, env.Chance{Tape: new(env.Tape)}
	if s.Model == mineral {
		again.Hidden = s.Hidden
		c.That(span{1, s.Values}.has(int(s.Hidden)), "the worth is out of range")
	}
	for seat := range s.Players {
		again.Worth[seat] = s.Worth[seat]
		c.That(s.rangeOf(seat).has(s.value(seat)), "a value is out of range")
	}
	for legal := env.NewMask(actBid + maxBid + 1); c.Err == nil && again.position != s.position; {
		if !c.That(again.Legal(legal) != env.Nobody, "its bids are not those of any game") {
			break
		}
		l := &s.Sales[again.Lot]
		ties.Drawn[tiePile], ties.Tape.Outcomes[tiePile] = 0, []uint16{uint16(l.Winner-1) % uint16(s.Players)}
		if action := again.nextIn(l); c.That(legal.Has(action), "its bids are not those of any game") {
			again.Apply(action, &ties)
		}
	}
	return c.Err
}

// nextIn is the action that the seat to move took next, in a later record of this sale.
func (s *state) nextIn(l *sale) int {
	low, _ := s.bids()
	for bid := low; bid < len(l.Raises); bid++ {
		if l.Raises[bid] == s.Seat+1 {
			return actBid + bid
		}
	}
	return int(l.Answers[s.Seat]) - 1
}
