package kalapaniikki

import "longline/env"

// Redraw sends the others who have fished today out again, each to a lake at
// random and packing as the heuristic bot would. One who is fishing starts over.
func (s *state) Redraw(viewer int, c *env.Chance) {
	if !s.fishing() {
		return
	}
	mover, asked := s.Seat, s.Decision
	for seat := range s.Players {
		if seat != viewer {
			s.Players[seat].Trip = trip{}
		}
	}
	for s.Seat = s.Start; s.Seat != mover; s.Seat = s.after(s.Seat) {
		if int(s.Seat) == viewer {
			continue
		}
		r := c.Stream(orderPile)
		s.Decision = choosingLake
		s.fish(s.rules.act.lake+r.IntN(len(s.rules.decks)), c)
		for s.fishing() {
			s.fish(s.bestOnTrip(), c)
		}
	}
	s.Decision = choosingLake
	if int(mover) == viewer {
		s.Decision = asked
	}
}
