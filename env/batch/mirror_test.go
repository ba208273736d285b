package batch

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/games"
	"longline/env/raw"
)

// newMirror is full of bytes that no frame has.
func newMirror(b *Batch, scaled bool) (m Mirror) {
	for _, c := range Mirrored(b.Game, b.Frame.Columns, scaled) {
		m = append(m, bytes.Repeat([]byte{0xee}, b.Options.NumEnvs*c.RowSize))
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
		for step := range 20 {
			actions, scaled := choose(twin, nil), step%3 == 1
			b.Mirror = newMirror(b, scaled)
			_, err := b.Step(t.Context(), actions, only)
			require.NoError(t, err)
			movers := slices.Clone(twin.Frame.Player)
			_, err = twin.Step(t.Context(), actions, only)
			require.NoError(t, err)
			again := newMirror(b, scaled)
			b.Clone().Reflect(again)
			for k := range twin.Frame.Columns {
				want := plainly(twin, &twin.Frame.Columns[k], scaled)
				require.True(t, bytes.HasPrefix(b.Mirror[1+k], want) && bytes.HasPrefix(again[1+k], want), "%s, column %d", name, k)
			}
			paid := make([]float32, envs)
			for i, seat := range movers {
				paid[i] = row(twin.Frame.Reward, i, b.Game.Players)[seat]
			}
			require.Equal(t, paid, b.Mirror.paid(), name)
			require.Equal(t, paid, again.paid(), name)
		}
	}
}

func plainly(b *Batch, c *Column, scaled bool) (column []byte) {
	if scaled && c.Name == "obs" {
		high, shares := b.Game.High(), make([]float32, len(c.Data))
		for i, n := range c.Data {
			shares[i] = float32(n) / high[i%len(high)]
		}
		return raw.Bytes(shares)
	}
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
