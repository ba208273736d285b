package batch

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/encoding/experts"
	"longline/env"
)

func TestNetworksThatMoveTogetherPlayAsTheyDoOneByOne(t *testing.T) {
	for name, opponents := range map[string][]string{"fleet": {"expert:temperature=1", "heuristic"}, "kalapaniikki": {"expert:temperature=1"}} {
		g, n := game(t, name, env.RewardMargin), env.MostAtOnce+3
		options := func(o *Options) {
			o.Opponents, o.Seat, o.OnIllegal, o.Resources.Experts = opponents, 1, Forfeit, experts.Find
		}
		together, apart := start(t, g, n, From(0), options), start(t, g, n, From(0), options)
		require.NotNil(t, together.waiting)
		apart.waiting = nil
		for step := range 100 {
			actions, only := choose(apart, nil), slices.Repeat([]bool{true}, n)
			actions[step%n], only[7*step%n] = 1, false // often a forfeit
			for _, b := range []*Batch{together, apart} {
				_, err := b.Step(t.Context(), actions, only)
				require.NoError(t, err)
			}
			require.Equal(t, apart.Frame, together.Frame, name)
		}
	}
}
