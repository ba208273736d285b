package games_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/encoding/experts"
	"longline/env"
	"longline/env/arena"
	"longline/env/bitset"
	"longline/env/bot"
	"longline/env/envtest"
	"longline/env/games"
)

const ownInstances = `[
	{"board": ["....", ".##.", ".###"], "pieces": [{"shape": ["##"], "count": 2}, {"shape": ["#"], "value": 9}, {"shape": ["####"]}]},
	{"board": ["######", "##.###"], "pieces": [{"shape": ["#", "#", "#"], "required": true}, {"shape": ["##", "#."], "required": true},
		{"shape": ["##", ".#"], "arrow": true, "count": 3}]}]`

var largeInstances = `[{"board": [` + strings.Repeat(`".#################", `, 16) + `".................."], "pieces": [
	{"shape": [` + strings.Repeat(`"################", `, 15) + `"################"], "value": 3000}, {"shape": ["##", "#.", "#."], "mirror": false}]},
	{"board": ["##"], "pieces": [{"shape": ["#"], "required": true, "turn": false}, {"shape": ["##"]}]}]`

const cargo = `[{"container": [300, 4, 5], "items": [{"size": [200, 3, 2], "count": 3, "turn": "upright"}, {"size": [9, 9, 9], "count": 0}, {"name": "<a>", "size": [4, 140, 2], "count": 4}]},
	{"container": [300, 4, 5], "items": [{"size": [200, 3, 2], "count": 5, "turn": [0, 0, 1]}, {"size": [1, 1, 1], "count": 2}]}]`

const tinyContent = `{"fish": [{"name": "f", "shape": ["##"]}], "lakes": [{"name": "l", "cards": [{"fish": "f", "free": 3, "arrow": 0}]}],
	"gear": [{"name": "d", "kind": "drill", "starter": true, "shape": ["#"]}, {"name": "r", "kind": "rod", "starter": true, "shape": ["#"]}],
	"quests": [{"name": "q", "vp": 1, "fish": {"f": 4}}]}`

// variants has, beside each game's defaults, the configs that take other paths.
var variants = map[string][]string{
	"fleet": {
		`{"players": 2}`, `{"players": 3, "setup": "expert", "auction": "first_price"}`, `{"auction": "second_price"}`,
		`{"players": 2, "content": {"boats": {"shrimp": {"copies": 2, "cost": 0}, "cod": {"copies": 2}, "lobster": {"copies": 2},
			"tuna": {"copies": 3, "cash": 40}, "processing": {"copies": 2}, "crab": {"copies": 2}},
			"licenses": {"tuna": {"copies": 8, "min_bid": 1}, "shrimp": {"copies": 8, "min_bid": 1}, "pub": {"vp": 100}}}}`,
	},
	"fleet-auction": {`{"players": 2, "auction": "second_price"}`},
	"kalapaniikki": {
		`{"players": 1, "max_days": 20}`, `{"players": 2, "gear_first": false, "finish_order": "rotate", "max_days": 15}`,
		`{"finish_order": "random", "target_vp": 2, "max_days": 9}`, `{"players": 1, "target_vp": 200, "max_days": 260}`,
		`{"players": 1, "max_days": 9, "content": ` + tinyContent + `}`,
	},
	"auction": {
		`{"players": 4, "lots": 3, "format": "english", "values": 100, "reserve": 30}`, `{"players": 3, "lots": 2, "overbid": false, "reserve": 2, "values": 4}`,
		`{"players": 4, "lots": 2, "format": "all_pay", "values": 3, "reward": "win"}`, `{"format": "second_price", "values": 2, "reserve": 2}`,
		`{"players": 3, "lots": 2, "format": "english", "overbid": false}`,
		`{"reveal": "price", "players": 4, "lots": 3, "format": "second_price", "overbid": false, "reserve": 2, "ranges": [[0, 3], [2, 9], [5, 5], [1, 10]]}`,
		`{"reveal": "winner", "players": 4, "lots": 3, "format": "second_price", "values": 4, "risk": 0.5}`,
		`{"reveal": "winner", "players": 4, "lots": 3, "overbid": false, "reserve": 3, "values": 6}`,
		`{"reveal": "price", "players": 3, "lots": 2, "format": "all_pay", "model": "wallet", "values": 83, "reward": "margin"}`,
		`{"reveal": "winner", "players": 3, "lots": 2, "format": "all_pay", "model": "mineral", "values": 3}`,
		`{"reveal": "price", "players": 3, "lots": 2, "model": "mineral", "values": 100, "reserve": 50}`,
		`{"model": "wallet", "format": "english", "ranges": [[0, 0], [0, 4]], "risk": 0.1}`, `{"model": "wallet", "format": "english", "players": 3, "values": 83}`,
	},
	"boxes": {
		`{"goal": "bins", "items": 14, "container": [4, 6], "order": "free", "lookahead": 2, "spaces": 3}`,
		`{"goal": "strip", "items": 9, "support": 0.7, "turn": "upright", "lookahead": 1}`,
		`{"source": "cut", "items": 12, "container": [5870, 2330, 2200], "turn": "never", "drop": false, "order": "free", "lookahead": "all"}`,
		`{"source": "cut", "goal": "bins", "items": 6, "container": [1, 2, 3]}`,
		`{"goal": "bins", "order": "free", "lookahead": 1, "instances": ` + cargo + `}`, `{"instances": ` + cargo + `}`,
	},
	"backpack": {
		`{"lookahead": 0, "split": "test"}`, `{"source": "planted", "width": 6, "height": 3, "split": "train"}`,
		`{"source": "random", "width": 8, "height": 8, "lookahead": 2}`, `{"source": "planted", "width": 1, "height": 9}`,
		`{"lookahead": 1, "instances": ` + ownInstances + `}`, `{"order": "free"}`, `{"order": "free", "lookahead": 1, "instances": ` + ownInstances + `}`,
		`{"source": "random", "width": 10, "height": 7, "lookahead": 0}`, `{"source": "planted", "width": 33, "height": 2, "lookahead": 3, "order": "free"}`,
		`{"instances": ` + largeInstances + `}`,
	},
}

