// Package boxes packs rectangles or boxes into containers: bin packing, strip packing and container loading.
// It has one player and no grid. rules.go has the rules in words.
package boxes

import (
	"context"
	"fmt"
	"math"

	"longline/env"
	"longline/env/supply"
	"longline/env/table"
)

const version = 1

const (
	picked uint8 = iota
	packed
	closed
	stuck
)

var eventKinds = []env.EventKind{
	picked: {Name: "pick", Text: "Item {what} is picked."},
	packed: {Name: "pack", Text: "Item {what} is packed[, with {amount} to go]."},
	closed: {Name: "close", Text: "Nothing more fits, so container {amount} is closed."},
	stuck:  {Name: "stuck", Text: "Nothing more fits, and the items left over number {amount}."},
}

var study = env.Study{
	Tables:    []table.Table{{Name: "packings", Columns: []string{"seat", "items", "packed", "fill", "bins", "length"}}},
	Summaries: []table.Summary{{Table: "packings", By: "agent", Of: []string{"packed", "fill", "bins", "length"}}},
	Read: func(_ env.Log, last env.State, emit env.Emit) {
		if s := last.(*state); s.Over {
			emit(0, 0, int(s.Items), int(s.Placed), int(math.Round(full*s.fill())), int(s.Bins), int(s.Length))
		}
	},
}

// New builds the game.
func New(c Config) (*env.Game, error) {
	r, err := newRules(c)
	if err != nil {
		return nil, err
	}
	position := r.positionType()
	g := &env.Game{
		Spec: env.Spec{
			Game: "boxes", Version: version, Players: 1, Config: r.config, Rules: r.explain(), Actions: r.actions(), Layout: r.layOut(), Menu: r.menu(),
			MaxScore: map[string]int{Fill: full, Bins: r.mostItems, Strip: longest}[c.Goal],
		},
		Reward:        env.RewardScore,
		Bots:          []env.BotKind{heuristicKind, lowestCornerKind},
		NewStates:     r.newStates(position),
		ForcedSteps:   true,
		EventKinds:    eventKinds,
		Search:        r.search(),
		Study:         &study,
		Extra:         func(_ context.Context, _ int, s env.State, _ int) int16 { return int16(s.(*state).Instance) },
		BeginInstance: func(s env.State, i int) { s.(*state).beginInstance(i) },
		NoWinners:     true,
		CountsCost:    c.Goal != Fill,
		Warnings:      r.unused(),
		Transcripts:   env.Transcripts{Config: transcribed},
		Memory:        env.Memory{Position: int64(position.Size()), LongGame: 2 * r.mostItems, TranscriptConfig: int64(2048 + 160*r.mostKinds)},
	}
	for i, start := range r.starts {
		g.Instances = append(g.Instances, i)
		g.Memory.Rules += int64(len(start.sizes)) * 128
	}
	if r.starts != nil {
		g.Memory.TranscriptConfig += int64(6 * longestName * r.mostKinds)
	}
	if supply.Numbered(len(r.starts)) {
		g.Extras = []string{env.InstanceExtra}
	}
	return g, nil
}

func (r *rules) actions() []string {
	names := []string{"pass"}
	for i := range r.firstPick - 1 {
		names = append(names, fmt.Sprintf("place %d %d", i/r.turns, i%r.turns))
	}
	if r.picks {
		names = append(names, supply.Picks(r.slots)...)
	}
	return names
}
