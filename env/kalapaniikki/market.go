package kalapaniikki

import (
	"encoding/binary"

	"longline/env"
	"longline/env/bitset"
)

func (s *state) openMarket(c *env.Chance) {
	r, seat := s.rules, s.Start
	waiting := [maxPlayers]uint8{1, 1, 1}
	for i := range r.Players {
		s.Order[i], seat = seat, s.after(seat)
		switch r.FinishOrder {
		case "lightest":
			for j := i; j > 0 && s.Players[s.Order[j]].Trip.catch() < s.Players[s.Order[j-1]].Trip.catch(); j-- {
				s.Order[j], s.Order[j-1] = s.Order[j-1], s.Order[j]
			}
		case "random":
			s.Order[i] = uint8(env.Draw(c, orderPile, waiting[:r.Players]))
			waiting[s.Order[i]] = 0
		}
	}
	s.Decision, s.Seat = marketing, s.Order[0]
}

func (s *state) offerMarket(p *player, m env.Mask) {
	r := s.rules
	m.Add(env.Pass)
	m.AddBits(r.act.quest, s.fulfillable(p))
	if p.Stock.total() >= price {
		m.AddBits(r.act.buy, uint64(s.Shop))
		m.AddBits(r.act.slot, uint64(^p.Slots%slotChoices))
	}
}

func (s *state) fulfillable(p *player) uint64 {
	var set uint64
	for quest := range bitset.Ones(s.Open) {
		set |= uint64(bitset.Bit(p.Stock.covers(&s.rules.needs[quest]))) << quest
	}
	return set
}

func (s *state) trade(action int, c *env.Chance) {
	switch r := s.rules; {
	case action >= r.act.quest:
		s.fulfil(action-r.act.quest, c)
	case action != env.Pass:
		s.Decision, s.Due, s.Buying = paying, price, uint8(action-r.act.buy)
		if action < r.act.slot {
			s.tell(c, boughtGear, int(r.forSale[s.Buying]), 0)
		} else {
			s.tell(c, boughtSlot, action-r.act.slot, 0)
		}
	default:
		s.leaveMarket(c)
	}
}

func (s *state) leaveMarket(c *env.Chance) {
	s.tell(c, leftMarket, 0, 0)
	if int(s.Turn)+1 == s.rules.Players {
		s.night(c)
		return
	}
	s.Turn++
	s.Seat = s.Order[s.Turn]
}

func (s *state) fulfil(quest int, c *env.Chance) {
	r, p := s.rules, s.mover()
	s.Demand.remove(&r.needs[quest])
	for species, n := range r.needs[quest] {
		for range n {
			s.spend(species)
		}
	}
	s.Open &^= 1 << quest
	s.tell(c, handedIn, quest, r.Content.Quests[quest].VP)
	p.VP += uint8(r.Content.Quests[quest].VP)
	if int(p.VP) >= r.TargetVP {
		s.Decision = over
		return
	}
	s.turnQuest(c)
}

func (s *state) turnQuest(c *env.Chance) {
	if s.QuestDeck == 0 {
		return
	}
	quest := drawFrom(s.QuestDeck, questPile, c)
	s.QuestDeck &^= 1 << quest
	s.Open |= 1 << quest
	c.Tell(questOpened, env.Nobody, quest, 0)
	for species, n := range s.rules.needs[quest] {
		s.Demand[species] += n
	}
}

func (s *state) restock(c *env.Chance) {
	if s.ShopDeck != 0 {
		item := drawFrom(uint64(s.ShopDeck), shopPile, c)
		s.ShopDeck &^= 1 << item
		s.Shop |= 1 << item
		c.Tell(stocked, env.Nobody, int(s.rules.forSale[item]), 0)
	}
}

