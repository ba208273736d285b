package auction

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/envtest"
)

// play deals these values, and takes the moves: a bid's amount, or "-" to pass. Ties go to seat 1.
func play(t *testing.T, c Config, values []uint16, moves string) *env.Match {
	t.Helper()
	c.Players, c.Values, c.Lots, c.Reward = len(values), max(c.Values, 10), max(c.Lots, 1), env.RewardScore
	g, err := New(c)
	require.NoError(t, err)
	m, tape := env.NewMatch(g), new(env.Tape)
	for _, value := range values {
		tape.Outcomes[valuePile] = append(tape.Outcomes[valuePile], value-1)
	}
	tape.Outcomes[tiePile], m.Chance.Log = []uint16{1}, new(env.Log)
	m.DealFrom(tape, 0)
	for move := range strings.FieldsSeq(moves) {
		action := slices.Index(g.Actions, strings.Replace("bid "+move, "bid -", "pass", 1))
		require.True(t, m.Legal.Has(action), "%s of %s", move, moves)
		require.Zero(t, m.State.Scores())
		m.Step(action)
	}
	return m
}

func TestWhoWinsAndWhoPays(t *testing.T) {
	for _, c := range []struct {
		format        string
		lots, reserve int
		moves         string
		scores        env.Scores
	}{
		{firstPrice, 1, 0, "3 5 4", env.Scores{0, 3, 0}},
		{firstPrice, 1, 0, "5 5 5", env.Scores{0, 3, 0}},
		{firstPrice, 1, 0, "- - 0", env.Scores{0, 0, 7}},
		{firstPrice, 1, 0, "- - -", env.Scores{}},
		{firstPrice, 2, 0, "3 5 4  10 2", env.Scores{-1, 3, 0}},
		{firstPrice, 2, 0, "- - -  1 2 3", env.Scores{0, 0, 4}},
		{secondPrice, 1, 0, "3 5 4", env.Scores{0, 4, 0}},
		{secondPrice, 1, 0, "5 5 -", env.Scores{0, 3, 0}},
		{secondPrice, 1, 2, "- - 9", env.Scores{0, 0, 5}},
		{allPay, 2, 0, "3 5 -  1 2", env.Scores{-4, 3, 5}},
		{english, 1, 2, "2 - 4 5 6 -", env.Scores{0, 0, 1}},
		{english, 1, 0, "- - 0", env.Scores{0, 0, 7}},
		{english, 1, 0, "- - -", env.Scores{}},
		{english, 2, 0, "10 - -  1 2 3 -", env.Scores{-1, 5, 0}},
	} {
		m := play(t, Config{Format: c.format, Lots: c.lots, Reserve: c.reserve, Overbid: true}, []uint16{9, 8, 7}, c.moves)
		assert.True(t, m.Over(), c)
		assert.Equal(t, c.scores, m.State.Scores(), c)
	}
}

func TestWithoutOverbiddingOnlyAnOpenAuctionLetsAnyonePass(t *testing.T) {
	legal := func(format string, value uint16) []string {
		m := play(t, Config{Format: format, Reserve: 2}, []uint16{value, 1}, "")
		return m.Game.Names(m.Legal)
	}
	assert.Equal(t, []string{"bid 2", "bid 3"}, legal(firstPrice, 4))
	assert.Equal(t, []string{"pass"}, legal(firstPrice, 2))
	assert.Equal(t, []string{"pass", "bid 2", "bid 3"}, legal(english, 4))
}

func TestAllWithTheHighestScoreWin(t *testing.T) {
	m := play(t, Config{Format: firstPrice, Overbid: true}, []uint16{2, 8, 7}, "5 1 1")
	assert.Equal(t, []int{1, 2}, m.State.Outcome().Winners.List())
}

func TestObservations(t *testing.T) {
	m := play(t, Config{Format: english, Lots: 2, Overbid: true}, []uint16{9, 8, 7}, "1 2 - 4 - 3")
	v := envtest.NewView(t, m.Game)
	v.Shows(m.State, 1, map[string][]byte{
		"value": {8}, "value_is": envtest.Ones(10, 7), "seat": {1}, "to_move": {1}, "lot": {1}, "answers": {1, 1, 6, 5, 0, 0},
		"winner": {3, 1}, "price": {4, 3}, "raises": envtest.Digits("03103000000 00010000000"), "passed_at": {6, 4, 0, 0, 0, 0},
	})
	v.CoveredEveryField()
	m = play(t, Config{Format: firstPrice, Overbid: true}, []uint16{9, 8, 7}, "- 4")
	envtest.NewView(t, m.Game).Shows(m.State, 1, map[string][]byte{"answers": {6, 0, 0}})
}

// With the conformance suite's check of secrets, this makes an observation stand for just one history.
func TestObservationsHavePerfectRecall(t *testing.T) {
	for _, format := range []string{firstPrice, secondPrice, allPay, english} {
		g, err := New(Config{Players: 4, Values: 3, Lots: 2, Format: format, Overbid: true})
		require.NoError(t, err)
		m, r, histories, row := env.NewMatch(g), env.Rand(0), map[string]string{}, make([]byte, g.ObsSize)
		for seed := range uint64(3000) {
			m.Chance.Log = new(env.Log)
			for m.Deal(seed); !m.Over(); m.Step(m.Legal.Pick(&r)) {
				m.State.Observe(m.Seat, row)
				history := fmt.Sprint(slices.Collect(g.Seen(*m.Chance.Log, m.Seat)))
				if other, seen := histories[string(row)]; seen && other != history {
					require.Equal(t, other, history)
				}
				histories[string(row)] = history
			}
		}
	}
}

func TestARedrawKeepsToWhatShownBidsProve(t *testing.T) {
	m, values := play(t, Config{Format: firstPrice, Lots: 2, Reserve: 2}, []uint16{9, 2, 7, 10}, "6 - 2 8"), map[[2]int]bool{}
	for key := range uint64(200) {
		s := *m.State.(*state)
		s.Redraw(2, &env.Chance{Key: key})
		values[[2]int{s.value(0), s.value(1)}] = true
		assert.True(t, s.value(0) > 6 && s.value(1) <= 2 && s.value(3) > 8)
	}
	assert.Len(t, values, 4*2)
}

func TestConfigsThatCannotBePlayed(t *testing.T) {
	_, err := New(Config{Players: 2, Values: 10, Lots: 2})
	require.ErrorContains(t, err, "with 2 players it must be 1 to 1")
	_, err = New(Config{Players: 2, Values: 10, Lots: 1, Reserve: 11})
	require.ErrorContains(t, err, "must be 0 to 10")
}

func TestReportRows(t *testing.T) {
	m, rows := play(t, Config{Format: allPay, Lots: 2, Overbid: true}, []uint16{9, 8, 7}, "3 5 -  4 2"), map[int][][]any{}
	study.Read(*m.Chance.Log, m.State, func(table int, row ...any) { rows[table] = append(rows[table], row) })
	assert.Equal(t, [][]any{{1, 1, 8, 5, 8, 0}, {2, 0, 9, 4, 6, 1}}, rows[lotsTable])
	assert.Equal(t, [][]any{{1, 0, 9, 3}, {1, 1, 8, 5}, {1, 2, 7, nil}, {2, 0, 9, 4}, {2, 2, 7, 2}}, rows[bidsTable])
}
