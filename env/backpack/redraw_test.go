package backpack

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
)

// redraws visits one at each step of some online games.
func redraws(t *testing.T, c Config, visit func(was, redrawn *state)) {
	t.Helper()
	c.Lookahead = 0
	g, err := New(c)
	require.NoError(t, err)
	m, r := env.NewMatch(g), env.Rand(0)
	for seed := range uint64(60) {
		for m.Deal(seed); !m.Over(); m.Step(m.Legal.Pick(&r)) {
			other := g.Clone(m.State)
			other.Redraw(0, &env.Chance{Key: r.Uint64()})
			visit(m.State.(*state), other.(*state))
		}
	}
}

func TestRedrawnPiecesAddUpAsTheSourcesDo(t *testing.T) {
	for _, source := range []string{"planted", "random"} {
		redraws(t, Config{Source: source, Width: 6, Height: 4, Split: "all"}, func(_, s *state) {
			squares := 0
			for _, p := range s.pieces[:s.Count] {
				squares += int(p.Value)
			}
			if last := int(s.pieces[s.Count-1].Value); source == "random" {
				require.True(t, squares > 24 && squares-last <= 24)
			} else {
				require.Equal(t, 24, squares)
			}
		})
	}
}

func TestARedrawnDayIsOneThatTheSourceDeals(t *testing.T) {
	g, err := New(Defaults())
	require.NoError(t, err)
	dealt, m := map[[3]uint16]bool{}, env.NewMatch(g)
	fish := func(s *state) [3]uint16 {
		kinds := []uint16{s.pieces[2].Kind, s.pieces[3].Kind, s.pieces[4].Kind}
		slices.Sort(kinds)
		return [3]uint16(kinds)
	}
	for seed := range uint64(100_000) {
		m.Deal(seed)
		dealt[fish(m.State.(*state))] = true
	}
	redraws(t, Defaults(), func(_, s *state) { require.True(t, dealt[fish(s)]) })
}

func TestARedrawPicksAmongTheInstancesThatBeginAlike(t *testing.T) {
	c, endings := Defaults(), map[[2]uint16]bool{}
	for _, values := range [][2]int{{1, 7}, {1, 8}, {2, 9}} {
		pieces := []polyomino.Entry{{Shape: []string{"#"}, Value: &values[0]}, {Shape: []string{"#"}, Value: &values[1]}}
		c.Instances = append(c.Instances, polyomino.Instance{Board: []string{"##"}, Pieces: pieces})
	}
	redraws(t, c, func(was, s *state) { endings[[2]uint16{was.pieces[1].Value, s.pieces[1].Value}] = true })
	assert.Equal(t, map[[2]uint16]bool{{7, 7}: true, {7, 8}: true, {8, 7}: true, {8, 8}: true, {9, 9}: true}, endings)
}