func (s *state) pay(action int, c *env.Chance) {
	r, p := s.rules, s.mover()
	s.tell(c, paid, action-r.act.pay, 0)
	s.spend(action - r.act.pay)
	s.Due--
	if s.Due > 0 {
		return
	}
	if column := int(s.Buying) - len(r.forSale); column >= 0 {
		p.Slots |= 1 << column
	} else {
		p.Owned |= 1 << r.forSale[s.Buying]
		s.Shop &^= 1 << s.Buying
		s.restock(c)
	}
	s.Decision, s.Buying = marketing, 0
}

// spend gives up the oldest fish of the species.
func (s *state) spend(species int) {
	p := s.mover()
	s.rules.row(p, s.rules.oldest(p, species))[species]--
	p.Stock[species]--
}

// row is one freshness slot of the player's state board, counted from 0.
func (r *rules) row(p *player, age int) []uint8 {
	n := len(r.fishNames)
	return p.Board[age*n : (age+1)*n]
}

func (r *rules) oldest(p *player, species int) int {
	age := freshDays - 1
	for age > 0 && r.row(p, age)[species] == 0 {
		age--
	}
	return age
}

func (s *state) night(c *env.Chance) {
	r := s.rules
	for seat := range r.Players {
		p := &s.Players[seat]
		stale := (*stock)(p.Board[(freshDays-1)*len(r.fishNames):]) // what follows the last row is 0
		p.Stock.remove(stale)
		if c.Log != nil {
			for species := range bitset.Ones(stale.species()) {
				c.Tell(spoiled, seat, species, int(stale[species]))
			}
		}
		copy(p.Board[len(r.fishNames):freshDays*len(r.fishNames)], p.Board[:])
		clear(r.row(p, 0))
		p.Trip = trip{}
	}
	s.Order, s.Turn = [maxPlayers]uint8{}, 0
	if int(s.Day) == r.MaxDays {
		s.Decision = over
		return
	}
	s.Day++
	s.Start = s.after(s.Start)
	s.Decision, s.Seat = choosingLake, s.Start
	s.tell(c, dayBegun, 0, int(s.Day))
}

// halves lets eight counts at a time be added or compared as one word.
func (s *stock) halves() (low, high uint64) {
	return binary.LittleEndian.Uint64(s[:8]), binary.LittleEndian.Uint64(s[8:])
}

// species has a bit for each that is there.
func (s *stock) species() uint64 {
	low, high := s.halves()
	return bitset.Nonzero(low) | bitset.Nonzero(high)<<8
}

// remove takes away fish that are there.
func (s *stock) remove(fish *stock) {
	low, high := s.halves()
	lessLow, lessHigh := fish.halves()
	binary.LittleEndian.PutUint64(s[:8], low-lessLow)
	binary.LittleEndian.PutUint64(s[8:], high-lessHigh)
}

func (s *stock) total() int {
	low, high := s.halves()
	return bitset.SumBytes(low + high)
}

// covers reports whether no count is below the one needed. Counts are below 128, so
// each byte's top bit is free to catch the borrow.
func (s *stock) covers(needs *stock) bool {
	const tops = 0x8080808080808080
	low, high := s.halves()
	needLow, needHigh := needs.halves()
	return (low+tops-needLow)&(high+tops-needHigh)&tops == tops
}

// shortfall has a count for each species, as a stock does, but stays in registers.
type shortfall struct{ low, high uint64 }

// lacks is how far each count is below the one needed. As in covers, a byte's top bit catches the borrow.
func (s *stock) lacks(needs *stock) shortfall {
	const tops = 0x8080808080808080
	low, high := s.halves()
	needLow, needHigh := needs.halves()
	low, high = needLow+tops-low, needHigh+tops-high
	return shortfall{low & (low & tops >> 7 * 0x7f), high & (high & tops >> 7 * 0x7f)}
}

func (s shortfall) total() int { return bitset.SumBytes(s.low + s.high) }

// present is the set of the species that are lacking.
func (s shortfall) present() uint64 { return bitset.Nonzero(s.low) | bitset.Nonzero(s.high)<<8 }

func (s shortfall) of(species int) byte {
	if species >= 8 {
		s.low = s.high
	}
	return byte(s.low >> (species % 8 * 8))
}
