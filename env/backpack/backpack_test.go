package backpack

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/prose"
)

func match(tb testing.TB, change func(*Config)) *env.Match {
	tb.Helper()
	c := Defaults()
	change(&c)
	g, err := New(c)
	require.NoError(tb, err)
	return env.NewMatch(g)
}

func TestTheOptimalBotReachesTheOptimum(t *testing.T) {
	for _, source := range []string{"day", "planted", "random"} {
		m := match(t, func(c *Config) { c.Source = source })
		for seed := range uint64(200) {
			m.Deal(seed)
			best := extra(t.Context(), 0, m.State, 0)
			for !m.Over() {
				m.Step(m.Ask(t.Context(), optimal(0)))
			}
			require.Equal(t, best, m.State.Scores()[0])
			require.True(t, source != "planted" || best == 25, "a planted instance can be packed whole")
		}
	}
}

func TestAnUnprovedOptimumIsMinusOne(t *testing.T) {
	m := match(t, func(c *Config) { c.Source = "planted" })
	m.Deal(0)
	assert.EqualValues(t, -1, extra(t.Context(), 0, m.State, 1))
}

// inTest reports which split takes the instance.
func inTest(t *testing.T, in polyomino.Instance) bool {
	t.Helper()
	_, test := New(Config{Instances: []polyomino.Instance{in}, Lookahead: "all", Split: "test"})
	_, train := New(Config{Instances: []polyomino.Instance{in}, Lookahead: "all", Split: "train"})
	require.NotEqual(t, test == nil, train == nil)
	return test == nil
}

func TestSplitsAreDisjointUpToSymmetry(t *testing.T) {
	turn := func(rows []string, o int) []string {
		d, err := polyomino.Read(rows)
		require.NoError(t, err)
		return d.Oriented(o).Lines()
	}
	for _, split := range []string{"train", "test"} {
		m := match(t, func(c *Config) { c.Split = split })
		for seed := range 40 {
			m.Deal(uint64(seed))
			in := m.State.(*state).config().Instances[0]
			in.Board = turn(in.Board, seed%8)
			for i := range in.Pieces {
				in.Pieces[i].Shape = turn(in.Pieces[i].Shape, (seed+i)%8)
			}
			slices.Reverse(in.Pieces)
			require.Equal(t, split == "test", inTest(t, in))
		}
	}
}

// A change here would move instances between the splits of published results.
func TestSplitsNeverChange(t *testing.T) {
	var counts []int
	for count := 1; count <= 24; count++ {
		if inTest(t, polyomino.Instance{Board: []string{"####", "###."}, Pieces: []polyomino.Entry{{Shape: []string{"##", "#."}, Count: &count}}}) {
			counts = append(counts, count)
		}
	}
	assert.Equal(t, []int{4, 5, 18}, counts)
}

func TestMixedSizesArePadded(t *testing.T) {
	domino := []polyomino.Entry{{Shape: []string{"##"}}}
	m := match(t, func(c *Config) {
		c.Instances = []polyomino.Instance{{Board: []string{"...", ".##"}, Pieces: domino}, {Board: []string{"#", "#", "."}, Pieces: domino}}
	})
	offered := map[string]bool{}
	for seed := range uint64(20) {
		m.Deal(seed)
		offered[prose.List(m.Game.Names(m.Legal))] = true
	}
	assert.Len(t, m.Game.Actions, 1+8*3*3)
	assert.Equal(t, map[string]bool{"pass, place 0 1 1": true, "pass, place 1 0 0": true}, offered)
}

func TestBadConfigsAreRefused(t *testing.T) {
	own := func(board string, pieces ...polyomino.Entry) func(*Config) {
		return func(c *Config) {
			c.Instances = []polyomino.Instance{{Name: "mine", Board: []string{board}, Pieces: pieces}}
		}
	}
	needed := polyomino.Entry{Shape: []string{"##"}, Required: true}
	for want, change := range map[string]func(*Config){
		"too small to split":                      func(c *Config) { c.Source, c.Width, c.Height, c.Split = "planted", 2, 3, "test" },
		"has 272 squares":                         func(c *Config) { c.Source, c.Width, c.Height = "random", 16, 17 },
		"lookahead is -1":                         func(c *Config) { c.Lookahead = int64(-1) },
		`instances[0]("mine"): it has no pieces`:  own("##"),
		`board: row 1 is "#x"`:                    own("#x", needed),
		"required pieces do not fit":              own("###", needed, needed),
		"3 pieces are required":                   own("######", needed, needed, needed),
		"pieces[1]: it brings the pieces to 129":  own("##", needed, polyomino.Entry{Shape: []string{"#"}, Count: new(128)}),
		"pieces[0]: shape: it is disconnected: i": own("###", polyomino.Entry{Shape: []string{"#.#"}}),
	} {
		c := Defaults()
		change(&c)
		_, err := New(c)
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkSolveADay(b *testing.B) {
	m := match(b, func(*Config) {})
	for seed := uint64(0); b.Loop(); seed++ {
		m.Deal(seed)
		extra(b.Context(), 0, m.State, 0)
	}
}
