package arena

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/bot"
	"longline/env/fleet"
)

func tournament(t *testing.T, players int, bots ...string) *Tournament {
	t.Helper()
	c := fleet.Defaults()
	c.Players = players
	g, err := fleet.New(c)
	require.NoError(t, err)
	g.Bots = append(g.Bots, bot.Random)
	made, err := New(g, bots, bot.Resources{})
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
