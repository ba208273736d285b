package batch

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bot/network"
)

// anyNetwork plays the game badly, but by what it sees.
func anyNetwork(g *env.Game) func(string) (*network.File, error) {
	r, layer := env.Rand(0), network.Dense{Inputs: g.ObsSize, Bias: make([]float32, len(g.Actions))}
	for range g.ObsSize * len(g.Actions) {
		layer.Weights = append(layer.Weights, float32(r.IntN(100))/100)
	}
	n, err := network.New(network.Kind{Game: g.Game, Input: "log1p"}, []network.Dense{layer})
	return func(string) (*network.File, error) { return &network.File{Network: n}, err }
}

func TestNetworksThatMoveTogetherPlayAsTheyDoOneByOne(t *testing.T) {
	for name, opponents := range map[string][]string{"fleet": {"net-0:temperature=1", "heuristic"}, "kalapaniikki": {"net-0"}} {
		g, n := game(t, name, env.RewardMargin), env.MostAtOnce+3
		options := func(o *Options) {
			o.Opponents, o.Seat, o.OnIllegal, o.Resources.Networks = opponents, 1, Forfeit, anyNetwork(g)
		}
		together, apart := start(t, g, n, From(0), options), start(t, g, n, From(0), options)
		require.Implements(t, (*env.BatchedBot)(nil), together.Bots[0])
		for seat, bot := range apart.Bots {
			if bot != nil {
				apart.Bots[seat] = struct{ env.Bot }{bot}
			}
		}
		for step := range 100 {
			actions, only := choose(apart, nil), slices.Repeat([]bool{true}, n)
			actions[step%n], only[7*step%n] = 1, false // often a forfeit
			for _, b := range []*Batch{together, apart} {
				_, err := b.Apply(t.Context(), Change{Actions: actions, Only: only}, nil)
				require.NoError(t, err)
			}
			require.Equal(t, apart.Frame, together.Frame, name)
		}
	}
}
