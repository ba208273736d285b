package boxes

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/envtest"
	"longline/env/prose"
)

// items has one kind for each size.
func items(sizes ...[]int) (all []Item) {
	for _, size := range sizes {
		all = append(all, Item{Size: size})
	}
	return all
}

// play deals one instance, and makes the moves, which commas separate.
func play(t *testing.T, in Instance, moves string, change func(*Config)) (*env.Match, *state) {
	t.Helper()
	c := Defaults()
	c.Instances, c.Drop = []Instance{in}, false
	change(&c)
	g, err := New(c)
	require.NoError(t, err)
	m := env.NewMatch(g)
	m.Deal(0)
	for move := range strings.FieldsFuncSeq(moves, func(r rune) bool { return r == ',' }) {
		action := slices.Index(g.Actions, strings.TrimSpace(move))
		require.True(t, m.Legal.Has(action), "%s of %v", move, g.Names(m.Legal))
		m.Step(action)
	}
	return m, m.State.(*state)
}

func usual(*Config) {}

func spelled(s *state) (spaces []string) {
	for _, space := range s.spaces() {
		spaces = append(spaces, s.spell(space.size()))
	}
	return spaces
}

func TestKnownSpaces(t *testing.T) {
	_, s := play(t, Instance{Container: []int{10, 10}, Items: items([]int{6, 4}, []int{1, 1})}, "place 0 0", usual)
	assert.Equal(t, []string{"10×6", "4×10"}, spelled(s))
	_, s = play(t, Instance{Container: []int{10, 10, 10}, Items: items([]int{5, 5, 5}, []int{1, 1, 1})}, "place 0 0", usual)
	assert.Equal(t, []string{"10×5×10", "5×10×10", "10×10×5"}, spelled(s))
}

func TestSpacesAreForgotten(t *testing.T) {
	in := Instance{Container: []int{10, 10}, Items: items([]int{6, 5}, []int{5, 5})}
	_, s := play(t, in, "place 0 0", usual)
	assert.Equal(t, []string{"10×5"}, spelled(s), "no item is as short as 4")

	in = Instance{Container: []int{10, 10, 10}, Items: items([]int{6, 5, 5}, []int{1, 1, 1})}
	_, s = play(t, in, "place 0 0", func(c *Config) { c.Spaces = 2 })
	assert.Equal(t, []string{"10×5×10", "10×10×5"}, spelled(s), "the least volume goes first")
	_, s = play(t, in, "place 0 0", func(c *Config) { c.Spaces = 1 })
	assert.Equal(t, []string{"10×5×10"}, spelled(s), "and of equals the last")
}

func TestEachGoalsScoreAndBound(t *testing.T) {
	in := Instance{Container: []int{9, 7}, Items: items([]int{5, 4}, []int{5, 4}, []int{2, 3})}
	for goal, want := range map[string]struct {
		moves string
		score int16
		bound float64
	}{
		Fill:  {"place 0 0", 3174, 46.0 / 63},
		Bins:  {"place 0 0, place 0 0, place 0 0", -2, 2},
		Strip: {"place 0 0, place 1 0, place 0 0", -10, 10},
	} {
		m, s := play(t, in, want.moves, func(c *Config) { c.Goal, c.Turn = goal, "never" })
		assert.True(t, m.Over(), goal)
		assert.Equal(t, env.Scores{want.score}, s.Scores(), goal)
		assert.InDelta(t, want.bound, PackingOf(s).Bound, 1e-12, goal)
	}
}

func TestAStripThatRunsOutHasTheWorstScore(t *testing.T) {
	m, s := play(t, Instance{Container: []int{1, 1}, Items: items([]int{20000, 1}, []int{20000, 1})}, "place 0 0", func(c *Config) { c.Goal = Strip })
	assert.True(t, m.Over())
	assert.Equal(t, env.Scores{-32767}, s.Scores())
}

func TestAnItemThatNeverFitsDoesNotAddToTheSearchsBudget(t *testing.T) {
	in := Instance{Container: []int{100, 100, 100}, Items: []Item{{Size: []int{7, 8, 9}, Count: new(1500)}, {Size: []int{2000, 900, 800}}}}
	m, _ := play(t, in, "", func(c *Config) { c.Lookahead = "all" })
	assert.Equal(t, 1, m.Game.Search.Sims)
}

func TestTheReportOfTheLargestContainers(t *testing.T) {
	cube := []int{longest, longest, longest}
	m, _ := play(t, Instance{Container: cube, Items: []Item{{Size: cube, Count: new(30)}}}, strings.Repeat("place 0 0,", 30), func(c *Config) { c.Goal = Bins })
	var rows [][]any
	study.Read(nil, m.State, func(_ int, row ...any) { rows = append(rows, row) })
	assert.Equal(t, [][]any{{0, 30, 30, 10_000, 30, longest}}, rows)
}

