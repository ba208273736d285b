// Package backpack is the packing problem by itself: one player, one instance an
// episode, and a known optimum. rules.go has the rules in words.
package backpack

import (
	"context"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/supply"
)

const (
	version      = 1
	mostRequired = 2
)

// Config is what a user may choose.
type Config struct {
	Source    string               `json:"source" enum:"day,planted,random" doc:"a Kalapaniikki day, a board cut into pieces, or pieces that overfill it"`
	Width     int                  `json:"width" min:"1" max:"256" doc:"of the board, for planted and random"`
	Height    int                  `json:"height" min:"1" max:"256" doc:"likewise"`
	Lookahead any                  `json:"lookahead" doc:"how many coming pieces are in view: all, or a number; 0 is online packing"`
	Order     string               `json:"order,omitempty" enum:"given,free" doc:"the pieces come as they were dealt, or the player picks among those in view"`
	Split     string               `json:"split" enum:"all,train,test" doc:"train and test share no instance, even turned or mirrored"`
	Instances []polyomino.Instance `json:"instances" single:"true" wrapped:"instances" doc:"your own instances, in place of a source"`
}

// Defaults is a day of Kalapaniikki with all five pieces in view.
func Defaults() Config {
	return Config{Source: "day", Width: 5, Height: 5, Lookahead: "all", Order: "given", Split: "all"}
}

// rules is a config in the form that play needs.
type rules struct {
	// page is the grid of the actions: the largest board as drawn.
	page   polyomino.Grid
	boards []board
	// deal makes an instance, and redeal the part of one that is out of view.
	deal, redeal func(r *env.Rand, s *state)
	// instances lists those of the config's own that are in the split, and beginInstance starts one.
	instances     []int
	beginInstance func(s env.State, i int)
	bounds
	// ahead pieces are in view after the one to place. Observations have slots for pieces.
	ahead, slots int
	freeOrder    bool
	split        string
	at           offsets
}

// bounds hold over all of a config's instances.
type bounds struct {
	// words is the length of a set of squares.
	words, mostPieces, mostValue, maxScore int
	// These are set if any entry is so, even one of no copies.
	highValues, highSizes, oneSided bool
	// large is set if a board, a piece or the number of pieces is past the small limits. It has other observations and a shorter search.
	large bool
}

// board is where an instance is played, and the kinds of piece made for its grid.
type board struct {
	polyomino.Drawing
	*catalog
	squares     polyomino.Set
	stencil     polyomino.Stencil
	fingerprint uint64
}

// New builds the game.
func New(c Config) (*env.Game, error) {
	r := &rules{split: c.Split, freeOrder: c.Order == "free"}
	if err := r.openSource(&c); err != nil {
		return nil, err
	}
	if err := r.setLookahead(&c); err != nil {
		return nil, err
	}
	newStates, positionSize := r.states()
	g := &env.Game{
		Spec: env.Spec{
			Game: "backpack", Version: version, Players: 1, Config: c, Rules: r.explain(), Actions: r.actions(),
			Layout: r.layOut(), MaxScore: max(r.maxScore, 1), Extras: []string{"optimum"}, Instances: r.instances, Grid: r.page.Spec(1),
		},
		Reward:        env.RewardScore,
		Bots:          []env.BotKind{heuristicKind, bottomLeftKind, bestFitKind, contactKind, optimalKind},
		NewStates:     newStates,
		ForcedSteps:   true,
		EventKinds:    r.eventKinds(),
		Search:        env.Search{Sims: 3000},
		Study:         &study,
		Extra:         extra,
		BeginInstance: r.beginInstance,
		NoWinners:     true,
		Warnings:      c.unused(),
		Transcripts:   env.Transcripts{Config: func(s env.State) any { return s.(*state).config() }},
		Memory: env.Memory{
			Position:         positionSize,
			LongGame:         max(smallPieces, r.mostPieces),
			Rules:            r.size(),
			TranscriptConfig: int64(512 + (256+64*r.words)*r.mostPieces + 2*r.page.Rows*(16+r.page.Cols)),
		},
		PositionV1: new(positionV1),
	}
	if supply.Numbered(len(c.Instances)) {
		g.Extras = append(g.Extras, env.InstanceExtra)
	}
	if r.large {
		g.Search = r.largeSearch()
	}
	return g, nil
}

func (r *rules) actions() []string {
	names := append([]string{"pass"}, r.page.Actions()...)
	if r.freeOrder {
		names = append(names, supply.Picks(r.slots)...)
	}
	return names
}

// unused names the keys that were changed, but that the source of instances does not read.
func (c *Config) unused() []string {
	usual := Defaults()
	resized := c.Width != usual.Width || c.Height != usual.Height
	switch {
	case c.Instances != nil && (resized || c.Source != usual.Source):
		return []string{"config.source, width and height have no effect beside instances"}
	case c.Source == "day" && resized:
		return []string{`config.width and height have no effect with the source "day", which is 5 by 5: set source to "planted" or "random"`}
	}
	return nil
}

func (r *rules) setLookahead(c *Config) (err error) {
	most := smallPieces
	if r.large {
		most = polyomino.MaxPieces
	}
	if r.ahead, err = supply.ReadLookahead(&c.Lookahead, most-1); c.Lookahead == supply.All {
		r.ahead = r.mostPieces - 1
	}
	r.slots = max(r.ahead+1, mostRequired)
	return err
}

func extra(ctx context.Context, i int, s env.State, budget int) int16 {
	if i == 0 {
		return int16(s.(*state).optimum(ctx, budget))
	}
	return int16(s.(*state).Board)
}
