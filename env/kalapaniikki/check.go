package kalapaniikki

import (
	"math/bits"
	"slices"

	"longline/env"
	"longline/env/bitset"
)

func (s *state) Check() error {
	var c env.Checks
	r := s.rules
	seats := uint8(r.Players)
	inRange := s.Decision <= over && s.Seat < seats && s.Start < seats && s.Turn < seats && slices.Max(s.Order[:]) < seats &&
		s.Day >= 1 && int(s.Day) <= r.MaxDays && s.Due <= price && int(s.Buying) < len(r.forSale)+side &&
		bits.Len64(s.Open|s.QuestDeck) <= len(r.needs) && s.Open&s.QuestDeck == 0 && bitset.Count(s.Open) <= openQuests &&
		bits.Len32(s.Shop|s.ShopDeck) <= len(r.forSale) && s.Shop&s.ShopDeck == 0 && bitset.Count(s.Shop) <= shopSize
	if !c.That(inRange, "a field is out of range") {
		return c.Err
	}
	var demand stock
	for quest := range bitset.Ones(s.Open) {
		for species, n := range r.needs[quest] {
			demand[species] += n
		}
	}
	c.That(demand == s.Demand, "the open quests do not add up")
	for seat := range uint8(maxPlayers) {
		if seat >= seats {
			c.That(s.Players[seat] == player{}, "an empty seat is in use")
		} else if s.checkBelongings(&c, seat) {
			s.checkTrip(&c, seat)
		}
	}
	if c.Err == nil {
		s.checkDay(&c)
	}
	return c.Err
}

// place is how many seats come before this one in turn.
func (s *state) place(seat uint8) uint8 { return env.SeenFrom(int(s.Start), seat, s.rules.Players) }

func (s *state) checkBelongings(c *env.Checks, seat uint8) bool {
	r, p := s.rules, &s.Players[seat]
	var total stock
	for age := range freshDays {
		c.That(bitset.Sum(r.row(p, age)) <= cardsADay, "a freshness slot is overfull")
		for species, n := range r.row(p, age) {
			total[species] += n
		}
	}
	c.That(total == p.Stock && bitset.Sum(p.Board[:]) == bitset.Sum(total[:]), "the fish do not add up")
	c.That(s.Decision >= marketing || bitset.Sum(r.row(p, 0)) == 0, "fish have landed before the catch")
	c.That(int(p.VP) < r.TargetVP || s.Decision == over && seat == s.Seat && int(p.VP) <= r.maxScore(), "a player has won unnoticed")
	c.That(p.Slots < slotChoices && bits.Len32(p.Owned) <= len(r.gear), "a player owns what does not exist")
	drafted := [2]bool{
		drill: s.Decision > draftingDrill || s.place(seat) < s.place(s.Seat),
		rod:   s.Decision > draftingRod || s.Decision == draftingRod && s.place(seat) > s.place(s.Seat),
	}
	for kind, has := range drafted {
		c.That(bitset.Count(p.Owned&r.starters&r.kinds[kind]) == int(bitset.Bit(has)), "a starter is out of place")
	}
	return c.Err == nil
}

func (s *state) checkTrip(c *env.Checks, seat uint8) {
	r, p := s.rules, &s.Players[seat]
	t := &p.Trip
	// reached is the first decision of the trip that is still to take.
	reached := choosingLake
	switch {
	case s.fishing() && seat == s.Seat:
		reached = s.Decision
	case s.fishing() && s.place(seat) < s.place(s.Seat), s.Decision == marketing, s.Decision == paying, s.Decision == over && t.Lake > 0:
		reached = marketing
	}
	known := func(value uint8, limit int, is bool) bool { return int(value) <= limit && (value > 0) == is }
	c.That(known(t.Lake, len(r.decks), reached > choosingLake), "a lake is out of place")
	for kind, gear := range t.Gear {
		c.That(known(gear, len(r.gear), reached > takingDrill+decision(kind)) && (gear == 0 || p.Owned&r.kinds[kind]>>(gear-1)&1 != 0), "gear is out of place")
	}
	for _, card := range t.Cards {
		c.That(known(card, len(r.cards), reached >= r.cardsShownAt()), "a card is out of place")
	}
	free := usable(p.Slots)
	for i := 0; i < piecesADay && c.Err == nil; i++ {
		cells, decided := uint64(t.Packed[i]), reached > placingDrill+decision(i)
		if cells == 0 {
			c.That(!decided || i >= firstFish, "gear was left behind")
			c.That(i != rod || reached != placingRod || r.piece(t, rod).Fits(free), "there is no room for the rod")
		} else {
			c.That(decided && cells&^free == 0 && r.piece(t, i).Find(cells).Cells == cells, "a piece cannot lie so")
		}
		free &^= cells
	}
}

func (s *state) checkDay(c *env.Checks) {
	r, p := s.rules, s.mover()
	var drawn [maxLakes + 1][2*maxSpecies + 1]uint8
	for _, other := range s.Players {
		for _, card := range other.Trip.Cards {
			drawn[other.Trip.Lake][card]++
			c.That(card == 0 || drawn[other.Trip.Lake][card] <= r.decks[other.Trip.Lake-1][card-1], "a lake has given more than it holds")
		}
	}
	c.That((s.Decision == paying) == (s.Due > 0) && p.Stock.total() >= int(s.Due) && (s.Due > 0 || s.Buying == 0), "a price is due out of turn")
	if s.Decision == marketing || s.Decision == paying {
		var queue env.Seats
		for _, seat := range s.Order[:r.Players] {
			queue |= 1 << seat
		}
		c.That(queue == 1<<r.Players-1 && s.Order[s.Turn] == s.Seat, "the market's order is broken")
	} else {
		c.That(s.Turn == 0 || s.Decision == over, "the market is open out of turn")
	}
}
