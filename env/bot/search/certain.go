package search

import (
	"context"
	"math"
	"slices"

	"longline/env"
	"longline/env/pace"
)

// searchCertain is for a game without secrets or luck. The guide and some variants of it each play on from each action, and the action
// is worth their best. Since each one's own action is tried, no later move can do worse than the best that was found now.
func (b *Searcher) searchCertain(ctx context.Context, turn *pace.Turn, m *env.Match, s env.State, seat int, valueWanted bool, o *outcome) {
	players, actions := []env.Bot{b.guide}, []int{o.usual.action}
	add := func(action int) {
		if !slices.Contains(actions, action) {
			actions = append(actions, action)
		}
	}
	for n := 1; n < int(math.Sqrt(float64(b.sims)/2)) && !b.slow; n++ {
		players = append(players, b.game.Search.Variant(n))
		add(players[n].Act(ctx, s, m.Legal, nil))
	}
	for i := 0; i < len(o.rivals) && len(actions) < b.sims/len(players); i++ {
		add(o.rivals[i].action)
	}
	o.rivals = o.rivals[:0]
	if len(actions) == 1 && !valueWanted {
		return
	}
	best := math.Inf(-1)
	for _, action := range actions {
		value := math.Inf(-1)
		for _, player := range players {
			if turn.Next() != nil {
				return
			}
			value = max(value, b.simulate(ctx, turn, player, m, s, seat, action, 0))
		}
		if action == o.usual.action {
			o.baseline = value
			o.usual.add(0)
		} else {
			o.rivals = append(o.rivals, arm{action: action})
			o.rivals[len(o.rivals)-1].add(value - o.baseline)
		}
		if value > best {
			o.chosen, best = action, value
		}
	}
}