func TestFlagsSayWhichSidesMayBeTheHeight(t *testing.T) {
	in := Instance{Container: []int{9, 9, 9}, Items: []Item{{Size: []int{1, 2, 3}, Turn: []any{true, false, int64(1)}}}}
	m, _ := play(t, in, "", usual)
	assert.Equal(t, []string{"place 0 0", "place 0 1", "place 0 4", "place 0 5"}, m.Game.Names(m.Legal))
}

func TestObservations(t *testing.T) {
	in := Instance{Container: []int{300, 4}, Items: []Item{{Size: []int{2, 2}, Count: new(2)}, {Size: []int{260, 3}, Count: new(300), Turn: "never"}}}
	m, _ := play(t, in, "pick 0, place 0 0, pick 1", func(c *Config) { c.Order, c.Lookahead, c.Spaces = "free", 299, 3 })
	v := envtest.NewView(t, m.Game)
	v.Shows(m.State, 0, map[string][]byte{
		"container": {44, 4}, "container_high": {1, 0}, "sizes": {2, 2, 4, 3}, "sizes_high": {0, 0, 1, 0}, "counts": {1, 43}, "counts_high": {0, 1},
		"orientations": {1, 0, 1, 0}, "picked": {0, 1}, "left": {45}, "left_high": {1},
		"corners": {0, 2, 2, 0, 0, 0}, "extents": {44, 2, 42, 4, 0, 0}, "extents_high": {1, 0, 1, 0, 0, 0},
	})
	m.Step(slices.Index(m.Game.Actions, "place 1 0"))
	v.Shows(m.State, 0, map[string][]byte{"corners_high": {0, 0, 1, 0, 0, 0}})
	v.CoveredEveryField()
}

func TestACutAddsUpToTheContainer(t *testing.T) {
	c := Defaults()
	c.Source, c.Container, c.Items = "cut", []int{5870, 2330, 2200}, 20
	g, err := New(c)
	require.NoError(t, err)
	m := env.NewMatch(g)
	for seed := range uint64(50) {
		m.Deal(seed)
		volume := 0
		for _, size := range m.State.(*state).sizes {
			volume += size.volume()
		}
		assert.Equal(t, 5870*2330*2200, volume)
	}
}

func TestInstancesThatCannotBePlayed(t *testing.T) {
	cube := []int{5, 5, 5}
	for words, in := range map[string]Instance{
		"it has no container: give":          {Items: items(cube)},
		"it has no items":                    {Container: cube, Items: []Item{}},
		"its size has 2 sides":               {Container: cube, Items: items([]int{1, 1})},
		`items[0]("long"): it is 6×1×1, and`: {Container: cube, Items: []Item{{Name: "long", Size: []int{6, 1, 1}}}},
		"turn is [false false false]":        {Container: cube, Items: []Item{{Size: cube, Turn: []any{false, false, false}}}},
		"turn is sideways":                   {Container: cube, Items: []Item{{Size: cube, Turn: "sideways"}}},
		"257 kinds":                          {Container: cube, Items: slices.Repeat(items(cube), 257)},
		"4000 items":                         {Container: cube, Items: slices.Repeat([]Item{{Size: cube, Count: new(2000)}}, 2)},
	} {
		c := Defaults()
		c.Goal, c.Instances = Bins, []Instance{in}
		_, err := New(c)
		assert.ErrorContains(t, err, words)
	}
}

func TestAnItemIsDrawnAfterThoseThatItHides(t *testing.T) {
	unit := func(lo vec) box { return box{lo, lo + ones} }
	items := []box{unit(newVec(1, 1, 1)), unit(newVec(1, 0, 0)), unit(newVec(0, 0, 0))}
	assert.Equal(t, []int{2, 1, 0}, camera{}.backToFront(items))
}

func TestAVariantFinishesABlockBeforeItTakesAnotherKind(t *testing.T) {
	// A wall takes six of the first kind. The seventh would begin a layer that cannot be finished, so the larger item comes next.
	in := Instance{Container: []int{20, 6, 4}, Items: []Item{{Size: []int{2, 2, 2}, Count: new(7)}, {Size: []int{3, 3, 3}}}}
	m, s := play(t, in, "pick 0, place 0 0", func(c *Config) { c.Order, c.Lookahead = "free", "all" })
	for s.Placed < 7 {
		m.Step(variant(1).act(s, m.Legal, nil))
	}
	corners := prose.Each(s.boxes[:6], func(at box) string { return s.spell(at.lo) })
	assert.Equal(t, []string{"0×0×0", "0×0×2", "0×2×0", "0×2×2", "0×4×0", "0×4×2"}, corners)
	assert.Equal(t, newVec(3, 3, 3), s.boxes[6].size())
}