var shipped = bot.Resources{Experts: experts.Find}

func build(t *testing.T, name, text string) *env.Game {
	t.Helper()
	var tree any
	require.NoError(t, json.Unmarshal([]byte(text), &tree))
	g, err := config.Game(name, tree)
	require.NoError(t, err)
	return g
}

func TestEveryGameConforms(t *testing.T) {
	for _, name := range games.Names() {
		for _, config := range append([]string{"{}"}, variants[name]...) {
			t.Run(name+config[:min(len(config), 50)], func(t *testing.T) { envtest.Conform(t, build(t, name, config), shipped) })
		}
	}
}

func TestRedrawsDiffer(t *testing.T) {
	for name, config := range map[string]string{"fleet": `{}`, "kalapaniikki": `{"max_days": 3}`, "backpack": `{"lookahead": 0}`} {
		m := env.NewMatch(build(t, name, config))
		m.Deal(1)
		for first := m.Seat; name == "kalapaniikki" && (m.Moves < 8 || m.Seat == first); {
			m.Step(m.Ask(t.Context(), envtest.Highest)) // on to the second trip of the day
		}
		assert.Greater(t, envtest.Redraws(t, m, m.Seat), 100, name)
	}
}

func TestSearchHoldsToWhatItsSeatHasSeen(t *testing.T) {
	// Only the first instance begins with a piece that is worth 2, so a larger one must follow, and needs the whole board.
	g := build(t, "backpack", `{"lookahead": 0, "instances": [
		{"board": ["##"], "pieces": [{"shape": ["#"], "value": 2}, {"shape": ["##"], "value": 5}]},
		{"board": ["##"], "pieces": [{"shape": ["#"], "count": 30}]}]}`)
	search, err := bot.New(g, "mcts", shipped)
	require.NoError(t, err)
	m := env.NewMatch(g)
	m.DealInstance(0, 0)
	assert.Equal(t, env.Pass, m.Ask(t.Context(), search.Bot))
}

func winRate(t *testing.T, g *env.Game, deals int, bots ...string) float64 {
	t.Helper()
	tournament, err := arena.New(g, arena.Bots(bots...), shipped)
	require.NoError(t, err)
	result, err := tournament.Run(t.Context(), arena.Options{Deals: deals})
	require.NoError(t, err)
	return *result.Bots[0].WinRate
}

func TestBotsRankAsTheyShould(t *testing.T) {
	fleet, fishing := build(t, "fleet", `{"players": 2}`), build(t, "kalapaniikki", `{"players": 2}`)
	fleet.Bots = append(fleet.Bots, env.Plain("eager", "takes the lowest legal action other than pass",
		func(_ env.State, legal env.Mask, _ *env.Rand) int {
			return legal.Nth(int(bitset.Bit(legal.Has(env.Pass))))
		}))

	assert.InDelta(t, 0.86, winRate(t, fleet, 2000, "eager", "random"), 0.02)
	assert.Greater(t, winRate(t, fleet, 1000, "heuristic", "random"), 0.97)
	rate := winRate(t, fleet, 1000, "heuristic", "eager")
	t.Logf("heuristic wins %.1f%% against eager", 100*rate)
	assert.Greater(t, rate, 0.80)
	assert.Greater(t, winRate(t, fishing, 500, "heuristic", "random"), 0.95)
	assert.Greater(t, winRate(t, fleet, 15, "mcts:sims=150", "heuristic"), 0.6)
}
