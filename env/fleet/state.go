package fleet

import (
	"encoding/binary"

	"longline/env"
	"longline/env/bitset"
)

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

type player struct {
	Holdings
	Secrets
	Score int16
	// Bid is for the lot on sale.
	Bid uint8
}

// Holdings is what everyone sees of a player.
type Holdings struct {
	Licenses  [licenseKinds]uint8 `doc:"licenses owned, by kind"`
	Boats     cards               `doc:"boats launched, by kind"`
	Loads     [fullLoad + 1]uint8 `doc:"captained boats with 0 to 4 crates"`
	Idle      uint8               `doc:"boats without a captain, and so without crates"`
	Processed uint8               `doc:"processed crates"`
	HandSize  uint8               `doc:"cards in hand"`
	LastBid   uint8               `doc:"its bid for the lot last sold"`
}

// Secrets is what only the player sees.
type Secrets struct {
	Hand     cards `doc:"the viewer's hand, by kind"`
	Spent    cards `doc:"its cards in the discards"`
	Captains cards `doc:"its cards that are captains"`
	Drawn    cards `doc:"its cards of this draw phase, while it has to discard"`
}

// Table is what everyone sees alike. Only Due is the mover's secret, since it tells what a face-down card was worth.
type Table struct {
	Round     uint8               `doc:"from 1"`
	LastRound bool                `doc:"the license deck could not fill the row"`
	Supply    uint8               `doc:"crates left"`
	Row       [licenseKinds]uint8 `doc:"licenses on offer, by kind"`
	Gone      [licenseKinds]uint8 `doc:"licenses that left the row unsold"`
	Discards  uint8               `doc:"boat cards in the discards"`
	LastLot   uint8               `doc:"the license last sold, from 1; 0 before any"`
	Due       uint8               `doc:"what the viewer has still to pay"`
	Done      uint8               `doc:"launches, or hires, made by the seat to move this round"`
	Fresh     [fullLoad]uint8     `doc:"its boats with 1 to 4 crates that may still be processed"`
}

type position struct {
	Decision    decision
	Seat, Start uint8
	Table
	Deck cards

	// Buyers have neither bought nor declined; Bidders are still in for the Lot.
	Buyers, Bidders, Discarders env.Seats
	Lot, Leader                 uint8

	Players [env.MaxPlayers]player
	Trails  [env.MaxPlayers]trail

	// LicenseDeck is in order, top first. Turned of its cards have come up.
	Turned      uint8
	LicenseDeck [maxLicenses]uint8
}

type state struct {
	*rules
	position
}

func (s *state) CopyFrom(other env.State) { *s = *other.(*state) }
func (s *state) Position() any            { return &s.position }

func (s *state) Legal(m env.Mask) int {
	p := s.mover()
	m[1] = 0 // which only bids reach
	switch s.Decision {
	case choosing:
		m[0] = 1<<env.Pass | s.affordableLicenses(p)<<actOpen
	case opening, bidding:
		bids := s.possibleBids(p)
		m[0], m[1] = uint64(bitset.Bit(s.Decision == bidding))<<env.Pass|bids<<actBid, bids>>(64-actBid)
	case payingLicense, payingLaunch:
		m[0] = p.Hand.kinds()<<actPay | uint64(bitset.Bit(p.Processed > 0))<<actPayCrate
	case launching:
		m[0] = 1<<env.Pass | s.launchable(p)<<actLaunch
	case hiring:
		m[0] = 1<<env.Pass | p.Hand.kinds()<<actHire
	case processingCrates:
		m[0] = 1<<env.Pass | bitset.Nonzero(uint64(binary.LittleEndian.Uint32(s.Fresh[:])))<<actProcess
	case trading:
		m[0] = 1<<env.Pass | 1<<actTrade
	case discarding:
		m[0] = p.discardable() << actDiscard
	case over:
		m[0] = 0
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
		s.discard(action, c)
	case over:
	}
}

// player takes a remainder only to spare the index its bounds check.
func (s *state) player(seat uint8) *player { return &s.Players[seat%env.MaxPlayers] }

func (s *state) mover() *player { return s.player(s.Seat) }

func (s *state) everyone() env.Seats { return 1<<s.players - 1 }

// after is the next seat clockwise.
func (s *state) after(seat uint8) uint8 { return env.After(seat, s.players) }

// passTurn moves on one seat, and reports whether that seat has yet to play.
func (s *state) passTurn() bool {
	s.Seat = s.after(s.Seat)
	return s.Seat != s.Start
}

func (p *player) captained() int {
	return int(p.Loads[0] + p.Loads[1] + p.Loads[2] + p.Loads[3] + p.Loads[4])
}

func (p *player) crates() int {
	return int(p.Loads[1]) + 2*int(p.Loads[2]) + 3*int(p.Loads[3]) + 4*int(p.Loads[4])
}
