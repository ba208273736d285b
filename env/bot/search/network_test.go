package search

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bot/network"
)

// doors is a game for one that never ends or scores. Its first move chooses one of three doors, which it then shows.
type doors struct {
	env.State
	chosen [3]byte
}

func (s *doors) Legal(m env.Mask) int {
	m.AddBits(0, 0b111)
	return 0
}

func (s *doors) Apply(action int, _ *env.Chance) {
	if s.chosen == [3]byte{} {
		s.chosen[action] = 1
	}
}

func (s *doors) Observe(_ int, row []byte) { copy(row, s.chosen[:]) }
func (s *doors) Redraw(int, *env.Chance)   {}
func (s *doors) CopyFrom(other env.State)  { *s = *other.(*doors) }
func (s *doors) Scores() env.Scores        { return env.Scores{} }

func TestASearchGoesWhereTheNetworkSeesMostValue(t *testing.T) {
	g := &env.Game{
		Spec:      env.Spec{Game: "doors", Players: 1, Actions: make([]string, 3), Layout: env.Layout{ObsSize: 3}},
		NewStates: func(int) []env.State { return []env.State{new(doors)} },
	}
	// It likes all doors alike, and so takes the first. Its values behind them are 0, -0.5 and 0.5.
	layer := network.Dense{Inputs: 3, Weights: []float32{10: -0.5, 11: 0.5}, Bias: make([]float32, 4)}
	n, err := network.New(network.Kind{Game: "doors", PointsPerWin: 10}, []network.Dense{layer})
	require.NoError(t, err)
	player, err := n.Player(g, 0)
	require.NoError(t, err)
	m := env.NewMatch(g)
	m.Settle()
	assert.Equal(t, 2, m.Ask(t.Context(), WithNetwork(g, player).New(map[string]float64{"sims": 20, "horizon": 1})))
}
