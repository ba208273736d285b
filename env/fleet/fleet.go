// Package fleet plays Fleet, the auction card game by Ben Pinchback and Matt
// Riddle. rules.go has the rules in words, and each phase has a file here.
package fleet

import (
	"slices"

	"longline/env"
	"longline/env/prose"
)

const version = 2

// Boats and licenses. The first five of each go together.
const (
	shrimp = iota
	cod
	lobster
	tuna
	processing
	crab
	boatKinds
)

const (
	crabCaptains = standardKinds + iota
	crabCrates
	crabVariety
	pub
	licenseKinds

	standardKinds = 5
)

var (
	boatNames    = []string{"shrimp", "cod", "lobster", "tuna", "processing", "crab"}
	licenseNames = []string{"shrimp", "cod", "lobster", "tuna", "processing", "crab-captains", "crab-crates", "crab-variety", "pub"}
)

const (
	cratesPerPlayer = 25
	fullLoad        = 4
	maxBid          = 40
	maxCrabBonus    = 10
	maxCards        = 250
	maxLicenses     = 8 * licenseKinds
)

// The first action of each block.
const (
	actOpen     = 1
	actPay      = actOpen + licenseKinds
	actPayCrate = actPay + boatKinds
	actLaunch   = actPayCrate + 1
	actHire     = actLaunch + boatKinds
	actProcess  = actHire + boatKinds // process 1
	actTrade    = actProcess + fullLoad
	actDiscard  = actTrade + 1
	actBid      = actDiscard + boatKinds // bid 1
)

var actionNames = slices.Concat(
	[]string{"pass"},
	prose.Named("open", licenseNames...),
	prose.Named("pay", boatNames...),
	[]string{"pay crate"},
	prose.Named("launch", boatNames...),
	prose.Named("hire", boatNames...),
	prose.Named("process", prose.Numbers(1, fullLoad)...),
	[]string{"trade"},
	prose.Named("discard", boatNames...),
	prose.Named("bid", prose.Numbers(1, maxBid)...),
)

const (
	startPile = iota
	licensePile
	boatPile
)

// New builds the whole game.
func New(c Config) (*env.Game, error) { return build(c, false) }

func build(c Config, onlyAuctions bool) (*env.Game, error) {
	r, err := newRules(c)
	if err != nil {
		return nil, err
	}
	return &env.Game{
		Spec: env.Spec{
			Game: "fleet", Version: version, Players: c.Players, Config: c, ContentHash: env.HashContent(c.Content),
			Rules: r.explain(c, onlyAuctions), Actions: actionNames, Layout: r.layOut(), MaxScore: r.maxScore(),
		},
		Reward: c.Reward,
		Piles: []env.Pile{
			startPile:   env.SeatPile("start", c.Players),
			licensePile: {Name: "licenses", Outcomes: licenseNames},
			boatPile:    {Name: "boats", Outcomes: boatNames},
		},
		Bots:       []env.BotKind{heuristicKind(r)},
		NewStates:  env.States(state{rules: r}),
		EventKinds: eventKinds,
		Search:     env.Search{Sims: 1400},
		Study:      &study,
		Memory:     env.Memory{LongGame: 150 * c.Players},
		PositionV1: new(positionV1),
	}, nil
}

// NewAuction builds the game in which players make the auction decisions only.
func NewAuction(c Config) (*env.Game, error) {
	g, err := build(c, true)
	if err != nil {
		return nil, err
	}
	g.Game, g.Transcripts.Game = "fleet-auction", g.Game
	g.Autopilot = func(st env.State, legal env.Mask) (int, bool) {
		s := st.(*state)
		if s.Decision <= bidding {
			return 0, false
		}
		return s.autopilot(legal), true
	}
	return g, nil
}
