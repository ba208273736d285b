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
			return &searcher{g, guide, slow, int(values["sims"]), uint32(values["horizon"]), values["doubt"]}
		},
	}
}

// guide plays the simulations, and the search tries to do better than it.
type guide interface {
	env.Bot
	// rivals are the actions to try beside the guide's usual one.
	rivals(s env.State, legal env.Mask, usual int) []int
	// judge says how well the seat stands. It may not know, unless the game is over.
	judge(m *env.Match, seat int) (value float64, known bool)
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
func (plain) judge(m *env.Match, seat int) (value float64, known bool) {
	scores := m.State.Scores()
	value = float64(scores.Lead(seat, m.Game.Players))
	if m.Over() {
		value += float64(winBonus * m.State.Outcome().WinPay(seat, m.Game.Players))
	}
	return value, true
}

type searcher struct {
	game  *env.Game
	guide guide
	// slow is set if the guide's moves may be long work by themselves.
	slow    bool
	sims    int
	horizon uint32
	doubt   float64
}

// arm is an action, and how much better than the guide's it has done.
type arm struct {
	action       int
	sum, squares float64
}

func (b *searcher) Act(ctx context.Context, s env.State, legal env.Mask, r *env.Rand) int {
	turn := pace.For(ctx)
	defer turn.Leave()
	if b.slow && turn.Next() != nil {
		return legal.Nth(0)
	}
	usual := b.guide.Act(ctx, s, legal, r)
	var arms []arm
	for _, action := range b.guide.rivals(s, legal, usual) {
		arms = append(arms, arm{action: action})
	}
	if len(arms) == 0 {
		return usual
	}
	m, world := env.NewMatch(b.game), b.game.NewStates(1)[0]
	seat := s.Legal(m.Legal)
	worlds, left := 0, b.sims
	for rounds := bits.Len(uint(len(arms))); rounds > 0 && left > len(arms); rounds-- {
		for range max(left/rounds/(len(arms)+1), 1) {
			if turn.Next() != nil {
				return usual
			}
			m.Chance = env.Chance{Key: r.Uint64()}
			world.CopyFrom(s)
			world.Redraw(seat, &m.Chance)
			luck := r.Uint64()
			baseline := b.simulate(ctx, &turn, m, world, seat, usual, luck)
			for i := range arms {
				gain := b.simulate(ctx, &turn, m, world, seat, arms[i].action, luck) - baseline
				arms[i].sum += gain
				arms[i].squares += float64(gain * gain) // rounded, so that no processor fuses the sum
			}
			worlds, left = worlds+1, left-len(arms)-1
		}
		slices.SortStableFunc(arms, func(a, b arm) int { return cmp.Compare(b.sum, a.sum) })
		arms = arms[:(len(arms)+1)/2]
	}
	if worlds > 0 && arms[0].sum > b.doubt*arms[0].noise(worlds) {
		return arms[0].action
	}
	return usual
}

// noise is the standard error of the arm's sum over so many worlds.
func (a arm) noise(worlds int) float64 {
	return math.Sqrt(max(a.squares-a.sum*a.sum/float64(worlds), 0))
}

// simulate plays to the horizon, and on until the guide can judge how the seat stands.
func (b *searcher) simulate(ctx context.Context, turn *pace.Turn, m *env.Match, world env.State, seat, action int, luck uint64) float64 {
	m.State.CopyFrom(world)
	m.Chance, m.BotKey, m.Moves = env.Chance{Key: luck}, luck, 0
	for m.Step(action); ; m.Step(m.Ask(ctx, b.guide)) {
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
