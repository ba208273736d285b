package fleet

import "longline/env"

// funds is the most that the player can pay, the shrimp discount included.
func (r *rules) funds(p *player) int {
	return p.Hand.pile().worth(&r.cash) + int(p.Processed) + int(p.Licenses[shrimp])
}

// charge asks the seat to move for the price, less its discount.
func (s *state) charge(price int, paying decision, c *env.Chance) {
	discount, t := int(s.mover().Licenses[shrimp]), s.trail()
	t.Payment = bill{Dollars: int16(max(price-discount, 0))}
	t.Bill.Payments++
	t.Bill.Dollars += t.Payment.Dollars
	s.Decision, s.Due = paying, uint8(price)
	s.credit(discount, c)
}

func (s *state) pay(action int, c *env.Chance) {
	if action == actPayCrate {
		s.tell(c, paidCrate, 0, 0)
		s.mover().Processed--
		s.trail().Bill.Dollars--
		s.trail().Payment.Dollars--
		s.credit(1, c)
		return
	}
	kind := action - actPay
	s.tell(c, paidCard, kind, max(s.boats[kind].Cash-int(s.Due), 0))
	s.spend(kind)
	s.trail().Bill.Cards++
	s.trail().Payment.Cards++
	s.credit(s.boats[kind].Cash, c)
}

// credit lowers the sum due, with no change, and goes on once it is covered.
func (s *state) credit(amount int, c *env.Chance) {
	if amount < int(s.Due) {
		s.Due -= uint8(amount)
		return
	}
	s.Due = 0
	if s.Decision == payingLicense {
		s.takeLicense(c)
	} else {
		s.offerLaunch(c)
	}
}

// spend moves a card from the hand of the seat to move to the discards.
func (s *state) spend(kind int) {
	s.give(kind, &s.mover().Spent)
	s.Discards++
}

func (s *state) give(kind int, to *cards) {
	p, t := s.mover(), s.trail()
	p.Hand.remove(oneOf(kind))
	p.HandSize--
	to[kind]++
	t.Kept = uint8(min(int(t.Kept), int(p.HandSize))) // of bytes, min would branch
}
