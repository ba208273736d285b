package fleet

import "longline/env"

const (
	roundBegun uint8 = iota
	offered
	unsold
	lastRound
	declined
	opened
	bidSealed
	bidMade
	passed
	won
	paidCard
	paidCrate
	bought
	launched
	hired
	drew
	reshuffled
	caught
	processed
	traded
	discarded
)

var eventKinds = []env.EventKind{
	roundBegun: {Name: "round", Text: "{seat} starts round {amount}."},
	offered:    {Name: "offer", Text: "The row gains {what}.", Names: licenseNames},
	unsold:     {Name: "unsold", Text: "The row loses {what}, unsold.", Names: licenseNames},
	lastRound:  {Name: "last_round", Text: "The licenses have run out, so this round is the last."},
	declined:   {Name: "decline", Text: "{seat} buys no license this round.", Choice: true},
	opened:     {Name: "open", Text: "{seat} puts {what} up for auction.", Names: licenseNames, Choice: true},
	bidSealed:  {Name: "seal", Text: "{seat} seals ${amount} for {what}.", Names: licenseNames, FaceDown: "{seat} seals an answer.", Choice: true},
	bidMade:    {Name: "bid", Text: "{seat} bids ${amount} for {what}.", Names: licenseNames, Choice: true},
	passed:     {Name: "pass", Text: "{seat} passes on {what}.", Names: licenseNames, Choice: true},
	won:        {Name: "win", Text: "{seat} wins {what} for ${amount}.", Names: licenseNames},
	paidCard:   {Name: "pay", Text: "{seat} pays with a {what} card[, and ${amount} of it is lost].", Names: boatNames, FaceDown: "{seat} pays with a card.", Choice: true},
	paidCrate:  {Name: "pay_crate", Text: "{seat} pays with a processed crate.", Choice: true},
	bought:     {Name: "buy", Text: "{seat} takes the {what} license.", Names: licenseNames},
	launched:   {Name: "launch", Text: "{seat} launches a {what} boat, which costs ${amount} before any discount.", Names: boatNames, Choice: true},
	hired:      {Name: "hire", Text: "{seat} makes a {what} card a captain.", Names: boatNames, FaceDown: "{seat} hires a captain.", Choice: true},
	drew:       {Name: "draw", Text: "{seat} draws a {what} card.", Names: boatNames, FaceDown: "{seat} draws a card."},
	reshuffled: {Name: "reshuffle", Text: "The discards become a deck of {amount}."},
	caught:     {Name: "catch", Text: "{seat} lands a catch of {amount}."},
	processed:  {Name: "process", Text: "{seat} processes a crate from a boat with {amount}.", Choice: true},
	traded:     {Name: "trade", Text: "{seat} trades a processed crate for cards.", Choice: true},
	discarded:  {Name: "discard", Text: "{seat} discards a {what} card.", Names: boatNames, FaceDown: "{seat} discards a card.", Choice: true},
}

// tell notes an event of the seat to move.
func (s *state) tell(c *env.Chance, kind uint8, what, amount int) {
	c.Tell(kind, int(s.Seat), what, amount)
}

// tellBid notes a seat's answer for the lot, which is a pass if it is 0.
func (s *state) tellBid(c *env.Chance, seat uint8, bid int) {
	kind := bidMade
	if bid == 0 {
		kind = passed
	}
	c.Tell(kind, int(seat), int(s.Lot), bid)
}
