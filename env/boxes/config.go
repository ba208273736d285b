package boxes

import (
	"errors"
	"fmt"
	"slices"

	"longline/env"
	"longline/env/supply"
)

// The limits of an instance and of the list of spaces.
const (
	LongestSide = longest
	MostKinds   = 256
	MostItems   = 2000
	mostSpaces  = 256
)

// The goals.
const (
	Fill  = "fill"
	Bins  = "bins"
	Strip = "strip"
)

// Config is what a user may choose.
type Config struct {
	Goal      string     `json:"goal" enum:"fill,bins,strip" doc:"fill one container, use few containers, or use a short length of one"`
	Source    string     `json:"source" enum:"random,cut" doc:"sides of up to half the container's, or the container cut into pieces"`
	Container []int      `json:"container" min:"1" max:"32767" doc:"length, width and height, or two sides for a flat game; also for instances that have none"`
	Items     int        `json:"items" min:"1" max:"256" doc:"how many a source deals"`
	Order     string     `json:"order" enum:"given,free" doc:"the items come as they were dealt, or the player picks among those in view"`
	Lookahead any        `json:"lookahead" doc:"how many items are in view after the next: all, or a number; 0 is online packing"`
	Turn      string     `json:"turn" enum:"any,upright,never" doc:"how an item may be turned, unless it says so itself"`
	Drop      bool       `json:"drop" doc:"items come in from above, and sink until they rest"`
	Support   float64    `json:"support" min:"0" max:"1" doc:"the share of an item's base that must rest on something"`
	Spaces    int        `json:"spaces" min:"1" max:"256" doc:"how many empty spaces are kept"`
	Instances []Instance `json:"instances" single:"true" wrapped:"instances" doc:"your own instances, in place of a source"`
	Among     *Bounds    `json:"among,omitempty" doc:"only in transcripts: the size limits of the original config, so that a replay gives the same observations"`
}

// Bounds hold over all that a config can deal. The observation and the list of spaces depend on them.
type Bounds struct {
	Kinds   int `json:"kinds" min:"1" max:"256" need:"true"`
	Items   int `json:"items" min:"1" max:"2000" need:"true"`
	Longest int `json:"longest" min:"1" max:"32767" need:"true"`
	// Shortest has the least that any item, however turned, takes along each axis.
	Shortest []int `json:"shortest" min:"1" max:"32767" need:"true"`
}

// Defaults is the usual benchmark of online packing. A source's container is a cube of 10 unless it is given.
func Defaults() Config {
	return Config{Goal: Fill, Source: "random", Items: 100, Order: "given", Lookahead: 0, Turn: "any", Drop: true, Spaces: 64}
}

// rules is a config in the form that play needs.
type rules struct {
	config             Config
	goal               string
	flat, drops, picks bool
	// starts has the config's own instances. Without any, the source deals for this container, with those orientations.
	starts    []start
	container vec
	ways      uint8

	mostKinds, mostItems, longestSide int
	shortest                          vec
	// ahead items are in view after the next, and an observation has slots for so many kinds.
	ahead, slots int
	// turns is how many orientations the actions have, and firstPick the action after the last place.
	turns, firstPick int
	at               offsets
}

func newRules(c Config) (r *rules, err error) {
	r = &rules{config: c, goal: c.Goal, picks: c.Order == "free", shortest: longest * ones}
	if c.Container != nil && len(c.Container) != 2 && len(c.Container) != 3 {
		return nil, fmt.Errorf("config.container has %d sides, but must have 2 or 3", len(c.Container))
	}
	if c.Instances != nil {
		err = r.openInstances()
	} else {
		err = r.openSource()
	}
	if err != nil {
		return nil, err
	}
	if among := c.Among; among != nil {
		if len(among.Shortest) != 3 {
			return nil, errors.New("config.among.shortest must have 3 sides")
		}
		r.widen(among.Kinds, among.Items, among.Longest)
		r.shortest = r.shortest.least(vecOf(among.Shortest))
	}
	if c.Goal == Strip {
		r.longestSide = longest
	}
	if r.ahead, err = supply.ReadLookahead(&r.config.Lookahead, r.mostItems-1); err != nil {
		return nil, err
	}
	r.slots, r.drops, r.turns = min(r.ahead+1, r.mostKinds), c.Drop && !r.flat, len(orders)
	if r.flat {
		r.turns = 2
	}
	r.firstPick = 1 + r.turns*c.Spaces
	return r, nil
}

func (r *rules) widen(kinds, items, side int) {
	r.mostKinds, r.mostItems, r.longestSide = max(r.mostKinds, kinds), max(r.mostItems, items), max(r.longestSide, side)
}

// vecOf makes a flat thing 1 high.
func vecOf(sides []int) vec {
	if len(sides) == 2 {
		return newVec(sides[x], sides[y], 1)
	}
	return newVec(sides[x], sides[y], sides[z])
}

// sides is the converse.
func (r *rules) sides(v vec) []int { return []int{v.at(x), v.at(y), v.at(z)}[:r.axes()] }

func (r *rules) axes() int {
	if r.flat {
		return 2
	}
	return 3
}

// asPlayed makes a strip as long as can be.
func (r *rules) asPlayed(container vec) vec {
	if r.goal == Strip {
		return container.with(x, longest)
	}
	return container
}

// unused names the keys that were changed, but that have no effect.
func (r *rules) unused() (warnings []string) {
	c, usual := &r.config, Defaults()
	if c.Instances != nil && (c.Source != usual.Source || c.Items != usual.Items) {
		warnings = append(warnings, "config.source and items have no effect beside instances")
	}
	if c.Instances != nil && c.Container != nil && !slices.ContainsFunc(c.Instances, func(in Instance) bool { return in.Container == nil }) {
		warnings = append(warnings, "config.container has no effect, since each instance has its own")
	}
	if r.picks && r.ahead == 0 && r.mostItems > 1 {
		warnings = append(warnings, "config.order is free, but with a lookahead of 0 there is only one item to pick: set lookahead to all or a number")
	}
	return warnings
}

// transcribed is the config of an episode's transcript. It gives the same actions and observations.
func transcribed(st env.State) any {
	s := st.(*state)
	c, usual := s.config, Defaults()
	c.Source, c.Items, c.Container, c.Instances = usual.Source, usual.Items, nil, []Instance{s.instance()}
	c.Among = &Bounds{s.mostKinds, s.mostItems, s.longestSide, []int{s.shortest.at(x), s.shortest.at(y), s.shortest.at(z)}}
	return c
}
