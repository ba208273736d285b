package kalapaniikki

import "longline/env"

const (
	dayBegun uint8 = iota
	questOpened
	stocked
	draftedGear
	choseLake
	tookGear
	drewCard
	laidGear
	packedFish
	skippedFish
	fished
	usedGear
	caught
	missed
	handedIn
	boughtGear
	boughtSlot
	paid
	leftMarket
	spoiled
)

// A trip's events are private. At the catch, others tell everybody what came of it.
func (r *rules) eventKinds() []env.EventKind {
	cards := r.cardNames()
	for species, name := range r.fishNames {
		cards[2*species+1] = name + " (arrow)"
	}
	return []env.EventKind{
		dayBegun:    {Name: "day", Text: "{seat} starts day {amount}."},
		questOpened: {Name: "quest", Text: "The quest {what} opens.", Names: r.questNames},
		stocked:     {Name: "stock", Text: "The shop gains the {what}.", Names: r.gearNames},
		draftedGear: {Name: "draft", Text: "{seat} drafts the {what}.", Names: r.gearNames, Choice: true},
		choseLake:   {Name: "lake", Text: "{seat} goes to {what}.", Names: r.lakeNames, Private: true, Choice: true},
		tookGear:    {Name: "take", Text: "{seat} takes the {what}.", Names: r.gearNames, Private: true, Choice: true},
		drewCard:    {Name: "draw", Text: "{seat} draws {what}.", Names: cards, Private: true},
		laidGear:    {Name: "lay", Text: "{seat} packs the {what}.", Names: r.gearNames, Private: true, Choice: true},
		packedFish:  {Name: "pack", Text: "{seat} packs {what}.", Names: cards, Private: true, Choice: true},
		skippedFish: {Name: "skip", Text: "{seat} passes up {what}.", Names: cards, Private: true, Choice: true},
		fished:      {Name: "trip", Text: "{seat} comes back from {what}.", Names: r.lakeNames},
		usedGear:    {Name: "gear", Text: "{seat} used the {what}.", Names: r.gearNames},
		caught:      {Name: "catch", Text: "{seat} caught {what}.", Names: cards},
		missed:      {Name: "miss", Text: "{seat} left {what} behind.", Names: cards},
		handedIn:    {Name: "hand_in", Text: "{seat} hands in {what} for {amount} VP.", Names: r.questNames},
		boughtGear:  {Name: "buy", Text: "{seat} buys the {what}.", Names: r.gearNames},
		boughtSlot:  {Name: "slot", Text: "{seat} buys slot {what}."},
		paid:        {Name: "pay", Text: "{seat} pays with {what}.", Names: r.fishNames, Choice: true},
		leftMarket:  {Name: "leave", Text: "{seat} leaves the market.", Choice: true},
		spoiled:     {Name: "spoil", Text: "{seat} loses {amount} {what}, spoiled.", Names: r.fishNames},
	}
}

// tell notes an event of the seat to move.
func (s *state) tell(c *env.Chance, kind uint8, what, amount int) {
	c.Tell(kind, int(s.Seat), what, amount)
}

// tellPlacing notes what the action does with the piece to place.
func (s *state) tellPlacing(c *env.Chance, action int) {
	switch t, i := &s.mover().Trip, s.placing(); {
	case i < firstFish:
		s.tell(c, laidGear, int(t.Gear[i]-1), 0)
	case action == env.Pass:
		s.tell(c, skippedFish, int(t.Cards[i-firstFish]-1), 0)
	default:
		s.tell(c, packedFish, int(t.Cards[i-firstFish]-1), 0)
	}
}

// tellTrip makes a seat's trip public.
func (s *state) tellTrip(c *env.Chance, seat int) {
	t := &s.Players[seat].Trip
	c.Tell(fished, seat, int(t.Lake-1), 0)
	for _, gear := range t.Gear {
		c.Tell(usedGear, seat, int(gear-1), 0)
	}
	for i, card := range t.Cards {
		kind := caught
		if t.Packed[firstFish+i] == 0 {
			kind = missed
		}
		c.Tell(kind, seat, int(card-1), 0)
	}
}
