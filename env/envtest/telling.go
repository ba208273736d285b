package envtest

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/picture"
)

func checkEnding(t *testing.T, g *env.Game) {
	t.Helper()
	positions(t, g, 8, 1<<30, func(m *env.Match) {
		ending, scores := m.Explain(), m.State.Scores()
		require.NotEmpty(t, ending.Reason)
		for seat, score := range ending.Scores {
			for _, part := range ending.Parts {
				score -= part.Points[seat]
			}
			require.Zero(t, score, "%+v", ending)
			level := g.Players > 1 && scores.Lead(seat, g.Players) == 0 && len(ending.Winners) > 0
			require.True(t, !level || ending.TieBreak != "", "%+v", ending)
		}
	})
}

// checkWords holds that the rules name each kind of legal move, and that labels tell the moves apart.
func checkWords(t *testing.T, g *env.Game) {
	t.Helper()
	require.Less(t, len(strings.Fields(g.Rules)), 1000)
	require.NotContains(t, g.Rules, "%!")
	positions(t, g, 6, sparse(g), func(m *env.Match) {
		labels := map[string]bool{"": true}
		for action := range m.Legal.All() {
			verb, _, _ := strings.Cut(g.Actions[action], " ")
			require.True(t, m.Legal.Count() == 1 || strings.Contains(g.Rules, `"`+verb), "the rules do not explain %s", verb)
			label := m.State.(env.Texter).Label(action)
			require.False(t, labels[label], "%s has the label %q", g.Actions[action], label)
			labels[label] = g.Grid != nil || verb != "place" // two spaces may lead a box to one place
		}
	})
}

func checkRewinds(t *testing.T, g *env.Game) {
	t.Helper()
	m, bot := env.NewMatch(g), g.FastBot()
	m.Chance.Tape, m.Chance.Log = new(env.Tape), new(env.Log)
	m.Deal(3)
	require.Nil(t, m.Rewind(0))
	var position []byte
	var log env.Log
	for step := 0; step < 60 && !m.Over(); step++ {
		if m.Seat == 0 {
			position, log = pack(t, m.State), slices.Clone(*m.Chance.Log)
		}
		m.Step(m.Ask(t.Context(), bot))
		if position != nil {
			earlier := m.Rewind(0)
			require.Equal(t, position, pack(t, earlier.State))
			require.True(t, slices.Equal(log, *earlier.Chance.Log))
		}
	}
}

// checkPanes holds that all that can be clicked lies in a pane, since a phone shows nothing else.
func checkPanes(t *testing.T, g *env.Game) {
	t.Helper()
	positions(t, g, 3, sparse(g), func(m *env.Match) {
		p := m.State.(env.Drawer).Picture(max(m.Seat, 0))
		require.NotEmpty(t, p.Panes)
		for _, button := range p.Buttons {
			require.True(t, slices.ContainsFunc(p.Panes, func(pane picture.Pane) bool { return pane.Holds(button.Rect) }), "%v in\n%s", button, lazy{m})
		}
	})
}
