package arena

import (
	"encoding/json"
	"math"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/bot"
	"longline/env/fleet"
	"longline/env/report"
)

func tournament(t *testing.T, players int, bots ...string) *Tournament {
	t.Helper()
	c := fleet.Defaults()
	c.Players = players
	g, err := fleet.New(c)
	require.NoError(t, err)
	g.Bots = append(g.Bots, bot.Random)
	made, err := New(g, Bots(bots...), bot.Resources{})
	require.NoError(t, err)
	return made
}

func run(t *testing.T, tournament *Tournament, o Options) *Result {
	t.Helper()
	result, err := tournament.Run(t.Context(), o)
	require.NoError(t, err)
	return result
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	const runs = 600
	mirror := tournament(t, 2, "random", "random")
	trueScore := run(t, mirror, Options{Deals: 30_000, Seed: runs}).Bots[0].MeanScore
	var rates, scores float64
	for seed := range uint64(runs) {
		bot := run(t, mirror, Options{Deals: 50, Seed: seed}).Bots[0]
		rates += float64(bitset.Bit(bot.CI95[0] <= 0.5 && 0.5 <= bot.CI95[1]))
		scores += float64(bitset.Bit(bot.ScoreCI95[0] <= trueScore && trueScore <= bot.ScoreCI95[1]))
	}
	t.Logf("coverage: %.1f%% for the win rate, %.1f%% for the score", 100*rates/runs, 100*scores/runs)
	assert.InDelta(t, 0.95, rates/runs, 0.025)
	assert.InDelta(t, 0.95, scores/runs, 0.025)
}

func TestEachDealIsPlayedInEveryRotation(t *testing.T) {
	var seatings [][]string
	var decks [][]uint16
	run(t, tournament(t, 3, "heuristic", "random"), Options{Deals: 2, Keep: func(r *env.Record, agents []string) error {
		seatings, decks = append(seatings, agents), append(decks, r.Outcomes[1])
		return nil
	}})
	const h, r = "heuristic", "random"
	assert.Equal(t, [][]string{{h, r, r}, {r, h, r}, {r, r, h}}, seatings[:3])
	assert.Equal(t, decks[0], decks[2])
	assert.NotEqual(t, decks[0], decks[3])
}

func TestResultsDoNotDependOnCores(t *testing.T) {
	league := tournament(t, 2, "heuristic", "heuristic:jump=3", "random")
	many := run(t, league, Options{Deals: 600})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	assert.Equal(t, many, run(t, league, Options{Deals: 600}))
	assert.Equal(t, 3600, many.Games)
	assert.Nil(t, many.Cross[0][0])
	assert.InDelta(t, 1, *many.Cross[0][1]+*many.Cross[1][0], 1e-9)
}

func TestRatingsAreElos(t *testing.T) {
	// With the added tie, each finishes ahead of the next in 3 of 4 meetings, and the first of the last in 9 of 10.
	r := newRatings(3)
	for _, pair := range [][4]int{{0, 1, 59, 19}, {1, 2, 59, 19}, {0, 2, 44, 4}} {
		for game := range pair[2] + pair[3] + 1 {
			points := map[bool]float64{true: 1}[game < pair[2]]
			if game == pair[2]+pair[3] {
				points = 0.5
			}
			r.meet(pair[0], pair[1], points)
			r.meet(pair[1], pair[0], 1-points)
			r.endDeal()
		}
	}
	for i, rating := range r.fit() {
		assert.InDelta(t, float64(1-i)*400*math.Log10(3), rating.Mean, 0.1)
	}
}

func TestABotThatNeverLosesHasARatingWithNoUpperLimit(t *testing.T) {
	r := newRatings(2)
	for range 1000 {
		r.meet(0, 1, 1)
		r.meet(1, 0, 0)
		r.endDeal()
	}
	best := r.fit()[0]
	assert.InDelta(t, 200*math.Log10(1000.5/0.5), best.Mean, 0.1)
	assert.Greater(t, best.Mean-best.CI95[0], 100.0)
	assert.Equal(t, report.Interval{math.Inf(-1), -best.CI95[0]}, r.fit()[1].CI95)
	text, err := json.Marshal(best)
	require.NoError(t, err)
	assert.Contains(t, string(text), ",null]")
}

func TestRatingsIntervalsCoverTheTruth(t *testing.T) {
	const runs = 400
	three := tournament(t, 3, "heuristic", "heuristic:jump=3", "heuristic:shade=1")
	truth, covered := run(t, three, Options{Deals: 8000, Seed: runs}), 0.0
	for seed := range uint64(runs) {
		for i, bot := range run(t, three, Options{Deals: 25, Seed: seed}).Bots {
			covered += float64(bitset.Bit(bot.Elo.CI95[0] <= truth.Bots[i].Elo.Mean && truth.Bots[i].Elo.Mean <= bot.Elo.CI95[1]))
		}
	}
	t.Logf("coverage: %.1f%%", 100*covered/3/runs)
	assert.InDelta(t, 0.95, covered/3/runs, 0.025)
}

func TestAGuestThatMovesIllegallyEndsTheTournament(t *testing.T) {
	g := tournament(t, 2, "random").game
	for _, answer := range [][]int{nil, {-1, -1}, {9999, 9999}} {
		guest := Entrant{Name: "mine", Guest: func([]Turn) ([]int, error) { return answer, nil }}
		made, err := New(g, []Entrant{guest, {Bot: "random"}}, bot.Resources{})
		require.NoError(t, err)
		_, err = made.Run(t.Context(), Options{Deals: 1})
		assert.ErrorContains(t, err, `"mine"`)
	}
}
