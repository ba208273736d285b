package fleet

import "longline/env"

// funds is the most that the player can pay, the shrimp discount included.
func (r *rules) funds(p *player) int {
	return p.Hand.worth(&r.cash) + int(p.Processed) + int(p.Licenses[shrimp])
}

// charge asks the seat to move for the price, less its discount.
func (s *state) charge(price int, paying decision, c *env.Chance) {
	s.Decision, s.Due = paying, uint8(price)
	s.credit(int(s.mover().Licenses[shrimp]), c)
}

func (s *state) pay(action int, c *env.Chance) {
	if action == actPayCrate {
		s.mover().Processed--
		s.credit(1, c)
		return
	}
	s.spend(action - actPay)
	s.credit(s.boats[action-actPay].Cash, c)
}

// credit lowers the sum due, with no change, and goes on once it is covered.
func (s *state) credit(amount int, c *env.Chance) {
	s.Due = uint8(max(int(s.Due)-amount, 0))
	switch {
	case s.Due > 0:
	case s.Decision == payingLicense:
		s.takeLicense(c)
	default:
		s.offerLaunch(c)
	}
}

// spend moves a card from the hand of the seat to move to the discards.
func (s *state) spend(kind int) {
	p := s.mover()
	p.give(kind, &p.Spent)
	s.Discards++
}

func (p *player) give(kind int, to *cards) {
	p.Hand[kind]--
	p.HandSize--
	to[kind]++
}
