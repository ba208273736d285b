// Package auction is Fleet's auction with the rest of the game taken away. It is small
// enough to solve, so a learning method can be checked against theory. rules.go has the rules in words.
package auction

import (
	"longline/env"
	"longline/env/prose"
)

const (
	version = 1
	// maxBid also bounds values and signals, and keeps every answer within a byte.
	maxBid  = 250
	maxLots = env.MaxPlayers - 1
	// actBid is "bid 0".
	actBid = 1
)

const (
	valuePile = iota
	tiePile
	worthPile
)

// New builds the game.
func New(c Config) (*env.Game, error) {
	r, err := newRules(c)
	if err != nil {
		return nil, err
	}
	longest := c.Players
	if !r.sealed {
		longest += r.highestBid + 1
	}
	g := &env.Game{
		Spec: env.Spec{
			Game: "auction", Version: version, Players: c.Players, Config: c, Rules: r.explain(), MaxScore: r.maxScore(),
			Actions: append([]string{"pass"}, prose.Named("bid", prose.Numbers(0, r.highestBid)...)...), Layout: r.layOut(),
		},
		Reward: c.Reward,
		Piles: []env.Pile{
			valuePile: {Name: "values", Outcomes: prose.Numbers(r.drawable.least, r.drawable.most)},
			tiePile:   env.SeatPile("ties", c.Players),
		},
		EventKinds:  r.eventKinds(),
		Bots:        []env.BotKind{heuristicKind, truthfulKind},
		NewStates:   env.States(state{rules: r}),
		ForcedSteps: true,
		Search:      env.Search{Sims: 5000},
		Study:       r.study(),
		Types:       r.types(),
		Memory:      env.Memory{LongGame: c.Players + c.Lots*longest},
	}
	if c.Model == mineral {
		g.Piles = append(g.Piles, env.Pile{Name: "worth", Outcomes: prose.Numbers(1, c.Values)})
	}
	if c.Reward == env.RewardScore { // a bidder then gains nothing by a rival's loss
		g.Utility = r.utility
		g.Search.Judge = func(s env.State, seat int) float64 { return float64(r.utility(s.Scores()[seat])) }
	}
	if !r.sealed && c.Reveal != revealBids {
		g.Warnings = []string{"config.reveal has no effect in the format english, whose bids are open"}
	}
	r.game = g
	return g, nil
}
