package fleet

import "longline/env"

// fish gives a crate to every captained boat with room.
func (s *state) fish(c *env.Chance) {
	landed := 0
	for seat := range s.players {
		p := &s.Players[seat]
		l := &p.Loads
		catch := int(l[0] + l[1] + l[2] + l[3])
		l[0], l[1], l[2], l[3], l[4] = 0, l[0], l[1], l[2], l[3]+l[4]
		s.rescore(p, catch)
		landed += catch
		if c.Log != nil && catch > 0 {
			c.Tell(caught, seat, 0, catch)
		}
	}
	s.Supply = uint8(max(int(s.Supply)-landed, 0))
	if s.Supply == 0 {
		s.Decision = over
		return
	}
	s.offerProcessing(c)
}

// offerProcessing finds the next owner of a processing license, from the seat to move on.
func (s *state) offerProcessing(c *env.Chance) {
	for s.mover().Licenses[processing] == 0 {
		if !s.passTurn() {
			s.drawPhase(c)
			return
		}
	}
	s.Decision, s.Fresh = processingCrates, [fullLoad]uint8(s.mover().Loads[1:])
}

func (s *state) process(action int, c *env.Chance) {
	p := s.mover()
	if action != env.Pass {
		load := action - actProcess + 1
		s.tell(c, processed, 0, load)
		s.Fresh[load-1]--
		p.Loads[load]--
		p.Loads[load-1]++
		p.Processed++
		s.rescore(p, -1)
		return
	}
	s.Decision, s.Fresh = trading, [fullLoad]uint8{}
	if p.Processed == 0 {
		s.trade(env.Pass, c)
	}
}

func (s *state) trade(action int, c *env.Chance) {
	if p := s.mover(); action == actTrade {
		s.tell(c, traded, 0, 0)
		p.Processed--
		s.draw(p, int(p.Licenses[processing]), c)
	}
	if s.passTurn() {
		s.offerProcessing(c)
	} else {
		s.drawPhase(c)
	}
}
