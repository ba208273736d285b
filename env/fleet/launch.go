package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// licensed has a bit for each kind of boat that the player's licenses allow.
func (p *player) licensed() uint64 {
	const standard, crabs = 1<<standardKinds - 1, 1<<crabCaptains | 1<<crabCrates | 1<<crabVariety
	owned := licenseSet(&p.Licenses)
	return owned&standard | uint64(bitset.Bit(owned&crabs != 0))<<crab
}

// launchable has a bit for each boat in hand that the player may and can launch.
func (r *rules) launchable(p *player) uint64 {
	return p.Hand.kinds() & p.licensed() & uint64(r.canLaunch[min(r.funds(p), 2*maxBid)])
}

// allowance is how often a player may launch, given cod, or hire, given lobster.
func (p *player) allowance(license int) uint8 { return 1 + bitset.Bit(p.Licenses[license] > 0) }

func (s *state) offerLaunch(c *env.Chance) {
	s.Decision = launching
	if p := s.mover(); s.Done >= p.allowance(cod) || s.launchable(p) == 0 {
		s.endLaunching(c)
	}
}

func (s *state) launch(action int, c *env.Chance) {
	if action == env.Pass {
		s.endLaunching(c)
		return
	}
	p, kind := s.mover(), action-actLaunch
	s.tell(c, launched, kind, s.boats[kind].Cost)
	s.give(kind, &p.Boats)
	p.Idle++
	p.Score += int16(s.boats[kind].VP)
	s.Done++
	s.charge(s.boats[kind].Cost, payingLaunch, c)
}

func (s *state) endLaunching(c *env.Chance) {
	if p := s.mover(); s.Done > 0 {
		s.draw(p, int(p.Licenses[cod]), c)
	}
	s.Done = 0
	s.offerHire(c)
}

func (s *state) offerHire(c *env.Chance) {
	s.Decision = hiring
	if p := s.mover(); p.Idle == 0 || s.Done >= p.allowance(lobster) {
		s.endHiring(c)
	}
}

func (s *state) hire(action int, c *env.Chance) {
	if action == env.Pass {
		s.endHiring(c)
		return
	}
	p := s.mover()
	s.tell(c, hired, action-actHire, 0)
	s.give(action-actHire, &p.Captains)
	p.Idle--
	p.Loads[0]++
	s.rescore(p, 0)
	s.Done++
	s.offerHire(c)
}

func (s *state) endHiring(c *env.Chance) {
	if p := s.mover(); p.Licenses[lobster] > 0 {
		s.draw(p, p.lobsterCards(), c)
	}
	s.Done = 0
	if s.passTurn() {
		s.offerLaunch(c)
	} else {
		s.fish(c)
	}
}

// lobsterCards is the draw of a player who owns a lobster license.
func (p *player) lobsterCards() int {
	boats := p.captained()
	if p.Licenses[lobster] == 1 {
		return int(bitset.Bit(boats >= 1) + bitset.Bit(boats >= 4))
	}
	return int(bitset.Bit(boats >= 1) + bitset.Bit(boats >= 3) + bitset.Bit(boats >= 7))
}
