// Package games is the one table of games. A new game is a new folder and a line here.
package games

import (
	"longline/env"
	"longline/env/auction"
	"longline/env/backpack"
	"longline/env/bot"
	"longline/env/bot/search"
	"longline/env/boxes"
	"longline/env/fleet"
	"longline/env/kalapaniikki"
	"longline/env/prose"
)

// All lists every game.
var All = []Entry{
	entry("fleet", "an auction and engine-building card game for 2 to 4 players", fleet.Defaults, fleet.New),
	entry("fleet-auction", "Fleet's auctions alone: a bot runs every fleet", fleet.Defaults, fleet.NewAuction),
	entry("kalapaniikki", "an ice-fishing game about packing a backpack, for 1 to 3 players", kalapaniikki.Defaults, kalapaniikki.New).
		firstReleasedWith(kalapaniikki.FirstContent),
	entry("backpack", "polyomino packing for one player, with a known optimum", backpack.Defaults, backpack.New),
	entry("boxes", "bin packing, strip packing and container loading, in two or three dimensions", boxes.Defaults, boxes.New),
	entry("auction", "a few lots sold to 2 to 4 bidders, small enough to solve", auction.Defaults, auction.New),
}

// Entry is a game before it is configured.
type Entry struct {
	Name, Summary string
	// Config returns a pointer to a fresh default config. Its struct tags say
	// what each key may be, and whoever fills it in checks them.
	Config func() any
	// Build makes the game from what Config returned.
	Build func(config any) (*env.Game, error)
	// FirstContent is the content of the first release as JSON, if that is no longer the default.
	FirstContent []byte
}

func (e Entry) firstReleasedWith(content []byte) Entry {
	e.FirstContent = content
	return e
}

func entry[C any](name, summary string, defaults func() C, build func(C) (*env.Game, error)) Entry {
	return Entry{
		Name: name, Summary: summary,
		Config: func() any { return new(defaults()) },
		Build: func(config any) (*env.Game, error) {
			g, err := build(*config.(*C))
			if err != nil {
				return nil, env.WithCode(env.InvalidConfig, err)
			}
			g.Bots = append(g.Bots, bot.Random, search.Kind(g))
			g.Extras = append([]string{}, g.Extras...)
			g.State, g.Events = g.DescribeState(), env.DescribeEvents(g.EventKinds)
			return g, nil
		},
	}
}

// Names lists the games' names.
func Names() []string { return prose.Each(All, func(e Entry) string { return e.Name }) }

// Find returns the game of that name.
func Find(name string) (Entry, error) {
	at := prose.Find(Names(), name)
	if at < 0 {
		return Entry{}, env.Errorf(env.UnknownGame, "unknown game %s: the games are %s", prose.Quote(name), prose.List(Names()))
	}
	return All[at], nil
}
