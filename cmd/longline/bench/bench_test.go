package bench

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env/games"
)

// BenchmarkBatch is what to profile. It includes choosing the actions.
func BenchmarkBatch(b *testing.B) {
	const envs = 4096
	for _, name := range games.Names() {
		b.Run(name, func(b *testing.B) {
			g, err := config.Game(name, nil)
			require.NoError(b, err)
			p, err := Batch(b.Context(), g, Case{Envs: envs, Threads: 1})
			require.NoError(b, err)
			var r run
			for b.Loop() {
				r.call(b.Context(), p)
			}
			require.NoError(b, r.err)
			b.ReportMetric(float64(r.busy)/float64(r.steps), "ns/step")
		})
	}
}

type idle struct{}

func (idle) Choose()                                {}
func (idle) Step(context.Context) (int, int, error) { return 0, 0, nil }

func TestARunThatCountsNoStepsEnds(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := Run(ctx, Case{}, []Player{idle{}}, time.Millisecond)
	require.ErrorContains(t, err, "no step was counted")
}
