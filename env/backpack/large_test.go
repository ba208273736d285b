package backpack

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/envtest"
	"longline/env/polyomino"
	"longline/env/prose"
)

func box(rows, cols int) []string { return polyomino.Grid{Rows: rows, Cols: cols}.Whole().Lines() }

func only(board []string, pieces ...polyomino.Entry) func(*Config) {
	return func(c *Config) { c.Instances = []polyomino.Instance{{Board: board, Pieces: pieces}} }
}

func play(m *env.Match, actions ...string) {
	for _, action := range actions {
		m.Step(slices.Index(m.Game.Actions, action))
	}
}

func TestFreeOrderPicksAmongThePiecesInView(t *testing.T) {
	m := match(t, func(c *Config) {
		worth := func(value int) polyomino.Entry { return polyomino.Entry{Shape: box(1, 1), Value: &value} }
		only(box(1, 2), worth(1), worth(2), worth(3), worth(4), polyomino.Entry{Shape: box(1, 1), Required: true, Value: new(9)})(c)
		c.Order, c.Lookahead = "free", 2
	})
	view := envtest.NewView(t, m.Game)
	m.Chance.Log = new(env.Log)
	m.Deal(0)
	for _, step := range []struct {
		legal  string
		values []byte
		action string
	}{
		{"pick 0", []byte{9, 1, 2}, "pick 0"}, {"place 0 0 0, place 0 0 1", []byte{9, 1, 2}, "place 0 0 0"},
		{"pick 0, pick 1, pick 2", []byte{1, 2, 3}, "pick 2"}, {"pass, place 0 0 1", []byte{3, 1, 2}, "pass"},
		{"pick 0, pick 1, pick 2", []byte{1, 2, 4}, "pick 2"}, {"pass, place 0 0 1", []byte{4, 1, 2}, "place 0 0 1"},
	} {
		require.Equal(t, step.legal, prose.List(m.Game.Names(m.Legal)))
		view.Shows(m.State, 0, map[string][]byte{"values": step.values, "picking": {map[bool]byte{true: 1}[strings.HasPrefix(step.action, "pick")]}})
		play(m, step.action)
	}
	assert.EqualValues(t, 13, m.State.Scores()[0])
	assert.Contains(t, m.Game.Tell(*m.Chance.Log, 0), "Piece E is packed, and adds 4.")
	assert.Equal(t, 1+8*2, slices.Index(m.Game.Actions, "pick 0"))
}

func mixed(c *Config) {
	c.Lookahead, c.Order, c.Instances = 40, "free", []polyomino.Instance{
		{Board: box(17, 17), Pieces: []polyomino.Entry{{Shape: box(17, 16), Value: new(1000)}, {Shape: []string{"##.", ".##"}, Mirror: new(false), Turn: new(false)}}},
		{Board: box(2, 2), Pieces: []polyomino.Entry{{Shape: box(1, 2)}, {Shape: box(1, 1), Count: new(2)}}},
	}
}

func TestLargeNumbersHaveAHighByte(t *testing.T) {
	m := match(t, func(c *Config) { mixed(c); c.Lookahead, c.Instances = 1, c.Instances[:1] })
	m.Deal(0)
	envtest.NewView(t, m.Game).Shows(m.State, 0, map[string][]byte{
		"values": {1000 % 256, 4}, "values_high": {3, 0}, "sizes": {272 % 256, 4}, "sizes_high": {1, 0}, "one_sided": {0, 1}, "arrows": {0, 1},
	})
}

func TestATranscriptsConfigGivesTheSameObservations(t *testing.T) {
	others := []polyomino.Instance{
		{Board: box(9, 9), Pieces: []polyomino.Entry{{Shape: box(1, 1)}}},
		{Board: box(2, 2), Pieces: []polyomino.Entry{{Shape: box(1, 1), Mirror: new(false)}}},
		{Board: box(9, 9), Pieces: []polyomino.Entry{{Shape: box(1, 1), Value: new(256)}}},
		{Board: box(16, 16), Pieces: []polyomino.Entry{{Shape: box(16, 16), Value: new(1)}}},
	}
	for seed := range uint64(32) {
		m, r := match(t, func(c *Config) { mixed(c); c.Instances[0] = others[seed%4] }), env.Rand(seed)
		var actions []int
		var rows [][]byte
		observe := func(m *env.Match) []byte {
			row := make([]byte, m.Game.ObsSize)
			m.State.Observe(0, row)
			return row
		}
		for m.Deal(seed); !m.Over(); m.Step(actions[len(actions)-1]) {
			actions, rows = append(actions, m.Legal.Pick(&r)), append(rows, observe(m))
		}
		again := match(t, func(c *Config) { *c = m.State.(*state).config() })
		again.Deal(0)
		for i, action := range actions {
			require.True(t, slices.Equal(rows[i], observe(again)))
			again.Step(action)
		}
	}
}

func TestTheBaselinesChooseAsTheyAreDescribed(t *testing.T) {
	for _, width := range []int{8, 40} {
		m := match(t, only(box(3, width), polyomino.Entry{Shape: []string{"#.", "##"}}))
		m.Deal(0)
		assert.Equal(t, "place 0 1 0", m.Game.Actions[m.Ask(t.Context(), bottomLeftKind.New(nil))])
		// The long row is touched on both sides, but the small room is the tighter fit.
		room := "###" + strings.Repeat(".", width-3)
		m = match(t, only([]string{strings.Repeat("#", width), strings.Repeat(".", width), room, room}, polyomino.Entry{Shape: box(1, 2)}))
		m.Deal(0)
		assert.Equal(t, "place 0 3 0", m.Game.Actions[m.Ask(t.Context(), bestFitKind.New(nil))])
		assert.Equal(t, "place 0 0 0", m.Game.Actions[m.Ask(t.Context(), contactKind.New(nil))])
	}
}

func TestTheHeuristicPlaysAlikeOnBothPaths(t *testing.T) {
	small := match(t, func(c *Config) { c.Source, c.Width, c.Height = "random", 7, 6 })
	for seed := range uint64(40) {
		small.Deal(seed)
		large := match(t, func(c *Config) {
			*c = small.State.(*state).config()
			c.Instances[0].Board = append(c.Instances[0].Board, ".......", ".......", ".......", "#......")
		})
		for large.Deal(0); !small.Over(); {
			action := small.Game.Actions[small.Ask(t.Context(), small.Game.FastBot())]
			require.Equal(t, action, large.Game.Actions[large.Ask(t.Context(), large.Game.FastBot())])
			play(small, action)
			play(large, action)
		}
	}
}

func TestOptimalReachesTheOptimumOfALargeBoard(t *testing.T) {
	for _, change := range []func(*Config){
		func(c *Config) { c.Source, c.Width, c.Height, c.Order = "planted", 10, 9, "free" },
		only(box(20, 20), polyomino.Entry{Shape: box(7, 13), Count: new(5)}, polyomino.Entry{Shape: box(3, 3), Count: new(5)}),
	} {
		m := match(t, change)
		for m.Deal(1); !m.Over(); {
			m.Step(m.Ask(t.Context(), optimal(0)))
		}
		assert.EqualValues(t, m.State.(*state).board().Size(), m.State.Scores()[0])
	}
}
