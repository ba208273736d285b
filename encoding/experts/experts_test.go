package experts

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env/arena"
	"longline/env/bot"
)

func winRate(t *testing.T, game string, players, games int, bots ...string) float64 {
	t.Helper()
	if testing.Short() {
		t.Skip("make test-experts plays these games")
	}
	g, err := config.Game(game, map[string]any{"players": int64(players)})
	require.NoError(t, err)
	tournament, err := arena.New(g, arena.Bots(bots...), bot.Resources{Experts: Find})
	require.NoError(t, err)
	result, err := tournament.Run(t.Context(), arena.Options{Deals: games / players})
	require.NoError(t, err)
	return result.Bots[0].WinRate
}

func TestEachExpertIsAsReleasedAndAsStrong(t *testing.T) {
	for _, want := range []struct {
		game    string
		players int
		name    string
		wins    float64
	}{
		{"fleet", 2, "net-ad07951848590eff2931db0e", 0.975},
		{"fleet", 3, "net-b228e5756c7d9255a1da4439", 0.87},
		{"fleet", 4, "net-a678a00b185088fa40dfc700", 0.88},
		{"kalapaniikki", 2, "net-83f28ad4d9251b8f8eb420f4", 0.68},
		{"kalapaniikki", 3, "net-d312802b17ded4e1bf9d57ae", 0.45},
	} {
		assert.Equal(t, want.name, Find(want.game, want.players).Name)
		assert.GreaterOrEqual(t, winRate(t, want.game, want.players, 3000, "expert", "heuristic"), want.wins, want)
	}
}

func TestSearchImprovesOnTheExpert(t *testing.T) {
	assert.Greater(t, winRate(t, "fleet", 2, 100, "mcts:net=expert,sims=40", "expert"), 0.52)
}

func TestTheExpertsTakeAtMostFourMegabytes(t *testing.T) {
	entries, err := files.ReadDir(".")
	require.NoError(t, err)
	size := 0
	for _, entry := range entries {
		data, err := files.ReadFile(entry.Name())
		require.NoError(t, err)
		size += len(data)
	}
	assert.LessOrEqual(t, size, 4_000_000)
}
