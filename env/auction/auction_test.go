package auction

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/envtest"
)

// filled has the defaults for the keys that a test leaves out, where 0 is no value.
func filled(c Config) Config {
	c.Model, c.Reveal, c.Risk, c.Reward = cmp.Or(c.Model, private), cmp.Or(c.Reveal, revealBids), cmp.Or(c.Risk, 1), cmp.Or(c.Reward, env.RewardScore)
	return c
}

// play deals these values, and takes the moves: a bid's amount, or "-" to pass. Ties go to seat 1, and a hidden worth is 6.
func play(t *testing.T, c Config, values []uint16, moves string) *env.Match {
	t.Helper()
	c.Players, c.Values, c.Lots, c.Reward = len(values), max(c.Values, 10), max(c.Lots, 1), env.RewardScore
	g, err := New(filled(c))
	require.NoError(t, err)
	m, tape := env.NewMatch(g), new(env.Tape)
	for _, value := range values {
		tape.Outcomes[valuePile] = append(tape.Outcomes[valuePile], value-1)
	}
	tape.Outcomes[tiePile], m.Chance.Log = []uint16{1}, new(env.Log)
	tape.Outcomes[worthPile] = []uint16{5}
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

func TestCommonWorths(t *testing.T) {
	assert.Equal(t, env.Scores{0, 24 - 29, 0}, play(t, Config{Model: wallet, Format: firstPrice, Overbid: true}, []uint16{9, 8, 7}, "3 29 4").State.Scores())
	assert.Equal(t, env.Scores{6 - 4, 0}, play(t, Config{Model: mineral, Format: secondPrice, Overbid: true}, []uint16{12, 1}, "9 4").State.Scores())
}

func TestRiskBendsTheRewardAndNotTheScore(t *testing.T) {
	m := play(t, Config{Format: allPay, Risk: 0.5, Overbid: true}, []uint16{9, 10}, "4 6")
	assert.Equal(t, env.Scores{-4, 4}, m.State.Scores())
	assert.Equal(t, [env.MaxPlayers]float32{-2, 2}, m.Returns())
	forfeited := play(t, Config{Format: allPay, Risk: 0.5, Values: 16, Overbid: true}, []uint16{9, 10}, "4")
	assert.Equal(t, [env.MaxPlayers]float32{0, -4}, forfeited.Returns())
}

func TestValuesAreDrawnFromEachSeatsRange(t *testing.T) {
	g, err := New(filled(Config{Players: 3, Values: 10, Lots: 1, Ranges: [][]int{{0, 2}, {7, 7}, {9, 10}}}))
	require.NoError(t, err)
	m, drawn := env.NewMatch(g), map[[env.MaxPlayers]uint8]bool{}
	for seed := range uint64(200) {
		m.Deal(seed)
		drawn[m.State.(*state).Worth] = true
	}
	assert.ElementsMatch(t, [][env.MaxPlayers]uint8{{0, 7, 9}, {1, 7, 9}, {2, 7, 9}, {0, 7, 10}, {1, 7, 10}, {2, 7, 10}}, slices.Collect(maps.Keys(drawn)))
}

func TestWhatEachRevealTellsALoser(t *testing.T) {
	for reveal, want := range map[string][]string{
		revealBids:   {"Seat 0 bids 3 for lot 1.", "Seat 1 bids 5 for lot 1.", "Seat 2 (you) bids 4 for lot 1.", "Seat 1 wins lot 1 for 5.", "Seat 0 pays 3 for lot 1 all the same.", "Seat 2 (you) pays 4 for lot 1 all the same."},
		"price":      {"Seat 1 wins lot 1 for 5.", "Seat 2 (you) pays 4 for lot 1."},
		revealWinner: {"Seat 1 wins lot 1.", "Seat 2 (you) pays 4 for lot 1."},
	} {
		m := play(t, Config{Format: allPay, Reveal: reveal, Overbid: true}, []uint16{9, 8, 7}, "3 5 4")
		assert.Equal(t, want, m.Game.Tell(*m.Chance.Log, 2)[5:], reveal)
	}
}

// A seat's observation stands for just one history as it was told it, and the other way round. So it recalls all, and sees no more.
func TestObservationsSayWhatASeatWasTold(t *testing.T) {
	for _, format := range []string{firstPrice, secondPrice, allPay, english} {
		for _, reveal := range []string{revealBids, "price", revealWinner} {
			g, err := New(filled(Config{Players: 4, Values: 3, Lots: 2, Format: format, Reveal: reveal, Overbid: true}))
			require.NoError(t, err)
			m, r, pairs, row := env.NewMatch(g), env.Rand(0), map[string]string{}, make([]byte, g.ObsSize)
			compare := func(seat int) {
				m.State.Observe(seat, row)
				told := fmt.Sprint(slices.Collect(g.Seen(*m.Chance.Log, seat)))
				for one, other := range map[string]string{told: string(row), string(row): told} {
					if before, seen := pairs[one]; seen && before != other {
						require.Equal(t, before, other, "%s, %s", format, reveal)
					}
					pairs[one] = other
				}
			}
			for seed := range uint64(1000) {
				m.Chance.Log = new(env.Log)
				for m.Deal(seed); !m.Over(); m.Step(m.Legal.Pick(&r)) {
					compare(m.Seat)
				}
				compare(0)
			}
		}
	}
}

func TestARedrawFindsEveryWayToAHiddenSecondPrice(t *testing.T) {
	m := play(t, Config{Format: secondPrice, Reveal: "price", Lots: 2, Reserve: 7, Overbid: true}, []uint16{9, 2, 7, 10}, "7 10 9 -")
	found := map[[3]int]bool{}
	for key := range uint64(400) {
		s := *m.State.(*state)
		s.Redraw(0, &env.Chance{Key: key})
		require.NoError(t, s.Check())
		l := &s.Sales[0]
		found[[3]int{l.bid(1), l.bid(2), l.bid(3)}] = true
	}
	assert.Len(t, found, 2*7, "the winner has bid 9 or 10, and of the other two, one 9 and one at most that")
}

func TestARedrawnWorthFollowsTheSignal(t *testing.T) {
	const draws = 20_000
	m, counts := play(t, Config{Format: firstPrice, Model: mineral, Values: 10, Overbid: true}, []uint16{9, 2}, ""), [11]float64{}
	for key := range uint64(draws) {
		s := *m.State.(*state)
		s.Redraw(0, &env.Chance{Key: key})
		counts[s.Hidden]++
	}
	assert.Zero(t, counts[4])
	assert.InDelta(t, 2, counts[5]/counts[10], 0.12)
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
	for words, change := range map[string]func(*Config){
		"with 2 players it must be 1 to 1": func(c *Config) { c.Lots = 2 },
		"must be 0 to 10":                  func(c *Config) { c.Reserve = 11 },
		"must be 0 to 20":                  func(c *Config) { c.Reserve, c.Model = 21, wallet },
		"may add up to 300":                func(c *Config) { c.Players, c.Values, c.Model = 3, 100, wallet },
		"config.overbid is false":          func(c *Config) { c.Overbid, c.Model = false, mineral },
		"needs the reward score":           func(c *Config) { c.Risk, c.Reward = 0.5, env.RewardWin },
		"does not go with the model":       func(c *Config) { c.Ranges, c.Model = [][]int{{1, 2}, {1, 2}}, mineral },
		"each of the 2 players, and not 1": func(c *Config) { c.Ranges = [][]int{{1, 2}} },
		"ranges[1] is [3 2]":               func(c *Config) { c.Ranges = [][]int{{1, 2}, {3, 2}} },
		"ranges[0] is [1 11]":              func(c *Config) { c.Ranges = [][]int{{1, 11}, {1, 2}} },
		"ranges[0] is [1]":                 func(c *Config) { c.Ranges = [][]int{{1}, {1, 2}} },
	} {
		c := Defaults()
		change(&c)
		_, err := New(c)
		assert.ErrorContains(t, err, words)
	}
}

func TestReportRows(t *testing.T) {
	m, rows := play(t, Config{Format: allPay, Lots: 2, Overbid: true}, []uint16{9, 8, 7}, "3 5 -  4 2"), map[int][][]any{}
	m.Game.Study.Read(*m.Chance.Log, m.State, func(table int, row ...any) { rows[table] = append(rows[table], row) })
	assert.Equal(t, [][]any{{1, 1, 8, 5, 8, 0, 3}, {2, 0, 9, 4, 6, 1, 5}}, rows[lotsTable])
	assert.Equal(t, [][]any{{1, 0, 9, 3}, {1, 1, 8, 5}, {1, 2, 7, nil}, {2, 0, 9, 4}, {2, 2, 7, 2}}, rows[bidsTable])
}
