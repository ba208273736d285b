package fleet

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
)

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

// redrawDue gives another seat's face-down payment any worth that its cards can have, short of the price.
func (s *state) redrawDue(viewer int, r *env.Rand) {
	paid := s.trail().Payment
	if s.Due == 0 || viewer == int(s.Seat) || paid.Cards == 0 {
		return
	}
	cash := s.cash.of[:boatKinds]
	least := max(int(paid.Dollars)-int(paid.Cards)*int(slices.Max(cash)), 1)
	most := min(int(paid.Dollars)-int(paid.Cards)*int(slices.Min(cash)), maxBid)
	if least <= most {
		s.Due = uint8(least + r.IntN(most-least+1))
	}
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
