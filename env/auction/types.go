package auction

import (
	"longline/env"
	"longline/env/bitset"
)

// types has the values as the seats' types.
func (r *rules) types() *env.Types {
	types := &env.Types{
		Count:  r.drawable.most + 1,
		Set:    func(s env.State, seat, to int) { s.(*state).Worth[seat] = uint8(to) },
		Expect: expect,
	}
	for seat, values := range r.ranges[:r.Players] {
		weight := 1 / float64(values.size())
		if r.Model == mineral {
			weight = 1 // a signal's chance depends on the worth
		}
		for value := values.least; value <= values.most; value++ {
			types.Prior[seat] = append(types.Prior[seat], env.TypeWeight{Type: value, Weight: weight})
		}
	}
	return types
}

// expectation sums up what a game that is over pays one seat, over all the values that the seats may have.
type expectation struct {
	*rules
	seat  int
	mixes *[env.MaxPlayers]env.Mix
	pay   []float64
	// A seat's score is its worth if it has won, less what it has paid.
	worth, won, paid env.Scores
	work             int
}

func expect(over env.State, seat int, weight float64, mixes *[env.MaxPlayers]env.Mix, pay []float64) (work int) {
	s := over.(*state)
	e := expectation{rules: s.rules, seat: seat, mixes: mixes, pay: pay}
	for other := range s.Players {
		e.won[other] = int16(bitset.Bit(s.hasWon(other, s.Lots)))
		for lot := range s.Lots {
			e.paid[other] += int16(s.paid(&s.Sales[lot], other))
		}
	}
	switch s.Model {
	case wallet:
		e.overSums(weight)
	case mineral:
		e.overWorths(weight)
	default:
		e.overValues(0, weight)
	}
	return e.work
}

func (e *expectation) reward() float64 {
	if e.Reward == env.RewardScore {
		e.work += 2
		return float64(e.utility(e.won[e.seat]*e.worth[e.seat] - e.paid[e.seat]))
	}
	var scores env.Scores
	for seat := range scores {
		scores[seat] = e.won[seat]*e.worth[seat] - e.paid[seat]
	}
	var rewards [env.MaxPlayers]float32
	e.game.Pay(rewards[:e.Players], &env.Scores{}, &scores, env.Finished, e.outcomeOf(scores))
	e.work += 50
	return float64(rewards[e.seat])
}

// rewardAt is the reward if a lot has the same worth to all.
func (e *expectation) rewardAt(worth int) float64 {
	w := int16(worth)
	e.worth = env.Scores{w, w, w, w}
	return e.reward()
}

// overValues goes through the private values of the seats from this one on, as far as they touch the reward.
func (e *expectation) overValues(other int, weight float64) {
	switch {
	case other == e.Players:
		for value := e.ranges[e.seat].least; value <= e.ranges[e.seat].most; value++ {
			e.worth[e.seat] = int16(value)
			e.pay[value] += weight * e.reward()
		}
	case other == e.seat:
		e.overValues(other+1, weight)
	case e.won[other] == 0 || e.Reward == env.RewardScore:
		e.work += len(e.mixes[other])
		e.overValues(other+1, weight*e.mixes[other].Total())
	default:
		for _, value := range e.mixes[other] {
			e.worth[other] = int16(value.Type)
			e.overValues(other+1, weight*value.Weight)
		}
	}
}

// overSums first finds the chance of each sum of the other seats' signals.
func (e *expectation) overSums(weight float64) {
	var chances, rewards [maxBid + 1]float64
	sums, own := span{}, e.ranges[e.seat]
	chances[0] = weight
	for other, mix := range e.mixes[:e.Players] {
		if other == e.seat {
			continue
		}
		for sum := sums.most; sum >= sums.least; sum-- { // downward, so that each is read before it is added to
			chance := chances[sum]
			chances[sum] = 0
			for _, signal := range mix {
				chances[sum+signal.Type] += chance * signal.Weight
			}
		}
		e.work += sums.size() * len(mix)
		sums = span{sums.least + mix[0].Type, sums.most + mix[len(mix)-1].Type}
	}
	for worth := sums.least + own.least; worth <= sums.most+own.most; worth++ {
		rewards[worth] = e.rewardAt(worth)
	}
	for signal := own.least; signal <= own.most; signal++ {
		pay := 0.0
		for sum := sums.least; sum <= sums.most; sum++ {
			pay += chances[sum] * rewards[signal+sum]
		}
		e.pay[signal] += pay
	}
	e.work += own.size() * sums.size()
}

// overWorths goes through the hidden worths from the top. Given one, the signals are independent, and none is above twice that.
func (e *expectation) overWorths(weight float64) {
	mixes, pay := *e.mixes, 0.0
	var totals [env.MaxPlayers]float64
	for seat, mix := range mixes[:e.Players] {
		totals[seat] = mix.Total()
	}
	for worth := e.Values; worth >= 1; worth-- {
		each := 1 / float64(2*worth)
		chance := weight / float64(e.Values) * each
		for other := range e.Players {
			if other == e.seat {
				continue
			}
			mix := mixes[other]
			for ; len(mix) > 0 && mix[len(mix)-1].Type > 2*worth; mix = mix[:len(mix)-1] {
				totals[other] -= mix[len(mix)-1].Weight
			}
			mixes[other], chance = mix, chance*totals[other]*each
		}
		pay += chance * e.rewardAt(worth)
		e.pay[2*worth-1] += pay
		e.pay[2*worth] += pay
	}
	e.work += 4 * e.Values * e.Players
}
