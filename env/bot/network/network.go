// Package network plays a game with a trained network of dense layers.
//
// A network gives the same bits on every processor and code path. All of them add a
// layer's inputs in order, round each product before adding it, and run their vectors
// across the outputs. Its exp and tanh are its own, since those of package math may differ.
package network

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"longline/env"
	"longline/env/bitset"
)

// Kind says what a network is for, and how it is run.
type Kind struct {
	Game  string `json:"game" need:"true"`
	Input string `json:"input" enum:"raw,scaled,log1p"`
	// MaskInput is set if the mask follows the observation, as 0 and 1.
	MaskInput  bool   `json:"mask_input"`
	Activation string `json:"activation" enum:"relu,tanh"`
	// Menu is set if the game's [env.Menu] stands in for its observation and actions.
	Menu bool `json:"menu"`
	// PointsPerWin, if above 0, says what the value means: the seat's share of the win less an even share,
	// plus the growth of its lead, of which so many points count as a win.
	PointsPerWin int `json:"points_per_win" min:"0"`
	// Content, if set, is the [env.Spec.ContentHash] that it was trained on, or [Unrecorded].
	Content string `json:"content"`
}

// Unrecorded is the content of a network from before networks recorded theirs.
const Unrecorded = "unrecorded"

// Network never changes, and is safe for concurrent use.
type Network struct {
	Kind
	layers []layer
}

// Dense is a layer as trainers hold it: a row of Weights for each output.
type Dense struct {
	Inputs        int
	Weights, Bias []float32
}

// layer has its outputs padded to whole blocks. Each block's weights lie together, with a row for each input.
type layer struct {
	inputs, outputs int
	weights, bias   []float32
}

// New checks the layers, and lays them out for play.
func New(kind Kind, layers []Dense) (*Network, error) {
	if len(layers) == 0 {
		return nil, errors.New("it has no layers")
	}
	n := &Network{Kind: kind}
	for i, d := range layers {
		switch outputs := len(d.Bias); {
		case outputs == 0 || d.Inputs == 0 || len(d.Weights) != outputs*d.Inputs:
			return nil, fmt.Errorf("layer %d has %d biases, but its weight is [%d, %d], which must be [outputs, inputs]", i, outputs, len(d.Weights)/max(d.Inputs, 1), d.Inputs)
		case i > 0 && d.Inputs != len(layers[i-1].Bias):
			return nil, fmt.Errorf("layer %d takes %d inputs, but layer %d gives %d", i, d.Inputs, i-1, len(layers[i-1].Bias))
		case slices.ContainsFunc(d.Weights, notFinite) || slices.ContainsFunc(d.Bias, notFinite):
			return nil, fmt.Errorf("layer %d holds a NaN or an infinity", i)
		}
		n.layers = append(n.layers, layOut(d))
	}
	return n, nil
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }

// Size is the bytes that a layer of that shape takes in play.
func Size(inputs, outputs int) int64 { return 4 * int64(inputs+1) * int64(padded(outputs)) }

// Weights counts those that a move may use.
func (n *Network) Weights() (count int) {
	for _, l := range n.layers {
		count += len(l.weights)
	}
	return count
}

func padded(outputs int) int { return (outputs + block - 1) / block * block }

func layOut(d Dense) layer {
	l := layer{inputs: d.Inputs, outputs: len(d.Bias), bias: make([]float32, padded(len(d.Bias)))}
	copy(l.bias, d.Bias)
	l.weights = aligned(l.inputs * len(l.bias))
	for out := range l.outputs {
		for in := range l.inputs {
			l.weights[(out/block*l.inputs+in)*block+out%block] = d.Weights[out*l.inputs+in]
		}
	}
	return l
}

// aligned starts on a cache line, so that no vector straddles two.
func aligned(n int) []float32 {
	const line = 64 / 4
	room := make([]float32, n+line)
	skip := -int(reflect.ValueOf(room).Pointer()/4) & (line - 1)
	return room[skip:][:n]
}

// term is one input of a layer. Inputs that are 0 add nothing, and are left out:
// most of an observation is, and half of what a ReLU gives.
type term struct {
	// offset is where the input's row starts in a block's weights, in bytes.
	offset uint32
	value  float32
}

const rowBytes = 4 * block

// pass is one position on its way through the layers.
type pass struct {
	// terms are the next layer's inputs, and out has the last one's outputs.
	terms []term
	out   []float32
	// wanted, unless it is nil, has the outputs that are needed. The blocks that have none are left out.
	wanted env.Mask
}

// forward takes all the passes through one block before the next, so that its weights stay in the nearest cache.
func (n *Network) forward(passes ...*pass) {
	for i := range n.layers {
		l, last := &n.layers[i], i == len(n.layers)-1
		for first := 0; first < len(l.bias); first += block {
			bias, weights := (*[block]float32)(l.bias[first:]), &l.weights[first*l.inputs]
			for _, p := range passes {
				if word := first / block; !last || p.wanted == nil || word < len(p.wanted) && p.wanted[word] != 0 { // a mask's word is a block
					fastest.addRows((*[block]float32)(p.out[first:]), bias, weights, p.terms)
				}
			}
		}
		for k := 0; !last && k < len(passes); k++ {
			n.activate(l, passes[k])
		}
	}
}

func (n *Network) activate(l *layer, p *pass) {
	room := p.terms[:cap(p.terms)]
	if n.Activation != "tanh" {
		p.terms = room[:fastest.positive(room, p.out[:len(l.bias)])]
		return
	}
	for k, x := range p.out[:l.outputs] {
		p.out[k] = tanh(x)
	}
	p.terms = nonzero(room, p.out[:l.outputs])
}

func nonzero(terms []term, values []float32) []term {
	kept := 0
	for i, x := range values {
		terms[kept] = term{uint32(i * rowBytes), x}
		kept += int(bitset.Bit(x != 0))
	}
	return terms[:kept]
}

// NamePrefix starts the name of every network.
const NamePrefix = "net-"

// File is a network and the bytes that it was read from, which snapshots carry.
type File struct {
	*Network
	// Name is made from the bytes' hash, so it stands for the same player everywhere.
	Name  string
	Bytes []byte
}
