package fleet

import (
	"math"

	"longline/env"
	"longline/env/bitset"
)

// The autopilot takes every decision outside the auction, for the heuristic bot and
// for all seats of fleet-auction. That makes its moves part of that game's rules,
// so nothing here, nor roundsLeft, may change. It reckons in tenths of a dollar.
const (
	dollar = 10
	// The cards in hand that can be launched share a premium, which grows with their VP.
	boatPremium, premiumPerVP = 24, 2
	// A dollar paid counts a little more than one kept, so that fewer cards pay.
	dollarPaid = 11
	// What paying with a crate loses: a spare one goes first, and the last is kept for the trade.
	spareCrateLoss, lastCrateLoss = -5, 9
	// What a launch gains for each VP, and loses for each dollar due and each dollar on the card.
	launchVP, launchDue, launchCash = 10, 7, 5
)

func (s *state) autopilot(legal env.Mask) int {
	p := s.mover()
	switch s.Decision {
	case payingLicense, payingLaunch:
		return s.bestPayment(p)
	case launching:
		return s.bestLaunch(p, legal[0]>>actLaunch)
	case hiring:
		return s.spareCard(p, legal, actHire)
	case discarding:
		return s.spareCard(p, legal, actDiscard)
	case processingCrates:
		return s.bestProcess(p)
	default:
		if s.LastRound {
			return env.Pass
		}
		return actTrade
	}
}

// keep is what a card in hand is worth: its cash, and more if it is the next boat.
func (s *state) keep(p *player, kind int) int {
	worth := dollar * s.boats[kind].Cash
	allowed := p.licensed()
	if s.Decision == payingLicense && s.Lot != pub {
		allowed |= 1 << min(s.Lot, crab)
	}
	if allowed>>kind&1 == 0 {
		return worth
	}
	boats := 0
	for other := range bitset.Ones(allowed) {
		boats += int(p.Hand[other])
	}
	return worth + (boatPremium+premiumPerVP*s.boats[kind].VP)/boats
}

// spareCard takes the action of the block that gives up the card worth least.
func (s *state) spareCard(p *player, legal env.Mask, block int) int {
	best, least := env.Pass, math.MaxInt
	for kind := range bitset.Ones(legal[0] >> block) {
		if worth := s.keep(p, kind); worth < least {
			best, least = block+kind, worth
		}
	}
	return best
}

// bestPayment gives up what loses least beyond the sum that it covers. Any card
// can be a captain, so of two equal ways to pay, fewer cards is better.
func (s *state) bestPayment(p *player) int {
	best, least := actPayCrate, math.MaxInt
	switch {
	case p.Processed > 1 || p.Processed == 1 && s.LastRound:
		least = spareCrateLoss
	case p.Processed == 1:
		least = lastCrateLoss
	}
	for kind := range bitset.Ones(p.Hand.kinds()) {
		covered := min(s.boats[kind].Cash, int(s.Due))
		if loss := s.keep(p, kind) - dollarPaid*covered; loss < least {
			best, least = actPay+kind, loss
		}
	}
	return best
}

// bestLaunch launches the best boat for its price, unless boats already wait for
// a captain and the launch would leave no card to be one.
func (s *state) bestLaunch(p *player, launchable uint64) int {
	best, most := env.Pass, math.MinInt
	for kind := range bitset.Ones(launchable) {
		boat := s.boats[kind]
		due := max(boat.Cost-int(p.Licenses[shrimp])-int(p.Processed), 0)
		left := int(p.HandSize) + int(p.Licenses[cod]) - 1 - (due+1)/2
		if p.Idle > 0 && left < 1 && !s.LastRound {
			continue
		}
		if gain := launchVP*boat.VP - launchDue*due - launchCash*boat.Cash; gain > most {
			best, most = actLaunch+kind, gain
		}
	}
	return best
}

// bestProcess empties full boats, which would else catch nothing, and takes one
// crate for the trade.
func (s *state) bestProcess(p *player) int {
	if s.roundsLeft() == 0 {
		return env.Pass
	}
	for load := fullLoad; load >= 1; load-- {
		if s.Fresh[load-1] > 0 && (load == fullLoad || p.Processed == 0) {
			return actProcess + load - 1
		}
	}
	return env.Pass
}
