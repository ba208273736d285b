package kalapaniikki

import (
	_ "embed"
	"encoding/json"
	"reflect"
	"sync"

	"longline/env"
)

// Config is what a user may choose.
type Config struct {
	Players     int        `json:"players" min:"1" max:"3" doc:"seats at the table"`
	FinishOrder string     `json:"finish_order" enum:"lightest,rotate,random" doc:"who goes first in the market: fewest fish packed, in turn, or by lot"`
	GearFirst   bool       `json:"gear_first" doc:"false shows the three cards before the gear is placed"`
	TargetVP    int        `json:"target_vp" min:"1" max:"200" doc:"the first player to reach it wins"`
	MaxDays     int        `json:"max_days" min:"1" max:"10000" doc:"after so many days the game is truncated"`
	Reward      env.Reward `json:"reward" enum:"win,score,margin" doc:"what a step pays"`
	Content     Content    `json:"content" doc:"other fish, lakes, gear and quests; or first, for those of the first release"`
}

// Content is the cards and pieces of a set.
type Content struct {
	Version int     `json:"version" min:"1" max:"1"`
	Fish    []Fish  `json:"fish"`
	Lakes   []Lake  `json:"lakes"`
	Gear    []Gear  `json:"gear"`
	Quests  []Quest `json:"quests"`
}

// Fish is a species.
type Fish struct {
	Name  string   `json:"name" need:"true"`
	Shape []string `json:"shape" need:"true"`
}

// Lake is a deck of fish cards.
type Lake struct {
	Name  string `json:"name" need:"true"`
	Cards []struct {
		Fish  string `json:"fish" need:"true"`
		Free  int    `json:"free" min:"0" max:"255"`
		Arrow int    `json:"arrow" min:"0" max:"255"`
	} `json:"cards" need:"true"`
}

// Gear is a drill or a rod.
type Gear struct {
	Name    string   `json:"name" need:"true"`
	Kind    string   `json:"kind" enum:"drill,rod" need:"true"`
	Starter bool     `json:"starter"`
	Shape   []string `json:"shape" need:"true"`
}

// Quest asks for so many fish of each species.
type Quest struct {
	Name string         `json:"name" need:"true"`
	VP   int            `json:"vp" min:"1" max:"50" need:"true"`
	Fish map[string]int `json:"fish" min:"0" max:"15" need:"true"`
}

//go:embed content.json
var defaultContent []byte

// FirstContent was the default of the first release. It never changes, since stored games and Backpack's days rest on it.
//
//go:embed first.json
var FirstContent []byte

func builtIn(text []byte) Content {
	c := Content{Version: 1}
	if err := json.Unmarshal(text, &c); err != nil {
		panic(err) // it is part of the binary
	}
	return c
}

// Defaults is the game for three with this project's own content.
func Defaults() Config {
	return Config{
		Players: 3, FinishOrder: "lightest", GearFirst: true, TargetVP: 7, MaxDays: 60, Reward: env.RewardWin,
		Content: builtIn(defaultContent),
	}
}

var references = sync.OnceValues(func() (today Content, firstHash string) {
	return builtIn(defaultContent), env.HashContent(builtIn(FirstContent))
})

func (c *Content) relateToFirst() *env.FirstContent {
	today, firstHash := references()
	replaced := reflect.DeepEqual(c.Fish, today.Fish) || reflect.DeepEqual(c.Lakes, today.Lakes) || reflect.DeepEqual(c.Gear, today.Gear)
	return &env.FirstContent{Hash: firstHash, Replaced: replaced}
}
