package fleet

import "longline/env"

// draw gives p, the player to move, n cards, and reports whether there were that many.
func (s *state) draw(p *player, n int, c *env.Chance) bool {
	t := s.trail()
	for range n {
		if s.Deck.pile() == 0 && !s.reshuffle(c) {
			return false
		}
		if !t.Late {
			t.endEarly(p)
		}
		kind := s.topCard(c)
		s.Deck.remove(oneOf(kind))
		p.Hand.add(oneOf(kind))
		p.HandSize++
		t.noteDraw(kind)
		s.tell(c, drew, kind, 0)
	}
	return true
}

// topCard is [env.Draw] from the deck, which without a tape takes no loop.
func (s *state) topCard(c *env.Chance) int {
	if c.Tape != nil {
		return env.Draw(c, boatPile, s.Deck[:])
	}
	deck, stream := s.Deck.pile(), c.Stream(boatPile)
	return kindAt(uint64(deck)*eachByte, stream.IntN(deck.total()))
}

// reshuffle makes the discards the deck, and reports whether there were any.
func (s *state) reshuffle(c *env.Chance) bool {
	if s.Discards == 0 {
		return false
	}
	c.Tell(reshuffled, env.Nobody, 0, int(s.Discards))
	for seat := range s.players {
		p := &s.Players[seat]
		s.Trails[seat].noteReshuffle(p)
		s.Deck.add(p.Spent.pile())
		p.Spent = cards{}
	}
	s.Discards = 0
	return true
}

// tunaDraws is the draw phase by the number of tuna licenses owned.
var tunaDraws = [...]struct {
	cards   int
	discard bool
}{{2, true}, {2, false}, {3, true}, {3, false}, {4, true}}

func (s *state) drawPhase(c *env.Chance) {
	for more := true; more; more = s.passTurn() {
		p := s.mover()
		due, before := tunaDraws[min(int(p.Licenses[tuna]), len(tunaDraws)-1)], p.Hand.pile()
		if s.draw(p, due.cards, c) && due.discard {
			s.Discarders |= 1 << s.Seat
			p.Drawn.set(uint64(p.Hand.pile() - before))
		}
	}
	s.offerDiscard(c)
}

func (p *player) discardable() uint64 {
	if p.Licenses[tuna] > 0 {
		return p.Hand.kinds()
	}
	return p.Drawn.kinds()
}

func (s *state) discard(action int, c *env.Chance) {
	s.tell(c, discarded, action-actDiscard, 0)
	s.spend(action - actDiscard)
	s.mover().Drawn = cards{}
	s.Discarders &^= 1 << s.Seat
	s.offerDiscard(c)
}

func (s *state) offerDiscard(c *env.Chance) {
	switch {
	case s.Discarders != 0:
		s.Decision, s.Seat = discarding, s.firstOf(s.Discarders, s.Start)
	case s.LastRound:
		s.Decision = over
	default:
		s.Round++
		s.Start = s.after(s.Start)
		s.beginAuction(c)
	}
}
