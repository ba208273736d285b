package search

import (
	"math"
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

func behindDoors(t *testing.T) (*env.Match, env.Bot) {
	t.Helper()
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
	return m, WithNetwork(g, player).New(map[string]float64{"sims": 20, "horizon": 1})
}

func TestASearchGoesWhereTheNetworkSeesMostValue(t *testing.T) {
	m, searcher := behindDoors(t)
	assert.Equal(t, 2, m.Ask(t.Context(), searcher))
}

func TestASearchShowsTheValuesThatItHasSeen(t *testing.T) {
	m, searcher := behindDoors(t)
	f := Findings{make([]float32, 3), make([]float32, 3), make([]int32, 3)}
	assert.Equal(t, 2, searcher.(*Searcher).Analyze(t.Context(), m.State, m.Legal, m.Luck(), f))
	assert.Equal(t, []float32{0, -0.5, 0.5}, f.Values)
	assert.Equal(t, []int32{8, 3, 8}, f.Visits, "the worse rival drops out after one round")
	worse, better := math.Exp(-math.Sqrt(3)), math.Exp(math.Sqrt(8))
	sum := 1 + worse + better
	assert.InDeltaSlice(t, []float64{1 / sum, worse / sum, better / sum}, f.Chances, 1e-6)
}
