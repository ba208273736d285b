package replay

import (
	"cmp"

	"longline/env"
	"longline/env/prose"
)

const transcriptVersion = 2

// Transcript is one game, with its luck spelled out so that it needs no seed.
type Transcript struct {
	Version     int                 `json:"version" min:"1" max:"2"`
	Game        string              `json:"game" need:"true"`
	GameVersion int                 `json:"game_version,omitempty" min:"1"`
	Config      any                 `json:"config"`
	Agents      []string            `json:"agents,omitempty" exact:"true"`
	Chance      map[string][]string `json:"chance"`
	Moves       []string            `json:"moves" need:"true"`
	Seats       []int               `json:"seats,omitempty"`
	Legal       [][]int             `json:"legal,omitempty"`
	Scores      []int               `json:"scores" need:"true"`
	Winners     []int               `json:"winners" need:"true"`
	End         string              `json:"end,omitempty" enum:"finished,truncated,forfeit"`
}

// Transcribe spells out a recorded game.
func Transcribe(g *env.Game, r *env.Record, agents []string) *Transcript {
	t := &Transcript{
		Version: transcriptVersion, Game: cmp.Or(g.Transcripts.Game, g.Game), GameVersion: g.Version,
		Config: g.Config, Agents: agents, Chance: map[string][]string{}, Moves: []string{},
		Winners: r.Winners.List(), End: r.End.String(),
	}
	if r.Config != nil {
		t.Config = r.Config
	}
	for i, pile := range g.Piles {
		t.Chance[pile.Name] = prose.Each(r.Outcomes[i], func(outcome uint16) string { return pile.Outcomes[outcome] })
	}
	for _, move := range r.Moves {
		t.Moves, t.Seats = append(t.Moves, g.Actions[move.Action]), append(t.Seats, int(move.Seat))
	}
	for _, score := range r.Scores[:g.Players] {
		t.Scores = append(t.Scores, int(score))
	}
	return t
}
