package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files/filetest"
	"longline/env/arena"
	"longline/env/report"
)

func TestAGameWithoutWinnersHasNoWinRate(t *testing.T) {
	bot := sayJSON[struct{ Bots []map[string]any }](t, "arena backpack heuristic --games 4").Bots[0]
	assert.Subset(t, bot, map[string]any{"win_rate": nil, "ci95": nil, "by_seat": nil, "by_turn": nil})
}

func TestWhereTheRewardIsTheScoreBotsAreRankedByIt(t *testing.T) {
	// At first price, who bids its whole value gains nothing, but is never behind one who overbids.
	const line = "arena auction truthful random heuristic --set players=2 --games 3000"
	var ranks []int
	for _, bot := range sayJSON[arena.Result](t, line).Bots {
		ranks = append(ranks, bot.Rank)
		assert.Equal(t, []any{bot.MeanScore, bot.ScoreCI95}, []any{bot.MeanReward, bot.RewardCI95})
		assert.Nil(t, bot.Elo)
	}
	assert.Equal(t, []int{2, 3, 1}, ranks)
	printed := say(t, line)
	assert.Regexp(t, `\n1 +heuristic +1\.\d\d +0\.\d\d to .*\n2 +truthful +0\.00`, printed)
	assert.NotContains(t, printed, "ahead")

	won := sayJSON[arena.Result](t, line+" --set reward=win").Bots[0]
	assert.InDelta(t, 2**won.WinRate-1, won.MeanReward, 1e-6)
	assert.NotNil(t, won.Elo)
}

func TestAnUnbeatenBotsEloHasNoUpperLimit(t *testing.T) {
	assert.Regexp(t, `heuristic +\+\d+ +\+\d+ or more\nrandom +-\d+ +-\d+ or less`, say(t, "arena fleet heuristic random --games 20"))
}

func TestWinsByTurnHaveIntervals(t *testing.T) {
	bot := sayJSON[arena.Result](t, "arena fleet heuristic --games 200").Bots[0]
	require.Len(t, bot.ByTurnCI95, 2)
	assert.InDelta(t, 0.07, bot.ByTurnCI95[0][1]-bot.ByTurn[0], 0.01)
	assert.Contains(t, say(t, "arena fleet heuristic --games 200"), rate(bot.ByTurn[1], bot.ByTurnCI95[1]))
}

func TestInstancesArePlayedInOrderAndIntervalsAreOverThem(t *testing.T) {
	t.Chdir(t.TempDir())
	var lines []string
	for value := 1; value <= 12; value++ {
		lines = append(lines, fmt.Sprintf(`{"board": ["#"], "pieces": [{"shape": ["#"], "value": %d}]}`, value))
	}
	write(t, "mine.jsonl", strings.Join(lines, "\n"))
	const line = "arena backpack heuristic --set instances=mine.jsonl --out games.jsonl"
	for flags, games := range map[string]int{"": 12, "--games=1000": 1008} {
		result := sayJSON[arena.Result](t, line+" "+flags)
		assert.Equal(t, []int{games, 12}, []int{result.Games, result.Instances})
		assert.InDeltaSlice(t, []float64{6.5 - 2.291, 6.5 + 2.291}, result.Bots[0].ScoreCI95[:], 1e-3)
		summaries := sayJSON[struct{ Summaries []report.Summary }](t, "report games.jsonl").Summaries
		assert.Equal(t, result.Bots[0].ScoreCI95, summaries[1].Groups[0].Means["score"].CI95)
	}
	say(t, line+" --games 3")
	assert.Equal(t, []replayedGame{{"backpack", 1, []int{1}, []int{0}}, {"backpack", 1, []int{2}, []int{0}}, {"backpack", 1, []int{3}, []int{0}}},
		sayJSON[struct{ Games []replayedGame }](t, "replay games.jsonl").Games)
	assert.Contains(t, say(t, line+" --games 1"), "1.00                 unknown")
}

func TestAReportKeepsLotsApartAndSaysWhatItsFiguresAre(t *testing.T) {
	t.Chdir(t.TempDir())
	say(t, "arena auction heuristic --games 300 --set players=3 --set lots=2 --out games.jsonl")
	printed := say(t, "report games.jsonl --csv out --plots out")
	assert.Regexp(t, `(?s)bids by value, for lot 1 .*\n9 [^\n]* 3\.00 ± 0\.00\n.*bids by value, for lot 2 .*\n9 [^\n]* 4\.00 ± 0\.00\n`, printed)
	assert.Regexp(t, `seats by turn \(0 starts\) +rows +share of rows +win rate.*\n0 +300 +33\.3% \(\d`, printed)
	assert.FileExists(t, "out/bids_by_value_lot_2.csv")

	say(t, "arena fleet heuristic --games 4 --out games.jsonl")
	assert.Regexp(t, `lots by license .* its seat won the game`, say(t, "report games.jsonl"))
}

func TestAgentsNamesAreKeptApartAndSteerNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	say(t, "arena fleet random random random random --games 8 --out games.jsonl")
	const names = `"a","a ","\u202eb","\u001b[2J"`
	write(t, "games.jsonl", strings.ReplaceAll(filetest.Read(t, "games.jsonl"), `"random","random","random","random"`, names))
	printed := say(t, "report games.jsonl --rows --csv out")
	for _, name := range []string{`a`, `"a "`, `"\u202eb"`, `"\x1b[2J"`} {
		assert.Contains(t, printed, "\n"+name+"  ")
	}
	table, err := os.ReadFile("out/seats_by_agent.csv")
	require.NoError(t, err)
	assert.Equal(t, 5, strings.Count(string(table), "\n"))
	assert.NotRegexp(t, "[\x1b\u202e]", printed+string(table)+say(t, "report games.jsonl --json"))
}
