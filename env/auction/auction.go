// Package auction is Fleet's auction with the rest of the game taken away. It is small
// enough to solve, so a learning method can be checked against theory. docs/auction.md has the rules.
package auction

import (
	"fmt"

	"longline/env"
	"longline/env/prose"
)

const (
	version   = 1
	maxValues = 100
	maxLots   = env.MaxPlayers - 1
	// actBid is "bid 0".
	actBid = 1
)

const (
	firstPrice  = "first_price"
	secondPrice = "second_price"
	allPay      = "all_pay"
	english     = "english"
)

const (
	valuePile = iota
	tiePile
)

// Config is what a user may choose.
type Config struct {
	Players int        `json:"players" min:"2" max:"4" doc:"bidders"`
	Values  int        `json:"values" min:"2" max:"100" doc:"each value is drawn from 1 to this, which is also the highest bid"`
	Lots    int        `json:"lots" min:"1" max:"3" doc:"sold one after another; fewer than the players"`
	Format  string     `json:"format" enum:"first_price,second_price,all_pay,english" doc:"who pays what, and whether bids are sealed"`
	Reserve int        `json:"reserve" min:"0" max:"100" doc:"the lowest bid; at most values"`
	Overbid bool       `json:"overbid" doc:"false keeps bids below the bidder's value, and forbids a sealed pass by one who can bid"`
	Reward  env.Reward `json:"reward" enum:"win,score,margin" doc:"what a step pays"`
}

// Defaults is one lot at first price, for two.
func Defaults() Config {
	return Config{Players: 2, Values: 10, Lots: 1, Format: firstPrice, Overbid: true, Reward: env.RewardScore}
}

type rules struct {
	Config
	sealed bool
	at     offsets
}

// New builds the game.
func New(c Config) (*env.Game, error) {
	if c.Lots >= c.Players {
		return nil, fmt.Errorf("config.lots is %d, but with %d players it must be 1 to %d", c.Lots, c.Players, c.Players-1)
	}
	if c.Reserve > c.Values {
		return nil, fmt.Errorf("config.reserve is %d, but must be 0 to %d, the highest value", c.Reserve, c.Values)
	}
	r := &rules{Config: c, sealed: c.Format != english}
	longest := c.Players
	if !r.sealed {
		longest += c.Values + 1
	}
	return &env.Game{
		Spec: env.Spec{
			Game: "auction", Version: version, Players: c.Players, Config: c, MaxScore: c.Values * c.Lots,
			Actions: append([]string{"pass"}, prose.Named("bid", prose.Numbers(0, c.Values)...)...), Layout: r.layOut(),
		},
		Reward:      c.Reward,
		Piles:       []env.Pile{valuePile: {Name: "values", Outcomes: prose.Numbers(1, c.Values)}, tiePile: env.SeatPile("ties", c.Players)},
		EventKinds:  eventKinds,
		Bots:        []env.BotKind{heuristicKind, truthfulKind},
		NewStates:   env.States(state{rules: r}),
		ForcedSteps: true,
		Search:      env.Search{Sims: 5000},
		Study:       &study,
		Memory:      env.Memory{LongGame: c.Players + c.Lots*longest},
	}, nil
}
