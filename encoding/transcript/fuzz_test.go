package transcript

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env"
	"longline/env/bot"
	"longline/env/envtest"
	"longline/env/replay"
)

func FuzzTranscripts(f *testing.F) {
	// Without the content, the fuzzer spends its time on the moves.
	for name, short := range map[string]any{"fleet": nil, "kalapaniikki": map[string]any{"players": int64(2), "max_days": int64(3)}, "backpack": nil} {
		g, err := config.Game(name, short)
		require.NoError(f, err)
		g.Config = short
		m := env.NewMatch(g)
		m.Chance.Tape = new(env.Tape)
		m.Deal(0)
		envtest.PlayOut(f, m, []env.Bot{bot.Random.New(nil)})
		var record env.Record
		m.Record(&record)
		var line bytes.Buffer
		require.NoError(f, Write(&line, g, &record, nil))
		f.Add(line.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = Read(bytes.NewReader(data), func(g *env.Game, recorded *replay.Transcript) error {
			r, err := replay.New(g, recorded)
			if err == nil {
				err = new(replay.Arrays).Add(r)
				require.NoError(t, r.State.(env.Storer).Check())
			}
			return err
		})
	})
}
