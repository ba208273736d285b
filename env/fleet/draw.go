package fleet

import "longline/env"

// draw gives the player n cards, and reports whether there were that many.
func (s *state) draw(p *player, n int, c *env.Chance) bool {
	for range n {
		if s.Deck == (cards{}) && !s.reshuffle() {
			return false
		}
		kind := env.Draw(c, boatPile, s.Deck[:])
		s.Deck[kind]--
		p.Hand[kind]++
		p.HandSize++
	}
	return true
}

// reshuffle makes the discards the deck, and reports whether there were any.
func (s *state) reshuffle() bool {
	for seat := range s.players {
		for kind, n := range s.Players[seat].Spent {
			s.Deck[kind] += n
		}
		s.Players[seat].Spent = cards{}
	}
	s.Discards = 0
	return s.Deck != cards{}
}

// tunaDraws is the draw phase by the number of tuna licenses owned.
var tunaDraws = [...]struct {
	cards   int
	discard bool
}{{2, true}, {2, false}, {3, true}, {3, false}, {4, true}}

func (s *state) drawPhase(c *env.Chance) {
	for more := true; more; more = s.passTurn() {
		p := s.mover()
		due, before := tunaDraws[min(int(p.Licenses[tuna]), len(tunaDraws)-1)], p.Hand
		if s.draw(p, due.cards, c) && due.discard {
			s.Discarders |= 1 << s.Seat
			for kind := range boatKinds {
				p.Drawn[kind] = p.Hand[kind] - before[kind]
			}
		}
	}
	s.offerDiscard()
}

func (p *player) discardable() uint64 {
	if p.Licenses[tuna] > 0 {
		return p.Hand.kinds()
	}
	return p.Drawn.kinds()
}

func (s *state) discard(action int) {
	s.spend(action - actDiscard)
	s.mover().Drawn = cards{}
	s.Discarders &^= 1 << s.Seat
	s.offerDiscard()
}

func (s *state) offerDiscard() {
	switch {
	case s.Discarders != 0:
		s.Decision, s.Seat = discarding, s.firstOf(s.Discarders, s.Start)
	case s.LastRound:
		s.Decision = over
	default:
		s.Round++
		s.Start = s.after(s.Start)
		s.beginAuction()
	}
}
