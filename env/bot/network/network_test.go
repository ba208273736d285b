package network

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/fleet"
)

func game(tb testing.TB) *env.Game {
	tb.Helper()
	g, err := fleet.New(fleet.Defaults())
	require.NoError(tb, err)
	return g
}

// random has layers of these sizes, with weights that keep the outputs of a size with the inputs.
func random(sizes ...int) (layers []Dense) {
	r := env.Rand(1)
	draw := func(n, inputs int) (numbers []float32) {
		for range n {
			numbers = append(numbers, float32(r.IntN(2001)-1000)/float32(300*math.Sqrt(float64(inputs))))
		}
		return numbers
	}
	for i, outputs := range sizes[1:] {
		layers = append(layers, Dense{sizes[i], draw(sizes[i]*outputs, sizes[i]), draw(outputs, sizes[i])})
	}
	return layers
}

func player(tb testing.TB, kind Kind, temperature float64, layers []Dense) *Player {
	tb.Helper()
	kind.Game = "fleet"
	n, err := New(kind, layers)
	require.NoError(tb, err)
	p, err := n.Player(game(tb), temperature)
	require.NoError(tb, err)
	return p
}

// positions visits those of a few games.
func positions(tb testing.TB, visit func(m *env.Match)) {
	tb.Helper()
	m, r := env.NewMatch(game(tb)), env.Rand(0)
	for seed := range uint64(2) {
		for m.Deal(seed); !m.Over(); m.Step(m.Legal.Pick(&r)) {
			visit(m)
		}
	}
}

// obvious is the network as a textbook has it, in float64.
func obvious(kind Kind, layers []Dense, m *env.Match) (x []float64) {
	obs := make([]byte, m.Game.ObsSize)
	m.State.Observe(m.Seat, obs)
	for _, f := range m.Game.Fields {
		for _, b := range obs[f.Offset:][:f.Size()] {
			x = append(x, map[string]float64{"raw": float64(b), "scaled": float64(b) / float64(f.Max), "log1p": math.Log1p(float64(b))}[kind.Input])
		}
	}
	for action := 0; action < len(m.Game.Actions) && kind.MaskInput; action++ {
		x = append(x, float64(bitset.Bit(m.Legal.Has(action))))
	}
	for i, d := range layers {
		y := make([]float64, len(d.Bias))
		for out := range y {
			y[out] = float64(d.Bias[out])
			for in := range x {
				y[out] += float64(d.Weights[out*len(x)+in]) * x[in]
			}
			if i < len(layers)-1 {
				y[out] = map[string]float64{"relu": max(y[out], 0), "tanh": math.Tanh(y[out])}[kind.Activation]
			}
		}
		x = y
	}
	return x[:len(m.Game.Actions)]
}

func logits(p *Player, m *env.Match) (all []float32) {
	p.EvaluateOne(m.State, m.Legal, LogitsAndValue, func(e *Evaluation) { all = slices.Clone(e.out[:len(m.Game.Actions)]) })
	return all
}

var kinds = []Kind{{Input: "raw", Activation: "relu"}, {Input: "scaled", Activation: "tanh"}, {Input: "log1p", Activation: "relu", MaskInput: true}}

func layersFor(kind Kind) []Dense { return random(186+80*int(bitset.Bit(kind.MaskInput)), 130, 33, 81) }

func TestANetworkComputesWhatATextbookSays(t *testing.T) {
	for _, kind := range kinds {
		layers := layersFor(kind)
		p := player(t, kind, 0, layers)
		positions(t, func(m *env.Match) {
			want, best := obvious(kind, layers, m), m.Legal.Nth(0)
			require.InDeltaSlice(t, want, logits(p, m), 1e-3)
			for action := range m.Legal.All() {
				if want[action] > want[best] {
					best = action
				}
			}
			require.Equal(t, best, p.Act(t.Context(), m.State, m.Legal, nil))
		})
	}
}

