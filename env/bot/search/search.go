// Package search is a Monte Carlo bot for every game.
//
// It searches over information sets: each simulation redraws what the seat cannot
// see, tries one action, and lets a guide play on for every seat. The guide is the game's
// fast bot, or a network. Simulations go to the actions by sequential halving. All actions
// meet the same redrawn worlds and the same luck, so their differences stand out from the noise.
package search

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"longline/env"
	"longline/env/pace"
)

// Name is the search bot's.
const Name = "mcts"

// Kind is the search bot for a game whose first bot does not search.
func Kind(g *env.Game) env.BotKind {
	return kind(g, g.Search, func() guide { return plain{g.FastBot(), g.Search.Rivals} })
}

func kind(g *env.Game, budget env.Search, newGuide func() guide) env.BotKind {
	return env.BotKind{
		Name: Name, Lucky: true, Doc: "simulates each action in worlds that it cannot tell from the real one; net=NAME gives it a network",
		Params: []env.Param{
			{Name: "sims", Doc: "simulations a move", Default: float64(budget.Sims), Min: 1, Max: 1e8, Whole: true},
			{Name: "horizon", Doc: "moves after which a simulation is judged by the lead; 0 plays to the end", Default: float64(budget.Horizon), Max: 1e6, Whole: true},
			{Name: "doubt", Doc: "standard errors by which an action must beat the fast bot's", Default: 0.5, Max: 100},
		},
		New: func(values map[string]float64) env.Bot {
			guide := newGuide()
			_, slow := guide.(learned)
			return &Searcher{g, guide, slow, int(values["sims"]), uint32(values["horizon"]), values["doubt"]}
		},
	}
}

// Searcher is the search bot.
type Searcher struct {
	game  *env.Game
	guide guide
	// slow is set if the guide's moves may be long work by themselves.
	slow    bool
	sims    int
	horizon uint32
	doubt   float64
}

// arm is an action, and how much better than the guide's it has done in so many worlds.
type arm struct {
	action, worlds int
	sum, squares   float64
}

// outcome is what a search has found.
type outcome struct {
	chosen int
	usual  arm
	rivals []arm
	// baseline is the sum of the usual action's values.
	baseline float64
}

// Act is for an [env.Bot].
func (b *Searcher) Act(ctx context.Context, s env.State, legal env.Mask, r *env.Rand) int {
	return b.search(ctx, s, legal, r, false).chosen
}

// search simulates nothing if the guide's action has no rival, unless its value is wanted.
func (b *Searcher) search(ctx context.Context, s env.State, legal env.Mask, r *env.Rand, valueWanted bool) (o outcome) {
	turn := pace.For(ctx)
	defer turn.Leave()
	if b.slow && turn.Next() != nil {
		return outcome{chosen: legal.Nth(0)}
	}
	usual := b.guide.Act(ctx, s, legal, r)
	o.chosen, o.usual.action = usual, usual
	for _, action := range b.guide.rivals(s, legal, usual) {
		o.rivals = append(o.rivals, arm{action: action})
	}
	if len(o.rivals) == 0 && !valueWanted {
		return o
	}
	m := env.NewMatch(b.game)
	seat := s.Legal(m.Legal)
	if b.game.Search.Variant != nil {
		b.searchCertain(ctx, &turn, m, s, seat, valueWanted, &o)
		return o
	}
	world, arms, left := b.game.NewStates(1)[0], o.rivals, b.sims
	if len(arms) == 0 {
		left = (left + 3) / 4 // about what the usual action gets among rivals
	}
	for rounds := max(bits.Len(uint(len(arms))), 1); rounds > 0 && left > len(arms); rounds-- {
		for range max(left/rounds/(len(arms)+1), 1) {
			if turn.Next() != nil {
				return o
			}
			m.Chance = env.Chance{Key: r.Uint64()}
			world.CopyFrom(s)
			world.Redraw(seat, &m.Chance)
			luck := r.Uint64()
			baseline := b.simulate(ctx, &turn, b.guide, m, world, seat, usual, luck)
			for i := range arms {
				arms[i].add(b.simulate(ctx, &turn, b.guide, m, world, seat, arms[i].action, luck) - baseline)
			}
			o.usual.add(0)
			o.baseline += baseline
			left -= len(arms) + 1
		}
		slices.SortStableFunc(arms, func(a, b arm) int { return cmp.Compare(b.sum, a.sum) })
		arms = arms[:(len(arms)+1)/2]
	}
	if len(arms) > 0 && arms[0].worlds > 0 && arms[0].sum > b.doubt*arms[0].noise() {
		o.chosen = arms[0].action
	}
	return o
}

func (a *arm) add(gain float64) {
	a.worlds++
	a.sum += gain
	a.squares += float64(gain * gain) // rounded, so that no processor fuses the sum
}

// noise is the standard error of the arm's sum.
func (a *arm) noise() float64 {
	return math.Sqrt(max(a.squares-a.sum*a.sum/float64(a.worlds), 0))
}

// simulate plays to the horizon, and on until the guide can judge how the seat stands.
func (b *Searcher) simulate(ctx context.Context, turn *pace.Turn, player env.Bot, m *env.Match, world env.State, seat, action int, luck uint64) float64 {
	m.State.CopyFrom(world)
	m.Chance, m.BotKey, m.Moves = env.Chance{Key: luck}, luck, 0
	for ; ; action = m.Ask(ctx, player) {
		m.Step(action)
		if b.slow && turn.Next() != nil {
			return 0
		}
		if m.Over() || b.horizon > 0 && m.Moves >= b.horizon {
			if value, known := b.guide.judge(m, seat); known {
				return value
			}
		}
	}
}
