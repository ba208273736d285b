package batch

import (
	"context"
	"math"
	"slices"

	"longline/env"
	"longline/env/bot"
	"longline/env/bot/network"
	"longline/env/bot/search"
	"longline/env/pace"
)

// Depth is how much of an [Analysis] is wanted.
type Depth int

// Each has all of the one before.
const (
	OnlyActions Depth = iota
	WithChances
	WithValues
)

// Analysis is what a player makes of each env. A finished env has a sure pass, and a value that is not known is NaN.
type Analysis struct {
	Actions []int16
	Values  []float32
	// These have a row for each env, with an entry for each action. Only a search has the last two.
	Chances, ActionValues []float32
	Visits                []int32
}

// Analyze has the actions of Suggest. What lies beyond the depth is nil.
func (b *Batch) Analyze(ctx context.Context, player bot.Player, depth Depth) (a Analysis, err error) {
	if depth == OnlyActions {
		a.Actions, err = b.Suggest(ctx, player.Bot)
		return a, err
	}
	envs, width, unknown := len(b.all), len(b.Game.Actions), []float32{float32(math.NaN())}
	a.Actions, a.Chances = make([]int16, envs), make([]float32, envs*width)
	for i := range envs {
		a.Chances[i*width+env.Pass] = 1
	}
	searcher, searches := player.Bot.(*search.Searcher)
	if depth == WithValues {
		a.Values = slices.Repeat(unknown, envs)
		if searches {
			a.ActionValues, a.Visits = slices.Repeat(unknown, envs*width), make([]int32, envs*width)
		}
	}
	return a, b.ask(ctx, grainOf(player.Bot), func(matches []*env.Match, envs []int) {
		if player.Network != nil {
			pace.IfLate(ctx, func() { a.ofNetwork(player.Network, matches, envs) })
			return
		}
		for k, m := range matches {
			if searches {
				a.ofSearch(ctx, searcher, m, envs[k])
			} else {
				a.ofBot(ctx, player, m, envs[k])
			}
		}
	})
}

func (a *Analysis) ofNetwork(player *network.Player, matches []*env.Match, envs []int) {
	player.Evaluate(matches, network.Outputs(a.Values != nil), func(k int, e *network.Evaluation) {
		m, i := matches[k], envs[k]
		e.Probabilities(row(a.Chances, i, len(m.Game.Actions)))
		if value, known := e.Value(); known && a.Values != nil {
			a.Values[i] = value
		}
		a.Actions[i] = int16(e.Choose(m.Luck()))
	})
}

func (a *Analysis) ofSearch(ctx context.Context, searcher *search.Searcher, m *env.Match, i int) {
	width := len(m.Game.Actions)
	f := search.Findings{Chances: row(a.Chances, i, width)}
	if a.Values != nil {
		f.Values, f.Visits = row(a.ActionValues, i, width), row(a.Visits, i, width)
	}
	a.Actions[i] = int16(searcher.Analyze(ctx, m.State, m.Legal, m.Luck(), f))
	if a.Values != nil {
		a.Values[i] = f.Values[a.Actions[i]]
	}
}

// ofBot is for random, and for the bots that take no luck.
func (a *Analysis) ofBot(ctx context.Context, player bot.Player, m *env.Match, i int) {
	chances := row(a.Chances, i, len(m.Game.Actions))
	a.Actions[i], chances[env.Pass] = int16(m.Ask(ctx, player.Bot)), 0
	chances[a.Actions[i]] = 1
	if player.Spelled == bot.Random.Name {
		each := 1 / float32(m.Legal.Count())
		for action := range m.Legal.All() {
			chances[action] = each
		}
	}
}
