package viewer

import (
	"slices"

	"longline/encoding/images"
	"longline/env"
	"longline/env/batch"
	"longline/env/picture"
	"longline/env/prose"
)

// Scene is all that the page shows of a position. It holds only what its seat may know.
type Scene struct {
	Seat     int            `json:"seat"`
	SVG      string         `json:"svg"`
	Headline string         `json:"headline"`
	Piles    string         `json:"piles"`
	Prompt   string         `json:"prompt"`
	Panes    []picture.Pane `json:"panes"`
	Spots    []picture.Spot `json:"spots,omitempty"`
	batch.Story
	// Since an earlier step, if there was one, so many of the events are new, and those areas have changed.
	Earlier bool           `json:"earlier"`
	Fresh   int            `json:"fresh"`
	Changed []picture.Rect `json:"changed"`
	// Legal is empty unless the seat is to move. Labels has the words for each.
	Legal  []int       `json:"legal"`
	Labels []string    `json:"labels"`
	Scores []int16     `json:"scores"`
	Rules  string      `json:"rules"`
	Ending *env.Ending `json:"ending"`
	Seq    uint64      `json:"seq"`
}

// NewScene shows the match to a seat, which has seen that story. Earlier may be nil.
func NewScene(m, earlier *env.Match, seat int, story batch.Story, ended bool) Scene {
	p := m.State.(env.Drawer).Picture(seat)
	s := Scene{Seat: seat, SVG: string(images.SVG(p)), Headline: p.Headline, Piles: p.Piles, Prompt: p.Prompt, Panes: p.Panes, Spots: p.Spots, Story: story}
	s.Changed, s.Legal = []picture.Rect{}, []int{}
	if earlier != nil {
		s.Earlier, s.Fresh = true, max(len(story.Events)-len(m.Game.Tell(*earlier.Chance.Log, seat)), 0)
		s.Changed = append(s.Changed, p.ChangedSince(earlier.State.(env.Drawer).Picture(seat))...)
	}
	if ended {
		s.Ending = new(m.Explain())
	} else if m.Seat == seat {
		s.Legal = slices.AppendSeq(s.Legal, m.Legal.All())
	}
	s.Labels, s.Rules = prose.Each(s.Legal, m.State.(env.Texter).Label), m.Game.Rules
	scores := m.State.Scores()
	s.Scores = scores[:m.Game.Players]
	return s
}
