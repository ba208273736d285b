// Package backpack is the packing problem by itself: one player, one instance an
// episode, and a known optimum. docs/backpack.md has the rules.
package backpack

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"longline/env"
	"longline/env/polyomino"
)

const version = 1

// Config is what a user may choose.
type Config struct {
	Source    string               `json:"source" enum:"day,planted,random" doc:"a Kalapaniikki day, a board cut into pieces, or pieces that overfill it"`
	Width     int                  `json:"width" min:"1" max:"64" doc:"of the board, for planted and random"`
	Height    int                  `json:"height" min:"1" max:"64" doc:"likewise"`
	Lookahead any                  `json:"lookahead" doc:"how many coming pieces are in view: all, or a number; 0 is online packing"`
	Split     string               `json:"split" enum:"all,train,test" doc:"train and test share no instance, even turned or mirrored"`
	Instances []polyomino.Instance `json:"instances" single:"true" wrapped:"instances" doc:"your own instances, in place of a source"`
}

// Defaults is a day of Kalapaniikki with all five pieces in view.
func Defaults() Config {
	return Config{Source: "day", Width: 5, Height: 5, Lookahead: "all", Split: "all"}
}

// rules is a config in the form that play needs.
type rules struct {
	// page is the grid of the actions: the largest board as drawn.
	page   polyomino.Grid
	boards []board
	// deal makes an instance, and redeal the part of one that is out of view.
	deal, redeal func(r *env.Rand, s *state)
	// Bounds over all instances.
	mostPieces, mostValue, maxScore int
	// ahead pieces are in view after the one to place. Observations have slots for pieces.
	ahead, slots int
	split        string
	at           offsets
}

// board is where an instance is played, and the kinds of piece made for its grid.
type board struct {
	polyomino.Drawing
	*catalog
	stencil     polyomino.Stencil
	fingerprint uint64
}

// New builds the game.
func New(c Config) (*env.Game, error) {
	r := &rules{split: c.Split}
	if err := r.openSource(&c); err != nil {
		return nil, err
	}
	if err := r.setLookahead(&c); err != nil {
		return nil, err
	}
	return &env.Game{
		Spec: env.Spec{
			Game: "backpack", Version: version, Players: 1, Config: c, Actions: append([]string{"pass"}, r.page.Actions()...),
			Layout: r.layOut(), MaxScore: max(r.maxScore, 1), Extras: []string{"optimum"}, Grid: r.page.Spec(1),
		},
		Reward:      env.RewardScore,
		Bots:        []env.BotKind{heuristicKind, bottomLeftKind, optimalKind},
		NewStates:   env.States(state{rules: r}),
		ForcedSteps: true,
		EventKinds:  r.eventKinds(),
		Guess:       guess,
		Search:      env.Search{Sims: 3000},
		Study:       &study,
		Extra:       optimum,
		Warnings:    c.unused(),
		Transcripts: env.Transcripts{Config: func(s env.State) any { return s.(*state).config() }},
		Memory: env.Memory{
			LongGame:         polyomino.MaxItems,
			Rules:            int64(len(c.Instances)) * int64(512+512*r.mostPieces),
			TranscriptConfig: int64(512 + 320*r.mostPieces + 2*r.page.Rows*(16+r.page.Cols)),
		},
		PositionV1: new(positionV1),
	}, nil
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

func (r *rules) setLookahead(c *Config) error {
	text := strings.TrimSpace(fmt.Sprint(c.Lookahead))
	n, err := strconv.ParseFloat(text, 64)
	_, quoted := c.Lookahead.(string)
	switch {
	case strings.EqualFold(text, "all"):
		c.Lookahead, r.ahead = "all", r.mostPieces-1
	case err == nil && !quoted && n >= 0 && math.Mod(n, 1) == 0:
		r.ahead = int(min(n, polyomino.MaxItems-1))
	default:
		return fmt.Errorf(`config.lookahead is %.80s, but must be "all" or a whole number from 0`, text)
	}
	r.slots = max(r.ahead+1, polyomino.MaxRequired)
	return nil
}

// optimum is the instance's best value, or -1 if the budget does not prove it.
func optimum(ctx context.Context, _ int, st env.State, budget int) int16 {
	s := st.(*state)
	var items [polyomino.MaxItems]polyomino.Item
	problem := s.problem(items[:0], s.board().Cells, 0, int(s.Count))
	if best := problem.Best(ctx, budget); best.Proved {
		return int16(best.Value)
	}
	return -1
}

// config is that of the episode's transcript. It gives the same observations.
func (s *state) config() Config {
	page := s.board().Drawing
	page.Page = s.page
	instance := polyomino.Instance{Board: page.Lines()}
	for i, p := range s.Pieces[:s.Count] {
		piece := s.piece(i)
		instance.Pieces = append(instance.Pieces, polyomino.Entry{Shape: piece.Lines(), Arrow: piece.Arrow, Value: new(int(p.Value)), Required: i < int(s.Required)})
	}
	c := Defaults()
	c.Instances, c.Lookahead = []polyomino.Instance{instance}, s.ahead
	return c
}
