package batch

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

func TestAnInterruptedRolloutLeavesTheBatchWhole(t *testing.T) {
	options := func(o *Options) { o.Autoreset, o.Record, o.Extras = SameStep, 3, []string{Events} }
	g := game(t, "auction", "")
	b, undisturbed := start(t, g, 4, From(0), options), start(t, g, 4, From(0), options)
	advance(t, b, 9)
	advance(t, undisturbed, 9)
	ctx, cancel := context.WithCancel(t.Context())
	moves := 0
	_, counts, err := b.Roll(ctx, Plan{Steps: 50, Player: env.BotFunc(func(_ env.State, legal env.Mask, r *env.Rand) int {
		if moves++; moves == 90 {
			cancel()
		}
		return legal.Pick(r)
	})})
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, counts)
	for range 2 {
		assert.Equal(t, undisturbed.Frame, b.Frame)
		assert.Equal(t, undisturbed.Records(), b.Records())
		advance(t, b, 5)
		advance(t, undisturbed, 5)
	}
}