// The digest is the same on every processor. CI also checks it on an emulated Arm.
func TestEveryKernelGivesTheSameBits(t *testing.T) {
	defer func(usual kernel) { fastest = usual }(fastest)
	for _, k := range kernels() {
		fastest = k
		var digest uint64
		for _, kind := range kinds {
			p, r, chances := player(t, kind, 0.7, layersFor(kind)), env.Rand(0), make([]float32, 80)
			positions(t, func(m *env.Match) {
				p.EvaluateOne(m.State, m.Legal, Logits, func(e *Evaluation) { e.Probabilities(chances) })
				for _, x := range slices.Concat(logits(p, m), chances, p.worth[:]) {
					digest = env.Hash(digest, uint64(math.Float32bits(x)))
				}
				digest = env.Hash(digest, uint64(p.Act(t.Context(), m.State, m.Legal, &r)))
			})
		}
		t.Log("checked", k.name)
		assert.Equal(t, uint64(0x1950c8607590f9b7), digest, k.name)
	}
}

func TestASamplingNetworkTakesEachActionAsOftenAsItsSoftmaxSays(t *testing.T) {
	const temperature, draws = 4, 20_000
	layers, m, r := layersFor(kinds[2]), env.NewMatch(game(t)), env.Rand(0)
	p := player(t, kinds[2], temperature, layers)
	m.Deal(0)
	m.Step(m.Legal.Nth(1))
	want, seen, said, sum := make([]float64, 80), make([]float64, 80), make([]float32, 80), 0.0
	for action := range m.Legal.All() {
		want[action] = math.Exp(obvious(kinds[2], layers, m)[action] / temperature)
		sum += want[action]
	}
	for action := range want {
		want[action] /= sum
	}
	for range draws {
		seen[p.Act(t.Context(), m.State, m.Legal, &r)] += 1.0 / draws
	}
	p.EvaluateOne(m.State, m.Legal, Logits, func(e *Evaluation) { e.Probabilities(said) })
	assert.InDeltaSlice(t, want, said, 1e-5)
	assert.InDeltaSlice(t, want, seen, 0.01)
}

func TestSumsThatOverflowStillGiveALegalAction(t *testing.T) {
	layers := layersFor(kinds[0])
	for _, d := range layers {
		for i := range d.Weights {
			d.Weights[i] *= 1e30
		}
	}
	for _, temperature := range []float64{0, 1} {
		p, r := player(t, kinds[0], temperature, layers), env.Rand(0)
		positions(t, func(m *env.Match) { require.True(t, m.Legal.Has(p.Act(t.Context(), m.State, m.Legal, &r))) })
	}
}

func TestANetworkThatDoesNotFitSaysWhichSizesDiffer(t *testing.T) {
	for want, layers := range map[string][]Dense{
		"takes 132 inputs, but fleet for 4 with this config gives 186": random(132, 80),
		"gives 82 outputs, but fleet with this config has 80 actions":  random(186, 82),
		"layer 1 takes 7 inputs, but layer 0 gives 8":                  append(random(186, 8), random(7, 80)...),
		"layer 0 holds a NaN": {{1, []float32{float32(math.NaN())}, []float32{0}}},
	} {
		n, err := New(Kind{Game: "fleet"}, layers)
		if err == nil {
			_, err = n.Player(game(t), 0)
		}
		assert.ErrorContains(t, err, want)
	}
}

func BenchmarkMoves(b *testing.B) {
	defer func(usual kernel) { fastest = usual }(fastest)
	p := player(b, kinds[2], 0, random(266, 256, 256, 81))
	var matches []*env.Match
	positions(b, func(m *env.Match) {
		matches = append(matches, env.NewMatch(m.Game))
		matches[len(matches)-1].CopyFrom(m)
	})
	for _, k := range kernels() {
		b.Run(k.name, func(b *testing.B) {
			fastest = k
			actions := make([]int16, env.MostAtOnce)
			for i := 0; b.Loop(); i++ {
				p.ActAll(b.Context(), matches[i%(len(matches)-len(actions)):][:len(actions)], actions)
			}
		})
	}
}
