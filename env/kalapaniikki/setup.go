package kalapaniikki

import "longline/env"

func (s *state) Deal(c *env.Chance) {
	r := s.rules
	s.position = position{Day: 1, QuestDeck: 1<<len(r.needs) - 1, ShopDeck: 1<<len(r.forSale) - 1}
	s.Start = uint8(env.DrawSeat(c, startPile, r.Players))
	s.Seat = s.Start
	s.tell(c, dayBegun, 0, 1)
	for range openQuests {
		s.turnQuest(c)
	}
	for range shopSize {
		s.restock(c)
	}
}

func (s *state) undrafted(kind int) uint32 {
	return s.rules.starters & s.rules.kinds[kind] &^ (s.Players[0].Owned | s.Players[1].Owned | s.Players[2].Owned)
}

// draft hands out the drills in turn, and the rods in the reverse order.
func (s *state) draft(action int, c *env.Chance) {
	s.tell(c, draftedGear, action-s.rules.act.take, 0)
	s.mover().Owned |= 1 << (action - s.rules.act.take)
	switch {
	case s.Decision == draftingDrill && s.after(s.Seat) == s.Start:
		s.Decision = draftingRod
	case s.Decision == draftingDrill:
		s.Seat = s.after(s.Seat)
	case s.Seat == s.Start:
		s.Decision = choosingLake
	default:
		s.Seat = uint8((int(s.Seat) + s.rules.Players - 1) % s.rules.Players)
	}
}
