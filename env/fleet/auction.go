package fleet

import (
	"math/bits"

	"longline/env"
	"longline/env/bitset"
)

func (s *state) beginAuction(c *env.Chance) {
	s.Buyers = s.everyone()
	s.Decision, s.Seat = choosing, s.Start
	s.tell(c, roundBegun, 0, int(s.Round))
}

func (s *state) affordableLicenses(p *player) uint64 {
	return licenseSet(&s.Row) & uint64(s.canOpen[min(s.funds(p), 2*maxBid)])
}

func (s *state) choose(action int, c *env.Chance) {
	if action == env.Pass {
		s.tell(c, declined, 0, 0)
		s.Buyers &^= 1 << s.Seat
		s.nextLot(c)
		return
	}
	s.Decision, s.Lot = opening, uint8(action-actOpen)
	s.Bidders, s.Leader = s.Buyers, s.Seat
	s.tell(c, opened, int(s.Lot), 0)
}

// lowestBid is the least that the seat to move may bid.
func (s *state) lowestBid() int {
	lowest, raised := s.licenses[s.Lot].MinBid, int(s.player(s.Leader).Bid)+1
	if bitset.Bit(s.sealed)|bitset.Bit(s.Decision == opening) == 0 {
		lowest = raised
	}
	return lowest
}

// possibleBids has bit n-1 set if the player may bid $n.
func (s *state) possibleBids(p *player) uint64 {
	upTo := func(bid int) uint64 { return 1<<(bid&63) - 1 }
	return upTo(min(s.funds(p), maxBid)) &^ upTo(s.lowestBid()-1)
}

func (s *state) bid(action int, c *env.Chance) {
	s.Decision = bidding
	if action != env.Pass {
		s.mover().Bid = uint8(action - actBid + 1)
	}
	if s.sealed {
		s.tell(c, bidSealed, int(s.Lot), int(s.mover().Bid))
		s.afterSealedBid(c)
		return
	}
	s.tellBid(c, s.Seat, max(action-actBid+1, 0))
	if action == env.Pass {
		s.Bidders &^= 1 << s.Seat
	} else {
		s.Leader = s.Seat
	}
	s.Seat = s.firstOf(s.Bidders, s.after(s.Seat))
	if s.Seat == s.Leader {
		s.sell(c)
	}
}

// afterSealedBid asks the next bidder, or opens the bids. Until then Leader stays
// the opener and Bidders are those yet to answer, so that neither tells a secret.
func (s *state) afterSealedBid(c *env.Chance) {
	s.Bidders &^= 1 << s.Seat
	if s.Bidders != 0 {
		s.Seat = s.firstOf(s.Bidders, s.Seat)
		return
	}
	s.Seat = s.Leader
	s.tellBid(c, s.Leader, int(s.mover().Bid))
	for seat := s.after(s.Leader); seat != s.Leader; seat = s.after(seat) {
		if s.Buyers.Has(int(seat)) {
			s.tellBid(c, seat, int(s.Players[seat].Bid))
		}
		if s.Players[seat].Bid > s.mover().Bid {
			s.Seat = seat
		}
	}
	s.sell(c)
}

// lastPrice is what the lot just sold costs: the highest bid, or the second highest.
func (s *state) lastPrice() int {
	highest, second := 0, s.licenses[s.LastLot-1].MinBid
	for seat := range s.players {
		bid := int(s.Players[seat].LastBid)
		highest, second = max(highest, bid), max(second, min(highest, bid))
	}
	if s.secondPrice {
		return second
	}
	return highest
}

// sell gives the lot to the seat to move, once it has paid.
func (s *state) sell(c *env.Chance) {
	s.Bidders, s.Leader, s.LastLot = 0, s.Seat, s.Lot+1
	for seat := range s.Players {
		p := &s.Players[seat]
		p.LastBid, p.Bid = p.Bid, 0
	}
	price := s.lastPrice()
	s.tell(c, won, int(s.Lot), price)
	s.charge(price, payingLicense, c)
}

func (s *state) takeLicense(c *env.Chance) {
	p := s.mover()
	s.tell(c, bought, int(s.Lot), 0)
	s.Row[s.Lot]--
	p.Licenses[s.Lot]++
	p.Score = s.score(p)
	s.Buyers &^= 1 << s.Seat
	s.nextLot(c)
}

func (s *state) nextLot(c *env.Chance) {
	if s.Buyers != 0 {
		s.Decision, s.Seat = choosing, s.firstOf(s.Buyers, s.Start)
		return
	}
	if nobodyBought := licenseTotal(&s.Row) == s.players; nobodyBought {
		for kind, n := range s.Row {
			s.Gone[kind] += n
			for range n {
				c.Tell(unsold, env.Nobody, kind, 0)
			}
		}
		clear(s.Row[:])
	}
	s.fillRow(c)
	s.Seat = s.Start
	s.offerLaunch(c)
}

// firstOf is the first of the seats, going clockwise from the given one.
func (s *state) firstOf(seats env.Seats, from uint8) uint8 {
	twice := uint8(seats | seats<<env.MaxPlayers) // two rounds of the table
	return (from + uint8(bits.TrailingZeros8(twice>>(from%env.MaxPlayers)))) % env.MaxPlayers
}
