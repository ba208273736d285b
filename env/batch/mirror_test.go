package batch

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/games"
)

// newMirror is full of bytes that no frame has.
func newMirror(b *Batch) (m Mirror) {
	for _, c := range b.Frame.Columns {
		m = append(m, bytes.Repeat([]byte{0xee}, b.Options.NumEnvs*c.Mirrored(b.Game).RowSize))
	}
	return m
}

func TestAMirrorGetsTheWholeFrameEvenOfEnvsThatDidNotMove(t *testing.T) {
	const envs = 515
	only := make([]bool, envs)
	for i := range only {
		only[i] = i%5 > 0
	}
	for _, name := range games.Names() {
		b := start(t, game(t, name, env.RewardMargin), envs, From(0), func(o *Options) { o.Autoreset, o.Threads = SameStep, 2 })
		twin := b.Clone()
		for range 20 {
			actions := choose(twin, nil)
			b.Mirror = newMirror(b)
			_, err := b.Step(t.Context(), actions, only)
			require.NoError(t, err)
			_, err = twin.Step(t.Context(), actions, only)
			require.NoError(t, err)
			again := newMirror(b)
			b.Clone().Reflect(again)
			for k := range twin.Frame.Columns {
				want := plainly(twin, &twin.Frame.Columns[k])
				require.True(t, bytes.HasPrefix(b.Mirror[k], want) && bytes.HasPrefix(again[k], want), "%s, column %d", name, k)
			}
		}
	}
}

func plainly(b *Batch, c *Column) (column []byte) {
	if !c.Packed {
		return b.Frame.Used(c)
	}
	for i := range b.slots {
		for action := range b.Game.Actions {
			column = append(column, bitset.Bit(allows(b, i, action)))
		}
	}
	return column
}
