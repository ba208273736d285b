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
		tree, err := files.Parse(data, false)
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
