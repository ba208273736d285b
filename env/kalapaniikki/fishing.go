package kalapaniikki

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

// piece returns the i-th piece of the day, which must be known.
func (r *rules) piece(t *trip, i int) *polyomino.Piece {
	if i < firstFish {
		return &r.gear[t.Gear[i]-1]
	}
	return &r.cards[t.Cards[i-firstFish]-1]
}

// placing is the piece of the day that the seat to move is to place.
func (s *state) placing() int { return int(s.Decision - placingDrill) }

func (p *player) free() uint64 {
	packed := &p.Trip.Packed
	return usable(p.Slots) &^ uint64(packed[0]|packed[1]|packed[2]|packed[3]|packed[4])
}

func (s *state) offerPlaces(p *player, m env.Mask) {
	r := s.rules
	if s.Decision == placingDrill {
		r.layoutsOf(p.Trip.Gear[drill]-1, p.Trip.Gear[rod]-1, p.Slots).drill.offer(m, r.act.place)
		return
	}
	m[0] = uint64(bitset.Bit(s.Decision >= placingFish)) << env.Pass
	var found places
	r.fitsOf(&p.Trip, s.placing()).find(p.free(), &found)
	found.offer(m, r.act.place)
}

// fish takes one decision of a trip.
func (s *state) fish(action int, c *env.Chance) {
	r, t := s.rules, &s.mover().Trip
	if c.Log != nil && s.Decision >= placingDrill {
		s.tellPlacing(c, action)
	}
	switch {
	case s.Decision == choosingLake:
		s.tell(c, choseLake, action-r.act.lake, 0)
		t.Lake = uint8(action - r.act.lake + 1)
	case s.Decision <= takingRod:
		s.tell(c, tookGear, action-r.act.take, 0)
		t.Gear[s.Decision-takingDrill] = uint8(action - r.act.take + 1)
	case action != env.Pass:
		t.Packed[s.placing()] = r.fitsOf(t, s.placing()).covered(action - r.act.place)
	}
	s.Decision++
	if s.Decision == r.cardsShownAt() {
		s.drawCards(t, c)
	}
}

func (r *rules) cardsShownAt() decision {
	if r.GearFirst {
		return placingFish
	}
	return placingDrill
}

// drawCards draws from what the day's earlier trips have left in the lake.
func (s *state) drawCards(t *trip, c *env.Chance) {
	deck, size := s.rules.decks[t.Lake-1], s.rules.deckSizes[t.Lake-1]
	for seat := range s.Players {
		if other := &s.Players[seat].Trip; other.Lake == t.Lake && other.Cards[0] != 0 {
			for _, card := range other.Cards {
				deck[card-1]--
			}
			size -= cardsADay
		}
	}
	for i := range t.Cards {
		card := env.DrawOf(c, fishPile, deck[:len(s.rules.cards)], size-i)
		deck[card]--
		t.Cards[i] = uint8(card + 1)
		s.tell(c, drewCard, card, 0)
	}
}

func (s *state) endTrip(c *env.Chance) {
	s.Seat = s.after(s.Seat)
	if s.Seat != s.Start {
		s.Decision = choosingLake
		return
	}
	for seat := range s.rules.Players {
		p := &s.Players[seat]
		for i := range p.Trip.Cards {
			packed := bitset.Bit(p.Trip.Packed[firstFish+i] != 0)
			p.Board[p.Trip.species(i)] += packed
			p.Stock[p.Trip.species(i)] += packed
		}
		if c.Log != nil {
			s.tellTrip(c, seat)
		}
	}
	s.openMarket(c)
}

func (t *trip) species(card int) int { return int(t.Cards[card]-1) / 2 }

func (t *trip) catch() int {
	return int(bitset.Bit(t.Packed[firstFish] != 0) + bitset.Bit(t.Packed[firstFish+1] != 0) + bitset.Bit(t.Packed[firstFish+2] != 0))
}
