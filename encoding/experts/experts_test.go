package experts

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env/arena"
	"longline/env/bot"
)

func standing(t *testing.T, game string, players, games int, bots ...string) arena.Standing {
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
	return result.Bots[0]
}

func TestEachExpertIsTheOneThatWasMeasured(t *testing.T) {
	for _, want := range []struct {
		game          string
		players       int
		first, second string
		rival         string
		wins          float64
	}{
		{"fleet", 2, "net-f480ebcba133249901c5c33c", "net-168a51d2667bb005f2411756", "expert-1", 0.61},
		{"fleet", 3, "net-4af18b4b2564f2a7a9a8ac46", "net-c75dedb23600ddbf13454701", "expert-1", 0.64},
		{"fleet", 4, "net-c686d723aea8bb5460cc3852", "net-190473efff5c3a7bf9daa727", "expert-1", 0.49},
		{"kalapaniikki", 2, "net-46527cc56629b59771044091", "net-d95de5c2eb5368b4f18f7a5b", "heuristic", 0.7},
		{"kalapaniikki", 3, "net-af2729af21c8fdc91deb74a9", "net-388a90c054f564ed232d5313", "heuristic", 0.6},
	} {
		assert.Equal(t, want.first, Find(1, want.game, want.players).Name)
		assert.Equal(t, want.second, Find(2, want.game, want.players).Name)
		assert.GreaterOrEqual(t, *standing(t, want.game, want.players, 3000, "expert", want.rival).WinRate, want.wins, want)
	}
}

func TestKalapaniikkiIsFairToExperts(t *testing.T) {
	for _, players := range []int{2, 3} {
		for turn, wins := range standing(t, "kalapaniikki", players, 9000, "expert").ByTurn {
			assert.InDelta(t, 1/float64(players), wins, 0.03, "place %d of %d", turn, players)
		}
	}
}

func TestSearchImprovesOnTheExpert(t *testing.T) {
	assert.Greater(t, *standing(t, "fleet", 2, 100, "mcts:net=expert-1,sims=40", "expert-1").WinRate, 0.52)
}

func TestTheExpertsTakeAtMostFiveMegabytes(t *testing.T) {
	names, err := fs.Glob(files, "*/*")
	require.NoError(t, err)
	size := 0
	for _, name := range names {
		data, err := files.ReadFile(name)
		require.NoError(t, err)
		size += len(data)
	}
	assert.LessOrEqual(t, size, 5_000_000)
}
