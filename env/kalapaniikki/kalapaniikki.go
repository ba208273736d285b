// Package kalapaniikki plays Kalapaniikki, an ice-fishing game about packing a
// backpack. rules.go has the rules in words. The content is this project's own.
package kalapaniikki

import (
	"reflect"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/prose"
	"longline/env/raw"
)

const version = 2

const (
	side        = 5
	squares     = side * side
	slotChoices = 1 << side
	cardsADay   = 3
	freshDays   = 5
	maxStock    = cardsADay * freshDays
	openQuests  = 4
	shopSize    = 3
	price       = 4
)

// What a state holds.
const (
	maxPlayers = 3
	maxSpecies = 16
	maxLakes   = 8
	maxGear    = 32
	maxQuests  = 64
)

// The kinds of gear, which are also the first two pieces of a day.
const (
	drill = iota
	rod
	firstFish
	piecesADay = firstFish + cardsADay
)

var (
	backpack = polyomino.Grid{Rows: side, Cols: side}
	stencil  = backpack.Stencil()
)

// usable is a backpack's squares. The slots are row 0, and so its lowest bits.
func usable(slots uint8) uint64 { return (1<<squares - slotChoices) | uint64(slots) }

const (
	startPile = iota
	questPile
	shopPile
	fishPile
	orderPile
)

// actions has the first action of each block.
type actions struct{ lake, take, buy, slot, quest, pay, place int }

func (r *rules) nameActions() []string {
	names := []string{"pass"}
	add := func(block []string) int {
		names = append(names, block...)
		return len(names) - len(block)
	}
	r.act = actions{
		lake:  add(prose.Named("lake", r.lakeNames...)),
		take:  add(prose.Named("take", r.gearNames...)),
		buy:   add(prose.Named("buy", r.shopNames()...)),
		slot:  add(prose.Named("slot", prose.Numbers(0, side-1)...)),
		quest: add(prose.Named("quest", r.questNames...)),
		pay:   add(prose.Named("pay", r.fishNames...)),
		place: add(backpack.Actions()),
	}
	return names
}

func (r *rules) shopNames() []string {
	return prose.Each(r.forSale, func(gear uint8) string { return r.gearNames[gear] })
}

func (r *rules) cardNames() []string {
	var names []string
	for _, name := range r.fishNames {
		names = append(names, name, name+"^")
	}
	return names
}

func (r *rules) tableSize() int64 {
	return int64(len(raw.Bytes(r.layouts)) + r.ownFits*int(reflect.TypeFor[fits]().Size()))
}

func (r *rules) maxScore() int {
	best := 0
	for _, quest := range r.Content.Quests {
		best = max(best, quest.VP)
	}
	return r.TargetVP - 1 + best
}

// New builds the game.
func New(c Config) (*env.Game, error) {
	r, err := newRules(c)
	if err != nil {
		return nil, err
	}
	g := &env.Game{
		Spec: env.Spec{
			Game: "kalapaniikki", Version: version, Players: c.Players, Config: c, ContentHash: r.contentHash,
			Rules: r.explain(), Actions: r.nameActions(), Layout: r.layOut(), MaxScore: r.maxScore(),
		},
		Reward: c.Reward,
		Piles: []env.Pile{
			startPile: env.SeatPile("start", c.Players),
			questPile: {Name: "quests", Outcomes: r.questNames},
			shopPile:  {Name: "shop", Outcomes: r.shopNames()},
			fishPile:  {Name: "fish", Outcomes: r.cardNames()},
		},
		EventKinds:    r.eventKinds(),
		Bots:          []env.BotKind{heuristicKind},
		NewStates:     env.States(state{rules: r}),
		Search:        env.Search{Sims: 600, Horizon: 60},
		NetworkSearch: env.Search{Sims: 800, Horizon: 14},
		Study:         &study,
		First:         c.Content.relateToFirst(),
		Memory:        env.Memory{LongGame: 10 * c.Players * min(c.MaxDays, 60), Rules: r.tableSize()},
		PositionV1:    new(positionV1),
	}
	g.Grid, g.Menu = backpack.Spec(r.act.place), r.menu(g.Actions)
	if c.FinishOrder == "random" {
		g.Piles = append(g.Piles, env.SeatPile("order", c.Players))
	}
	return g, nil
}
