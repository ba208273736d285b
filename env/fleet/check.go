package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

func (s *state) Check() error {
	var c env.Checks
	seats := uint8(s.players)
	inRange := s.Decision <= over && s.Seat < seats && s.Start < seats && s.Leader < seats &&
		s.Lot < licenseKinds && s.LastLot <= licenseKinds && s.Due <= maxBid && s.Done <= 2 &&
		s.Supply <= cratesPerPlayer*seats && (s.Buyers|s.Discarders)&^s.everyone() == 0 &&
		int(s.Turned) <= s.licenseDeck() && s.Round >= 1 && int(s.Round) <= s.maxRounds()
	if c.That(inRange, "a field is out of range") && s.checkLicenses(&c) && s.checkCards(&c) {
		s.checkDecision(&c)
	}
	return c.Err
}

func (s *state) checkLicenses(c *env.Checks) bool {
	var turned [licenseKinds]int
	var inDeck [licenseKinds]uint8
	for i, kind := range s.LicenseDeck[:s.licenseDeck()] {
		if !c.That(kind < standardKinds || kind < licenseKinds && i >= s.onTop, "a license is out of place in the deck") {
			return false
		}
		inDeck[kind]++
		turned[kind] += int(bitset.Bit(i < int(s.Turned)))
	}
	c.That(bitset.Sum(inDeck[:standardKinds]) == s.standard, "the license deck has the wrong mix")
	for kind, license := range s.licenses {
		seen := int(s.Row[kind]) + int(s.Gone[kind])
		for _, p := range s.Players {
			seen += int(p.Licenses[kind])
		}
		c.That(seen == turned[kind] && int(inDeck[kind]) <= license.Copies, "the licenses do not add up")
	}
	return c.That(bitset.Sum(s.Row[:]) <= s.players, "the row is too long")
}

func (s *state) checkCards(c *env.Checks) bool {
	discards := 0
	for seat := range s.Players {
		p := &s.Players[seat]
		c.That(seat < s.players || *p == player{}, "an empty seat is in use")
		c.That(bitset.Sum(p.Hand[:]) == int(p.HandSize), "a hand has the wrong size")
		captained := bitset.Sum(p.Loads[:]) // which, unlike the method, cannot wrap round
		c.That(bitset.Sum(p.Captains[:]) == captained && bitset.Sum(p.Boats[:]) == captained+int(p.Idle), "boats and captains do not add up")
		c.That(p.Score == s.score(p) && int(p.Processed) <= s.maxCrates(), "a score is wrong")
		c.That(p.Bid <= maxBid && p.LastBid <= maxBid && (p.Bid == 0 || s.Decision == bidding && s.Buyers.Has(seat)), "a bid is out of place")
		c.That((p.Drawn != cards{}) == s.Discarders.Has(seat) && bitset.Sum(p.Drawn[:]) <= 4, "drawn cards are out of place")
		for kind := range boatKinds {
			c.That(p.Drawn[kind] <= p.Hand[kind], "a drawn card is not in hand")
		}
		discards += bitset.Sum(p.Spent[:])
	}
	for kind, boat := range s.boats {
		total := int(s.Deck[kind])
		for _, p := range s.Players {
			total += int(p.Hand[kind]) + int(p.Spent[kind]) + int(p.Captains[kind]) + int(p.Boats[kind])
		}
		c.That(total == boat.Copies, "the boat cards do not add up")
	}
	return c.That(discards == int(s.Discards), "the discards do not add up")
}

func (s *state) checkDecision(c *env.Checks) {
	p, d, seat := s.mover(), s.Decision, int(s.Seat)
	c.That((d <= payingLicense) == (s.Buyers != 0) && (s.Buyers == 0 || s.Buyers.Has(seat)), "the buyers do not fit the phase")
	c.That((d == opening || d == bidding) == (s.Bidders != 0) && s.Bidders&^s.Buyers == 0 && (s.Bidders == 0 || s.Bidders.Has(seat)), "the bidders do not fit the phase")
	c.That((d == discarding) == (s.Discarders != 0) && (s.Discarders == 0 || s.Discarders.Has(seat)), "the discarders do not fit the phase")
	c.That((d == payingLicense || d == payingLaunch) == (s.Due > 0), "a sum is due out of turn")
	c.That(s.Due == 0 || s.funds(p) >= s.knownFunds(s.Seat), "the sum due cannot be paid")
	c.That(!s.onSale() || s.Row[s.Lot] > 0, "the lot is not in the row")
	c.That(d != hiring || p.Idle > 0, "there is no boat to hire for")
	c.That(d != trading || p.Processed > 0, "there is no crate to trade")
	c.That(d != payingLicense && d != opening || s.Leader == s.Seat, "the lot has the wrong leader")
	c.That(d != opening || s.possibleBids(p) != 0, "the opener cannot bid")
	for i, n := range s.Fresh {
		c.That(n == 0 || d == processingCrates && n <= p.Loads[i+1], "a boat to process is missing")
	}
	if d != bidding {
		return
	}
	minimum := uint8(s.licenses[s.Lot].MinBid)
	c.That(s.Players[s.Leader].Bid >= minimum && s.Leader != s.Seat && s.Bidders.Has(int(s.Leader)) != s.sealed, "the lot has the wrong leader")
	for seat := range s.players {
		p := &s.Players[seat]
		binding := s.sealed || seat == int(s.Leader)
		c.That(p.Bid == 0 || p.Bid >= minimum && (!binding || s.funds(p) >= int(p.Bid)), "a bid cannot be paid")
		c.That(!s.sealed || !s.Bidders.Has(seat) || p.Bid == 0, "a sealed bid is early")
	}
}
