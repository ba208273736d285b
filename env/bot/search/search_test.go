package search

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

// oneMove is a game of one decision for seat 0. Action 1 leads by a point and loses,
// as a forfeit would; action 2 ties on points and wins; a pass ties and shares the win.
type oneMove struct {
	env.State
	done   bool
	action int
}

func (s *oneMove) Legal(m env.Mask) int {
	if s.done {
		return env.Nobody
	}
	m.AddBits(0, 0b111)
	return 0
}

func (s *oneMove) Apply(action int, _ *env.Chance) { s.done, s.action = true, action }
func (s *oneMove) Redraw(int, *env.Chance)         {}
func (s *oneMove) CopyFrom(other env.State)        { *s = *other.(*oneMove) }
func (s *oneMove) Scores() env.Scores              { return env.Scores{[]int16{0, 1, 0}[s.action]} }
func (s *oneMove) Outcome() env.Outcome {
	return env.Outcome{Winners: []env.Seats{0b11, 0b10, 0b01}[s.action]}
}

func TestAWinCountsForMoreThanAPoint(t *testing.T) {
	passer := env.Plain("passer", "", func(env.State, env.Mask, *env.Rand) int { return env.Pass })
	g := &env.Game{
		Spec: env.Spec{Players: 2, Actions: make([]string, 3)}, Bots: []env.BotKind{passer},
		NewStates: func(int) []env.State { return []env.State{new(oneMove)} },
	}
	m := env.NewMatch(g)
	m.Settle()
	assert.Equal(t, 2, m.Ask(t.Context(), Kind(g).New(map[string]float64{"sims": 20})))
}
