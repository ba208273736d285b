package network

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
	"longline/env/raw"
)

// Player is a network in the seat to move of one game. It sees that seat's observation and mask, and nothing else.
type Player struct {
	*Network
	actions int
	// temperature is 0 to take the likeliest legal action, and else samples.
	temperature float64
	// worth is what each value of a byte stands for, and high what each byte is divided by.
	worth   [256]float32
	high    []float32
	scratch sync.Pool
}

type scratch struct {
	obs   []byte
	legal env.Mask
	terms []term
	out   []float32
}

// Player seats the network, or says why it does not fit the game.
func (n *Network) Player(g *env.Game, temperature float64) (*Player, error) {
	inputs, outputs, actions := n.layers[0].inputs, n.layers[len(n.layers)-1].outputs, len(g.Actions)
	wanted, parts := g.ObsSize, fmt.Sprintf("%d bytes of observation", g.ObsSize)
	if n.MaskInput {
		wanted, parts = wanted+actions, fmt.Sprintf("%s and %d of mask", parts, actions)
	}
	switch {
	case !strings.EqualFold(n.Game, g.Game) && !strings.EqualFold(n.Game, g.Transcripts.Game):
		return nil, fmt.Errorf("it is for %s, and not for %s", prose.Quote(n.Game), g.Game)
	case inputs != wanted:
		return nil, fmt.Errorf("it takes %d inputs, but %s for %d with this config gives %d: %s", inputs, g.Game, g.Players, wanted, parts)
	case outputs != actions && outputs != actions+1:
		return nil, fmt.Errorf("it gives %d outputs, but %s with this config has %d actions", outputs, g.Game, actions)
	}
	p := &Player{Network: n, actions: actions, temperature: temperature}
	for b := range p.worth {
		p.worth[b] = float32(b)
		if n.Input == "log1p" {
			p.worth[b] = float32(math.Log1p(float64(b))) // a test holds the rounded values equal everywhere
		}
	}
	for _, f := range g.Fields {
		if n.Input == "scaled" {
			p.high = append(p.high, slices.Repeat([]float32{float32(f.Max)}, f.Size())...)
		}
	}
	widest := inputs
	for _, l := range n.layers {
		widest = max(widest, len(l.bias))
	}
	p.scratch.New = func() any {
		return &scratch{make([]byte, (g.ObsSize+7)&^7)[:g.ObsSize], env.NewMask(actions), make([]term, widest), aligned(widest)}
	}
	return p, nil
}

// logits runs the network, in the scratch's memory.
func (p *Player) logits(s env.State, legal env.Mask, in *scratch) []float32 {
	in.legal.Clear()
	s.Observe(s.Legal(in.legal), in.obs)
	terms := in.terms[:0]
	for i, word := range raw.Slice[uint64](in.obs[:cap(in.obs)]) {
		for k := range bitset.Ones(bitset.Nonzero(word)) {
			terms = append(terms, term{uint32((8*i + k) * rowBytes), p.worth[in.obs[8*i+k]]})
		}
	}
	for i := 0; i < len(terms) && p.high != nil; i++ {
		terms[i].value /= p.high[terms[i].offset/rowBytes]
	}
	if p.MaskInput {
		for action := range legal.All() {
			terms = append(terms, term{uint32((len(in.obs) + action) * rowBytes), 1})
		}
	}
	return p.forward(terms, in.out)[:p.actions]
}

// likeliest is the lowest of the legal actions with the highest logit.
func likeliest(logits []float32, legal env.Mask) int {
	best := legal.Nth(0)
	for action := range legal.All() {
		if logits[action] > logits[best] {
			best = action
		}
	}
	return best
}

// odds turns the legal actions' logits into their chances beside the likeliest's, and returns the sum.
func odds(logits []float32, legal env.Mask, temperature float64) (sum float64) {
	best := likeliest(logits, legal)
	top := float64(logits[best])
	for action := range legal.All() {
		logits[action] = float32(exp((float64(logits[action]) - top) / temperature))
		if action == best { // even if its logit has overflowed
			logits[action] = 1
		}
		sum += float64(logits[action])
	}
	return sum
}

// Choose is an [env.BotFunc].
func (p *Player) Choose(s env.State, legal env.Mask, r *env.Rand) (chosen int) {
	in := p.scratch.Get().(*scratch)
	defer p.scratch.Put(in)
	logits := p.logits(s, legal, in)
	if p.temperature == 0 {
		return likeliest(logits, legal)
	}
	left := float64(odds(logits, legal, p.temperature) * float64(float64(r.Uint64()>>11)/(1<<53)))
	for action := range legal.All() {
		if left >= 0 && logits[action] > 0 {
			chosen = action
		}
		left -= float64(logits[action])
	}
	return chosen
}

// Probabilities writes the network's chance of each action to out, at temperature 1 unless it has its own.
func (p *Player) Probabilities(s env.State, legal env.Mask, out []float32) {
	in := p.scratch.Get().(*scratch)
	defer p.scratch.Put(in)
	logits := p.logits(s, legal, in)
	sum := odds(logits, legal, cmp.Or(p.temperature, 1))
	clear(out)
	for action := range legal.All() {
		out[action] = float32(float64(logits[action]) / sum)
	}
}
