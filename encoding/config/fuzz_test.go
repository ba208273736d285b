package config

import (
	"testing"

	"github.com/stretchr/testify/require"

	"longline/encoding/files"
	"longline/env"
	"longline/env/envtest"
)

// fuzzFile plays whatever game a file for the config key gives.
func fuzzFile(f *testing.F, key string, names ...string) {
	f.Helper()
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := files.Parse(data, formatOf(names[0], func(string) {}), false)
		for i := 0; i < len(names) && err == nil; i++ {
			if g, err := Game(names[i], map[string]any{key: tree}); err == nil {
				m := env.NewMatch(g)
				m.Deal(0)
				require.NoError(t, m.State.(env.Storer).Check())
				envtest.Exercise(t, m, envtest.FastBots(t, g))
				require.NoError(t, m.State.(env.Storer).Check())
			}
		}
	})
}

func FuzzContent(f *testing.F) {
	f.Add([]byte("boats:\n  tuna: {copies: 5, cash: 9, cost: 0}\nlicenses:\n  cod: {copies: 8, min_bid: 1}\n"))
	f.Add([]byte(`{"fish": [{"name": "a", "shape": ["#"]}, {"name": "b", "shape": ["##", "#."]}], // a comment
		"lakes": [{"name": "l", "cards": [{"fish": "a", "free": 5}, {"fish": "b", "arrow": 4}]}],
		"quests": [{"name": "q", "vp": 7, "fish": {"a": 2, "B": 1}},]}`))
	fuzzFile(f, "content", "fleet", "fleet-auction", "kalapaniikki")
}

func FuzzInstances(f *testing.F) {
	f.Add([]byte(`{"board": [".##", "###"], "pieces": [{"shape": ["##"], "count": 2, "required": true}, {"shape": ["#"], "arrow": true, "value": 6}]}`))
	f.Add([]byte("version: 1\ninstances:\n- board: ['####']\n  pieces:\n  - shape: ['#', '#']\n- {board: ['.', '#'], pieces: [{shape: ['#']}]}\n"))
	fuzzFile(f, "instances", "backpack")
}

func FuzzCargo(f *testing.F) {
	f.Add([]byte(`{"container": [5, 4, 3], "items": [{"size": [1, 2, 3], "count": 4, "turn": [1, 0, 1]}]}`))
	f.Add([]byte("1\n2 ITEMS\n1 1\n10 10\n9 5\n2 4\n"))
	f.Add([]byte("1\n1 7\n20 20 20\n1\n1 10 0 7 1 3 1 4\n"))
	f.Add([]byte("name;length;width\na;1;2\n"))
	fuzzFile(f, "instances", "boxes")
}
