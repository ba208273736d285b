package search

import (
	"slices"

	"longline/env"
)

// guide plays the simulations, and the search tries to do better than it.
type guide interface {
	env.Bot
	// rivals are the actions to try beside the guide's usual one.
	rivals(s env.State, legal env.Mask, usual int) []int
	// judge says how well the seat stands. It may not know, unless the game is over.
	judge(m *env.Match, seat int) (value float64, known bool)
	// lead is the part of that which the seat has gained already.
	lead(g *env.Game, s env.State, seat int) float64
	// chances writes how likely the guide finds each action, given those that the search has tried.
	chances(s env.State, legal env.Mask, tried []arm, out []float32)
}

// plain is a bot that can only play.
type plain struct {
	env.Bot
	shortlist func(env.State, env.Mask) []int
}

func (p plain) rivals(s env.State, legal env.Mask, usual int) []int {
	actions := slices.Collect(legal.All())
	if p.shortlist != nil {
		actions = p.shortlist(s, legal)
	}
	return slices.DeleteFunc(actions, func(action int) bool { return action == usual })
}

// winBonus is the points that a win is worth beyond its lead, so that tie-breaks count.
const winBonus = 2

// judge gives the seat's lead in points, with a bonus for a win.
func (p plain) judge(m *env.Match, seat int) (value float64, known bool) {
	value = p.lead(m.Game, m.State, seat)
	if m.Over() && m.Game.Search.Judge == nil {
		value += float64(winBonus * m.State.Outcome().WinPay(seat, m.Game.Players))
	}
	return value, true
}

func (plain) lead(g *env.Game, s env.State, seat int) float64 {
	if g.Search.Judge != nil {
		return g.Search.Judge(s, seat)
	}
	scores := s.Scores()
	return float64(scores.Lead(seat, g.Players))
}

func (plain) chances(_ env.State, _ env.Mask, tried []arm, out []float32) {
	clear(out)
	for _, a := range tried {
		out[a.action] = 1 / float32(len(tried))
	}
}
