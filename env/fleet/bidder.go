package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// The bidder reckons in tenths of a VP.
const (
	point = 10
	// perDollar puts a VP at $1.40, which beat both $1 and $2.50 in the arena.
	perDollar = 7
	// crabIncome is how much a crab bonus grows in a round, with the fleet.
	crabIncome = 6
	// lastRoundZeal multiplies all worth when cash has no other use left.
	lastRoundZeal = 3
	// A purchase that leaves less than launchFunds delays a boat, at idleLoss for each crate missed.
	launchFunds, idleLoss = 4, 5
	// longestView caps the rounds that a license is expected to earn in.
	longestView = 8
)

// bidder is the auction half of the heuristic bot.
type bidder struct {
	scale [licenseKinds]float64
	shade float64
	jump  int
}

func heuristicKind(r *rules) env.BotKind {
	shade := 0.0
	if r.sealed && !r.secondPrice {
		shade = 0.5
	}
	params := []env.Param{
		{Name: "value", Default: 1, Max: 10, Doc: "multiplies what every license is thought worth"},
		{Name: "shade", Default: shade, Max: 1, Doc: "the share of its worth above the minimum bid that is never bid; 0.5 in first-price auctions"},
		{Name: "jump", Default: 1, Min: 1, Max: maxBid, Whole: true, Doc: "dollars to raise by in an English auction"},
	}
	for _, name := range licenseNames {
		params = append(params, env.Param{Name: name, Default: 1, Max: 10, Doc: "multiplies the worth of this license"})
	}
	return env.BotKind{
		Name: "heuristic", Doc: "bids up to what a license will earn, and keeps its boats launched and captained", Params: params,
		New: func(values map[string]float64) env.Bot {
			b := &bidder{shade: values["shade"], jump: int(values["jump"])}
			for kind, name := range licenseNames {
				b.scale[kind] = values["value"] * values[name]
			}
			return env.BotFunc(b.act)
		},
	}
}

func (b *bidder) act(st env.State, legal env.Mask, _ *env.Rand) int {
	switch s := st.(*state); s.Decision {
	case choosing:
		return b.choose(s, legal)
	case opening, bidding:
		return b.bid(s)
	default:
		return s.autopilot(legal)
	}
}

// choose opens the license that is worth most beyond its minimum bid.
func (b *bidder) choose(s *state, legal env.Mask) int {
	best, bestGain := env.Pass, 0.0
	for kind := range bitset.Ones(legal[0] >> actOpen) {
		if gain := b.gain(s, kind); gain > bestGain {
			best, bestGain = actOpen+kind, gain
		}
	}
	return best
}

// gain is what the license is worth to the seat to move, less its minimum bid.
// The conversion rounds the product, so that no processor fuses the two steps and
// every machine plays alike.
func (b *bidder) gain(s *state, kind int) float64 {
	return float64(b.scale[kind]*float64(s.worth(kind))/perDollar) - float64(s.licenses[kind].MinBid)
}

func (b *bidder) bid(s *state) int {
	// Dropping out leaves the rest of the row to buy, so only the lot's edge over
	// the next best license is worth fighting for.
	edge, fallback := b.gain(s, int(s.Lot)), 0.0
	for kind := range bitset.Ones(s.affordableLicenses(s.mover())) {
		if kind != int(s.Lot) || s.Row[kind] > 1 {
			fallback = max(fallback, b.gain(s, kind))
		}
	}
	if s.Decision == bidding && edge < fallback {
		return env.Pass
	}
	lowest := s.lowestBid()
	limit := min(s.licenses[s.Lot].MinBid+int((edge-fallback)*(1-b.shade)), s.funds(s.mover()), maxBid)
	if limit < lowest && s.Decision == bidding {
		return env.Pass
	}
	if rivals := s.Buyers &^ (1 << s.Seat); rivals == 0 {
		limit = lowest
	} else if !s.sealed {
		limit = min(limit, lowest+b.jump-1)
	}
	return actBid - 1 + max(limit, lowest)
}

// income is what each copy of a standard license earns a round, in tenths of a
// VP, by the copies already owned.
var income = [standardKinds][4]int{
	shrimp:     {9, 6, 4, 3},
	cod:        {8, 6, 5, 4},
	lobster:    {10, 4, 0, 0},
	tuna:       {11, 3, 9, 3},
	processing: {9, 9, 8, 6},
}

// worth is what the license would bring the seat to move, in tenths of a VP.
func (s *state) worth(kind int) int {
	p, rounds := s.mover(), s.roundsLeft()
	with := *p
	with.Licenses[kind]++
	worth := point * int(s.score(&with)-p.Score)
	switch {
	case kind < standardKinds:
		worth += rounds * income[kind][min(p.Licenses[kind], 3)]
	case kind != pub:
		worth += rounds * crabIncome
	}
	if rounds == 0 {
		return lastRoundZeal * worth
	}
	if p.licensed() != 0 && s.funds(p)-s.licenses[kind].MinBid < launchFunds {
		worth -= idleLoss * min(rounds, fullLoad)
	}
	return worth
}

// roundsLeft guesses how many rounds will follow this one.
func (s *state) roundsLeft() int {
	if s.LastRound {
		return 0
	}
	fishing := s.players
	for seat := range s.players {
		fishing += bitset.Sum(s.Players[seat].Loads[:fullLoad])
	}
	// About three players in four buy a license each round.
	byLicenses := (s.licenseDeck() - int(s.Turned)) * 4 / (3 * s.players)
	return min(byLicenses, int(s.Supply)/fishing, longestView)
}
