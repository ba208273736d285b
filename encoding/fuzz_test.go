package encoding

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/batch"
	"longline/env/envtest"
	"longline/env/games"
)

// recorded returns a batch that has finished a game and is in the middle of another.
func recorded(tb testing.TB, name string) *batch.Batch {
	tb.Helper()
	var config any
	if name == "kalapaniikki" {
		config = map[string]any{"players": int64(2), "max_days": int64(3)}
	}
	g, err := NewGame(name, config)
	require.NoError(tb, err)
	o := batch.Defaults()
	o.Record, o.Opponents = 1, []string{"random"}
	b, err := batch.New(g, o)
	require.NoError(tb, err)
	require.NoError(tb, b.Start(context.Background(), batch.From(0)))
	for len(b.Records()) == 0 {
		stepRandomly(tb, b)
	}
	for range 4 {
		stepRandomly(tb, b)
	}
	return b
}

func stepRandomly(tb testing.TB, b *batch.Batch) {
	tb.Helper()
	suggested, err := b.Suggest(context.Background(), env.Random.New(nil))
	require.NoError(tb, err)
	var actions []int64
	for _, action := range suggested {
		actions = append(actions, int64(action))
	}
	_, err = b.Step(context.Background(), actions, nil)
	require.NoError(tb, err)
}

// FuzzSnapshots mends the checksum, so that the fuzzer gets past it.
func FuzzSnapshots(f *testing.F) {
	for _, name := range games.Names() {
		data, err := WriteSnapshot(recorded(f, name))
		require.NoError(f, err)
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := ReadSnapshot(binary.LittleEndian.AppendUint32(bytes.Clone(data), Checksum(0, data)), FileLimits)
		if err != nil || s.NumEnvs > 4 {
			return
		}
		g, err := NewGame(s.Game, s.Config)
		if err != nil {
			return
		}
		s.Budget = env.Budget{Sims: 4, Nodes: 100}
		b, err := batch.New(g, s.Options)
		if err != nil || s.Load(b) != nil {
			return
		}
		m := env.NewMatch(g)
		m.State.CopyFrom(b.State(0))
		envtest.Exercise(t, m, envtest.FastBots(t, g))
		for range 30 {
			stepRandomly(t, b)
		}
		for _, record := range b.Records() {
			require.NoError(t, WriteTranscript(io.Discard, g, &record, b.Agents))
		}
	})
}

func FuzzTranscripts(f *testing.F) {
	for _, name := range games.Names() {
		var line bytes.Buffer
		b := recorded(f, name)
		if name != "backpack" { // without the content, the fuzzer spends its time on the moves
			b.Game.Config = map[string]any{"fleet": nil, "kalapaniikki": map[string]int{"players": 2, "max_days": 3}}[name]
		}
		require.NoError(f, WriteTranscript(&line, b.Game, &b.Records()[0], b.Agents))
		f.Add(line.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = ReadTranscripts(bytes.NewReader(data), func(r *Replay) error {
			err := new(Arrays).Add(r)
			require.NoError(t, r.State.Check())
			return err
		})
	})
}

// fuzzFile plays whatever game a file for the config key gives.
func fuzzFile(f *testing.F, key string, names ...string) {
	f.Helper()
	f.Fuzz(func(t *testing.T, data []byte) {
		tree, err := parseDocument(data, false)
		for i := 0; i < len(names) && err == nil; i++ {
			if g, err := NewGame(names[i], map[string]any{key: tree}); err == nil {
				m := env.NewMatch(g)
				m.Deal(0)
				require.NoError(t, m.State.Check())
				envtest.Exercise(t, m, envtest.FastBots(t, g))
				require.NoError(t, m.State.Check())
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
