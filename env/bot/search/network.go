package search

import (
	"cmp"
	"context"
	"slices"

	"longline/env"
	"longline/env/bot/network"
)

// WithNetwork is the search bot with a network for its guide. The network says which
// actions are worth trying, plays on for every seat, and judges where a simulation stops.
func WithNetwork(g *env.Game, p *network.Player) env.BotKind {
	const playoutsPerLongGame = 4 // one starts halfway through a game of half that length
	budget := env.Search{Sims: cmp.Or(g.NetworkSearch.Sims, 150), Horizon: cmp.Or(g.NetworkSearch.Horizon, 24)}
	if !p.HasValue() { // as many moves, in playouts to the end
		budget = env.Search{Sims: max(budget.Sims*budget.Horizon*playoutsPerLongGame/g.Memory.LongGame, 16)}
	}
	return kind(g, budget, func() guide { return learned{g, p} })
}

type learned struct {
	game *env.Game
	*network.Player
}

// Act takes no turn on the processor, since the search holds one.
func (l learned) Act(_ context.Context, s env.State, legal env.Mask, r *env.Rand) int {
	action := 0
	l.EvaluateOne(s, legal, network.Logits, func(e *network.Evaluation) { action = e.Choose(r) })
	return action
}

// Only so many actions are tried, and none that the network finds so much less likely than its own.
const (
	mostRivals = 5
	leastOdds  = 1e-4
)

func (l learned) rivals(s env.State, legal env.Mask, usual int) []int {
	chances := make([]float32, len(l.game.Actions))
	l.chances(s, legal, nil, chances)
	actions := slices.DeleteFunc(slices.Collect(legal.All()), func(action int) bool {
		return action == usual || chances[action] < leastOdds*chances[usual]
	})
	slices.SortStableFunc(actions, func(a, b int) int { return cmp.Compare(chances[b], chances[a]) })
	return actions[:min(len(actions), mostRivals)]
}

func (l learned) chances(s env.State, legal env.Mask, _ []arm, out []float32) {
	l.EvaluateOne(s, legal, network.Logits, func(e *network.Evaluation) { e.Probabilities(out) })
}

func (l learned) lead(g *env.Game, s env.State, seat int) float64 {
	points := plain{}.lead(g, s, seat)
	if !l.HasValue() {
		return points
	}
	return points / float64(l.PointsPerWin)
}

// judge counts as the network's value does: in wins, with so much for each point of lead.
func (l learned) judge(m *env.Match, seat int) (value float64, known bool) {
	if !l.HasValue() {
		return plain{}.judge(m, seat)
	}
	lead := l.lead(l.game, m.State, seat)
	switch {
	case m.Over() && m.State.Outcome().Winners == 0:
		return lead, true
	case m.Over():
		return lead + m.State.Outcome().Winners.Share(seat) - 1/float64(l.game.Players), true
	case m.Seat != seat:
		return 0, false
	}
	var toCome float32
	l.EvaluateOne(m.State, m.Legal, network.LogitsAndValue, func(e *network.Evaluation) { toCome, known = e.Value() })
	return lead + float64(toCome), known
}
