package kalapaniikki

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// The menu starts with the game's own pass, lakes and draft, and has these choices after them.
// What is only a matter of reckoning it leaves to rules of thumb, as the one choice that it offers:
// the day's gear and its layout, and which fish to pay with.
const (
	buyDrill = iota
	buyRod
	buySlot
	firstQuest
	packBest   = firstQuest + openQuests
	packOther  = packBest + 1
	goOn       = packOther + 1
	ownChoices = goOn + 1
)

func (r *rules) menu(actions []string) *env.Menu {
	return &env.Menu{
		Layout: r.layOutFeatures(),
		Choices: slices.Concat(actions[:r.act.buy], []string{"buy the best drill", "buy the best rod", "open the best slot"},
			prose.Named("quest", prose.Numbers(1, openQuests)...), []string{"pack", "pack for the other fish", "go on"}),
		Offer: func(s env.State, legal env.Mask, actions []int16, features []byte) {
			s.(*state).offerMenu(legal, actions, features)
		},
	}
}

func (s *state) offerMenu(legal env.Mask, actions []int16, features []byte) {
	r, own, worth := s.rules, actions[s.rules.act.buy:], s.worth(s.mover())
	for choice := range actions {
		actions[choice] = env.NotOffered
	}
	clear(features)
	switch d := s.Decision; {
	case d >= takingDrill && d <= placingRod:
		own[goOn] = int16(s.equip(&worth))
		return
	case d == paying:
		own[goOn] = int16(s.bestPayment())
		return
	case d == marketing:
		s.offerTrades(own, features)
	case d >= placingFish:
		s.offerHauls(&worth, own, features)
	}
	for action := range r.act.buy {
		if legal.Has(action) {
			actions[action] = int16(action)
		}
	}
	s.describe(&worth, features)
}

// offerTrades has each quest that can be handed in, and of each kind of purchase the one that adds most to a day's catch.
func (s *state) offerTrades(own []int16, features []byte) {
	r, p := s.rules, s.mover()
	for i, quest := range s.nearestQuests(new([openQuests]int)) {
		if p.Stock.covers(&r.needs[quest]) {
			own[firstQuest+i] = int16(r.act.quest + quest)
		}
	}
	if p.Stock.total() < price {
		return
	}
	now, gains := r.catchWith(p.Owned, p.Slots), [...]int{buyDrill: -1, buyRod: -1, buySlot: -1}
	weigh := func(choice, action, catch int) {
		if gain := max(catch-now, 0); gain > gains[choice] {
			own[choice], gains[choice] = int16(action), gain
			features[r.features.gains+choice] = capped(gain / gainUnit)
		}
	}
	for item := range bitset.Ones(uint64(s.Shop)) {
		gear, kind := uint32(1)<<r.forSale[item], drill
		if gear&r.kinds[rod] != 0 {
			kind = rod
		}
		weigh(buyDrill+kind, r.act.buy+item, r.catchWith(p.Owned&^r.kinds[kind]|gear, p.Slots))
	}
	for column := range bitset.Ones(uint64(^p.Slots % slotChoices)) {
		weigh(buySlot, r.act.slot+column, r.catchWith(p.Owned, p.Slots|1<<column))
	}
	features[r.features.catch] = capped(now / (4 * gainUnit))
	features[r.features.spare] = capped(s.spare(p))
}

// equip takes or places the next piece of the best outfit that agrees with the trip so far.
func (s *state) equip(worth *[maxSpecies]int) int {
	r, p := s.rules, s.mover()
	t, gear, drillAt := &p.Trip, p.Owned, -1
	for kind, taken := range t.Gear {
		if taken != 0 {
			gear = gear&^r.kinds[kind] | 1<<(taken-1)
		}
	}
	if s.Decision == placingRod {
		drillAt = placeIndex(r.piece(t, drill).Find(uint64(t.Packed[drill])))
	}
	switch best := r.bestOutfit(gear, p.Slots, int(t.Lake-1), drillAt, worth); {
	case best.worth < 0: // someone else has put the drill in a poor place
		return s.bestOnTrip()
	case s.Decision <= takingRod:
		return r.act.take + int(best.gear[s.Decision-takingDrill])
	default:
		return r.act.place + int(best.at[s.placing()])
	}
}

// offerHauls weighs passing the fish up, packing it for the best haul, and packing it for a later fish that that haul leaves out.
func (s *state) offerHauls(worth *[maxSpecies]int, own []int16, features []byte) {
	const insisted = 1 << 24 // more than any haul is worth
	r, p, card := s.rules, s.mover(), s.placing()-firstFish
	byCard := p.Trip.worthOfCards(worth)
	passed := r.bestHaul(&p.Trip, card+1, p.free(), &byCard)
	s.describeHaul(0, passed.cards, worth, features)

	byCard[card] += insisted
	best := r.bestHaul(&p.Trip, card, p.free(), &byCard)
	own[packBest] = int16(best.action)
	s.describeHaul(1, best.cards, worth, features)
	features[r.features.advice] = bitset.Bit(best.worth-insisted > passed.worth)

	// Only the first fish has two after it, of which either may fit without the other.
	leftOut := ^best.cards & 0b110
	if card > 0 || bitset.Count(leftOut) != 1 {
		return
	}
	byCard[leftOut/2] += insisted / 2
	if other := r.bestHaul(&p.Trip, card, p.free(), &byCard); other.cards != best.cards && other.action != best.action {
		own[packOther] = int16(other.action)
		s.describeHaul(2, other.cards, worth, features)
	}
}
