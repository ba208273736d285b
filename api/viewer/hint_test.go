package viewer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
	"longline/env/fleet"
)

func TestAHintRatesTheBestFewMovesAndAddsTheLeadSoFar(t *testing.T) {
	c := fleet.Defaults()
	c.Players = 2
	g, err := fleet.New(c)
	require.NoError(t, err)
	m, lead := env.NewMatch(g), 0
	for m.Deal(1); lead < 3 || m.Seat != 0 || m.Legal.Count() < 5; {
		m.Step(m.Ask(t.Context(), g.FastBot()))
		require.False(t, m.Over())
		scores := m.State.Scores()
		lead = scores.Lead(0, 2)
	}
	width := len(g.Actions)
	a := batch.Analysis{Actions: []int16{int16(m.Legal.Nth(1))}, Chances: make([]float32, width), ActionValues: make([]float32, width), Visits: make([]int32, width)}
	for i, value := range []float32{-2, 1, 9, 1, 0.5} { // the third dropped out early
		action := m.Legal.Nth(i)
		a.Chances[action], a.ActionValues[action], a.Visits[action] = 0.2, value, []int32{8, 16, 2, 8, 16}[i]
	}
	for toGain, outlook := range map[int]string{-1: "It thinks that you are ahead.", -lead: "It thinks that the game is even.", -lead - 1: "It thinks that seat 1 is ahead."} {
		a.Values = []float32{float32(toGain)}
		moves := []RatedMove{{m.Legal.Nth(1), "best"}, {m.Legal.Nth(3), "about as good"}, {m.Legal.Nth(4), "0.5 points worse"}, {m.Legal.Nth(0), "3.0 points worse"}}
		assert.Equal(t, Hint{moves, outlook}, NewHint(m, bot.Player{}, &a))
	}
}
