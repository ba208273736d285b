package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// guess is the first release's redraw, which plain mcts keeps. It agrees with what the table shows
// now, but forgets a starting hand once a card of it is spent.
func (s *state) guess(viewer int, c *env.Chance) {
	s.shuffleLicenses(c)
	r := c.Stream(boatPile)

	var hidden env.Seats
	deck := s.Deck.pile()
	for seat := range s.players {
		p := &s.Players[seat]
		if seat != viewer {
			s.Trails[seat].Returned = cards{}
		}
		// Everyone knows a starting hand that has not been touched.
		if seat == viewer || s.Round == 1 && s.Buyers != 0 && p.Spent == (cards{}) {
			continue
		}
		hidden |= 1 << seat
		deck += p.hidden()
	}

	// The one seat that must be able to pay is served first, from the whole pool.
	seat := s.Leader
	if s.Decision == payingLaunch {
		seat = s.Seat
	}
	for range s.players {
		if p := &s.Players[seat]; hidden.Has(int(seat)) {
			hand := deck.take(int(p.HandSize), &r)
			s.enrich(&hand, &deck, s.knownCash(seat), &r)
			p.Hand = hand.cards()
		}
		seat = s.after(seat)
	}
	for seat := range bitset.Ones(uint64(hidden)) {
		p := &s.Players[seat]
		hand := p.Hand.pile()
		p.Drawn = hand.take(p.Drawn.total(), &r).cards()
		p.Spent = deck.take(p.Spent.total(), &r).cards()
		p.Captains = deck.take(p.captained(), &r).cards()
	}
	s.Deck = deck.cards()
	s.redrawSealedBids(viewer, &r)
}

func (p *player) hidden() pile { return p.Hand.pile() + p.Spent.pile() + p.Captains.pile() }

// knownFunds is the least that the seat has shown everyone it can pay.
func (s *state) knownFunds(seat uint8) int {
	p := &s.Players[seat]
	switch {
	case s.Due > 0 && seat == s.Seat:
		return int(s.Due) + int(p.Licenses[shrimp])
	case s.Bidders != 0 && seat == s.Leader && (s.sealed || s.Decision == opening):
		return s.licenses[s.Lot].MinBid
	case s.sealed:
		return 0
	}
	return int(p.Bid)
}

// knownCash is the part of that which its hand must hold.
func (s *state) knownCash(seat uint8) int {
	p := &s.Players[seat]
	return s.knownFunds(seat) - int(p.Processed) - int(p.Licenses[shrimp])
}

// redrawSealedBids gives each other seat that has answered any answer that it could.
func (s *state) redrawSealedBids(viewer int, r *env.Rand) {
	if !s.sealed || s.Decision != bidding {
		return
	}
	for seat := range bitset.Ones(uint64(s.Buyers &^ s.Bidders &^ (1 << viewer))) {
		p := &s.Players[seat]
		mayPass := uint64(bitset.Bit(seat != int(s.Leader)))
		p.Bid = uint8(env.Mask{s.possibleBids(p)<<1 | mayPass}.Pick(r))
	}
}
