package fleet

import "longline/env"

// decision is the question that the seat to move is being asked.
type decision uint8

const (
	choosing decision = iota // a license to open, or none
	opening                  // the first bid
	bidding
	payingLicense
	launching
	payingLaunch
	hiring
	processingCrates
	trading
	discarding
	over
)

// cards counts boat cards by kind.
type cards [boatKinds]uint8

type player struct {
	Score    int16
	Licenses [licenseKinds]uint8
	Boats    cards
	// Loads counts the captained boats by the crates that they hold. Idle boats
	// have no captain, and so no crates.
	Loads     [fullLoad + 1]uint8
	Idle      uint8
	Processed uint8
	HandSize  uint8
	// Bid is for the lot on sale, and LastBid for the one sold before it.
	Bid, LastBid uint8

	// Only the owner sees these. Spent is the player's part of the discards, and
	// Drawn the cards of the draw phase, while one of them has to go.
	Hand, Spent, Captains, Drawn cards
}

type position struct {
	Decision    decision
	Seat, Start uint8
	Round       uint8
	LastRound   bool
	Supply      uint8

	// LicenseDeck is in order, top first. Turned of its cards have come up.
	LicenseDeck [maxLicenses]uint8
	Turned      uint8
	Row, Gone   [licenseKinds]uint8
	Deck        cards
	Discards    uint8

	// Buyers have neither bought nor declined; Bidders are still in for the Lot.
	Buyers, Bidders env.Seats
	Lot, Leader     uint8
	// LastLot is one more than the kind of license last sold, or 0.
	LastLot uint8
	Due     uint8
	// Done counts the launches, or the hires, of the seat to move.
	Done uint8
	// Fresh[k-1] counts its boats with k crates that have given none this round.
	Fresh      [fullLoad]uint8
	Discarders env.Seats

	Players [env.MaxPlayers]player
}

type state struct {
	*rules
	position
}

func (s *state) CopyFrom(other env.State) { *s = *other.(*state) }
func (s *state) Position() any            { return &s.position }

func (s *state) Legal(m env.Mask) int {
	p := s.mover()
	switch s.Decision {
	case choosing:
		m[0] = 1<<env.Pass | s.affordableLicenses(p)<<actOpen
	case opening, bidding:
		m[0] = uint64(env.Bit(s.Decision == bidding)) << env.Pass
		m.AddBits(actBid, s.possibleBids(p))
	case payingLicense, payingLaunch:
		m[0] = env.Present(p.Hand[:])<<actPay | uint64(env.Bit(p.Processed > 0))<<actPayCrate
	case launching:
		m[0] = 1<<env.Pass | s.launchable(p)<<actLaunch
	case hiring:
		m[0] = 1<<env.Pass | env.Present(p.Hand[:])<<actHire
	case processingCrates:
		m[0] = 1<<env.Pass | env.Present(s.Fresh[:])<<actProcess
	case trading:
		m[0] = 1<<env.Pass | 1<<actTrade
	case discarding:
		m[0] = p.discardable() << actDiscard
	case over:
		return env.Nobody
	}
	return int(s.Seat)
}

func (s *state) Apply(action int, c *env.Chance) {
	switch s.Decision {
	case choosing:
		s.choose(action, c)
	case opening, bidding:
		s.bid(action, c)
	case payingLicense, payingLaunch:
		s.pay(action, c)
	case launching:
		s.launch(action, c)
	case hiring:
		s.hire(action, c)
	case processingCrates:
		s.process(action, c)
	case trading:
		s.trade(action, c)
	case discarding:
		s.discard(action)
	case over:
	}
}

func (s *state) mover() *player { return &s.Players[s.Seat%env.MaxPlayers] }

func (s *state) everyone() env.Seats { return 1<<s.players - 1 }

// after is the next seat clockwise.
func (s *state) after(seat uint8) uint8 { return env.After(seat, s.players) }

// passTurn moves on one seat, and reports whether that seat has yet to play.
func (s *state) passTurn() bool {
	s.Seat = s.after(s.Seat)
	return s.Seat != s.Start
}

func (p *player) captained() int { return env.Sum(p.Loads[:]) }

func (p *player) crates() int {
	return int(p.Loads[1]) + 2*int(p.Loads[2]) + 3*int(p.Loads[3]) + 4*int(p.Loads[4])
}
