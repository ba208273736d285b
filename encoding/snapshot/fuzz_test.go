package snapshot

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/encoding/transcript"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
	"longline/env/envtest"
	"longline/env/games"
)

// recorded returns a batch that has finished a game and is in the middle of another.
func recorded(tb testing.TB, name string) *batch.Batch {
	tb.Helper()
	var short any
	if name == "kalapaniikki" {
		short = map[string]any{"players": int64(2), "max_days": int64(3)}
	}
	g, err := config.Game(name, short)
	require.NoError(tb, err)
	o := batch.Defaults()
	o.Record, o.Opponents, o.Extras = 1, []string{"random"}, []string{batch.Events}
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
	suggested, err := b.Suggest(context.Background(), bot.Random.New(nil))
	require.NoError(tb, err)
	var actions []int64
	for _, action := range suggested {
		actions = append(actions, int64(action))
	}
	_, err = b.Apply(context.Background(), batch.Change{Actions: actions}, nil)
	require.NoError(tb, err)
}

// FuzzSnapshots mends the checksum, so that the fuzzer gets past it.
func FuzzSnapshots(f *testing.F) {
	for _, name := range games.Names() {
		data := written(f, recorded(f, name))
		f.Add(data[:len(data)-4])
	}
	old, err := os.ReadFile("../../api/testdata/v1/search.snapshot")
	require.NoError(f, err)
	f.Add(old[:len(old)-4])
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Read(binary.LittleEndian.AppendUint32(bytes.Clone(data), wire.Checksum(0, data)), wire.FileLimits)
		if err != nil || s.NumEnvs > 4 {
			return
		}
		g, err := config.Game(s.Game, s.Config)
		if err != nil {
			return
		}
		s.Resources = bot.Resources{Sims: 4, Nodes: 100}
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
			require.NoError(t, transcript.Write(io.Discard, g, &record, b.Agents))
		}
	})
}
