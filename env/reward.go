package env

import (
	"math"

	"longline/env/bitset"
)

// Reward is a way to pay the seats.
type Reward string

// The reward modes.
const (
	// RewardWin pays at the end only, and sums to 0 over two or more seats.
	RewardWin Reward = "win"
	// RewardScore pays the change in a seat's score.
	RewardScore Reward = "score"
	// RewardMargin pays the change in a seat's lead over the best other seat.
	RewardMargin Reward = "margin"
)

// Goal tells a player what to play for.
func (r Reward) Goal() string {
	return map[Reward]string{
		RewardWin:    "Play to win.",
		RewardScore:  "Here you are paid for your own score alone, whoever wins.",
		RewardMargin: "Here you are paid for your lead over the best other player.",
	}[r]
}

// Pay writes to out, one entry per seat, what a move earned that took the scores
// from before to after and left the game at end.
func (g *Game) Pay(out []float32, before, after *Scores, end End, outcome Outcome) {
	for seat := range out {
		switch {
		case end == Forfeit:
			out[seat] = g.forfeitPay(!outcome.Winners.Has(seat))
		case g.Reward == RewardWin && end != Finished:
			out[seat] = 0
		case g.Reward == RewardWin:
			out[seat] = outcome.WinPay(seat, g.Players)
		case g.Utility != nil:
			out[seat] = g.Utility(after[seat]) - g.Utility(before[seat])
		case g.Reward == RewardScore:
			out[seat] = float32(after[seat] - before[seat])
		default:
			out[seat] = float32(after.Lead(seat, g.Players) - before.Lead(seat, g.Players))
		}
	}
}

// AddEarnings adds to out what moves have earned that did not end the game. The pay of a forfeit leaves that out.
func (g *Game) AddEarnings(out []float32, before, after *Scores) {
	var earned [MaxPlayers]float32
	g.Pay(earned[:len(out)], before, after, Running, Outcome{})
	for seat := range out {
		out[seat] += earned[seat]
	}
}

func (g *Game) forfeitPay(offender bool) float32 {
	switch {
	case g.Reward == RewardWin && offender:
		return -1
	case g.Reward == RewardWin:
		return 1 / float32(g.Players-1)
	case offender && g.Utility != nil:
		return g.Utility(int16(-g.MaxScore))
	case offender:
		return -float32(g.MaxScore)
	}
	return 0
}

// WinPay is the seat's reward under [RewardWin].
func (o Outcome) WinPay(seat, players int) float32 {
	winners := bitset.Count(uint8(o.Winners))
	switch {
	case winners == 0:
		return 0
	case players == 1:
		return o.Solo
	case o.Winners.Has(seat):
		return float32(players-winners) / float32(winners*(players-1))
	}
	return -1 / float32(players-1)
}

// Share is the seat's part of the win: 1/k for each of k winners, else 0.
func (s Seats) Share(seat int) float64 {
	if !s.Has(seat) {
		return 0
	}
	return 1 / float64(bitset.Count(uint8(s)))
}

// Lead is the seat's score less the best other seat's. Alone, it is the score.
func (s *Scores) Lead(seat, players int) int {
	if players == 1 {
		return int(s[seat])
	}
	best := math.MinInt
	for other, score := range s[:players] {
		if other != seat {
			best = max(best, int(score))
		}
	}
	return int(s[seat]) - best
}
