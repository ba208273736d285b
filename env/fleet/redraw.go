package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// Redraw deals the license deck, the others' cards and their sealed bids anew.
func (s *state) Redraw(viewer int, c *env.Chance) {
	s.shuffleLicenses(c)
	r := c.Stream(boatPile)

	var hidden env.Seats
	var spent, drawn [env.MaxPlayers]int
	for seat := range s.players {
		p := &s.Players[seat]
		// Everyone knows a starting hand that has not been touched.
		if seat == viewer || s.Round == 1 && s.Buyers != 0 && p.Spent == (cards{}) {
			continue
		}
		hidden |= 1 << seat
		spent[seat], drawn[seat] = bitset.Sum(p.Spent[:]), bitset.Sum(p.Drawn[:])
		for kind := range boatKinds {
			s.Deck[kind] += p.Hand[kind] + p.Spent[kind] + p.Captains[kind]
		}
	}

	// The one seat that must be able to pay is served first, from the whole pool.
	seat := s.Leader
	if s.Decision == payingLaunch {
		seat = s.Seat
	}
	for range s.players {
		if p := &s.Players[seat]; hidden.Has(int(seat)) {
			p.Hand = take(&s.Deck, int(p.HandSize), &r)
			s.enrich(p, s.knownFunds(seat), &r)
		}
		seat = s.after(seat)
	}
	for seat := range bitset.Ones(uint64(hidden)) {
		p := &s.Players[seat]
		hand := p.Hand
		p.Drawn = take(&hand, drawn[seat], &r)
		p.Spent = take(&s.Deck, spent[seat], &r)
		p.Captains = take(&s.Deck, p.captained(), &r)
	}
	if s.sealed && s.Decision == bidding {
		s.redrawSealedBids(viewer, &r)
	}
}

func take(pile *cards, n int, r *env.Rand) cards {
	var taken cards
	for range n {
		kind := env.Weighted(r, pile[:])
		pile[kind]--
		taken[kind]++
	}
	return taken
}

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

// enrich swaps the player's poorest cards for richer ones of the deck, until the
// player has the funds or the deck has nothing better.
func (s *state) enrich(p *player, funds int, r *env.Rand) {
	for s.funds(p) < funds && p.HandSize > 0 {
		poorest := -1
		for kind := range bitset.Ones(p.Hand.kinds()) {
			if poorest < 0 || s.boats[kind].Cash < s.boats[poorest].Cash {
				poorest = kind
			}
		}
		var richer cards
		for kind, n := range s.Deck {
			richer[kind] = n * bitset.Bit(s.boats[kind].Cash > s.boats[poorest].Cash)
		}
		if richer == (cards{}) {
			return
		}
		kind := env.Weighted(r, richer[:])
		s.Deck[kind]--
		p.Hand[kind]++
		p.Hand[poorest]--
		s.Deck[poorest]++
	}
}

// redrawSealedBids gives each other seat that has answered any answer that it could.
func (s *state) redrawSealedBids(viewer int, r *env.Rand) {
	for seat := range bitset.Ones(uint64(s.Buyers &^ s.Bidders &^ (1 << viewer))) {
		p := &s.Players[seat]
		mayPass := uint64(bitset.Bit(seat != int(s.Leader)))
		p.Bid = uint8(env.Mask{s.possibleBids(p)<<1 | mayPass}.Pick(r))
	}
}
