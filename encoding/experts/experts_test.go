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
	return *result.Bots[0].WinRate
}

func TestEachExpertIsTheOneThatWasMeasured(t *testing.T) {
	for _, want := range []struct {
		game    string
		players int
		name    string
		wins    float64
	}{
		{"fleet", 2, "net-f480ebcba133249901c5c33c", 0.975},
		{"fleet", 3, "net-4af18b4b2564f2a7a9a8ac46", 0.87},
		{"fleet", 4, "net-c686d723aea8bb5460cc3852", 0.88},
		{"kalapaniikki", 2, "net-46527cc56629b59771044091", 0.68},
		{"kalapaniikki", 3, "net-af2729af21c8fdc91deb74a9", 0.45},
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
