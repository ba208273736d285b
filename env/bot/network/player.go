package network

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"sync"

	"longline/env"
	"longline/env/prose"
)

// Player is a network in the seat to move of one game. It sees that seat's observation and mask, or
// the game's menu, and nothing else. Its choices are the game's actions, or else the menu's.
type Player struct {
	*Network
	menu    *env.Menu
	choices int
	// temperature is 0 to take the likeliest choice, and else samples.
	temperature float64
	// worth is what each value of a byte stands for, and high what each byte is divided by.
	worth   [256]float32
	high    []float32
	scratch sync.Pool
}

type scratch struct {
	obs []byte
	// offered has the choices that can be made, and actions what each stands for.
	offered env.Mask
	actions []int16
	pass
}

// Player seats the network, or says why it does not fit the game.
func (n *Network) Player(g *env.Game, temperature float64) (*Player, error) {
	p := &Player{Network: n, choices: len(g.Actions), temperature: temperature}
	layout := &g.Layout
	switch {
	case !strings.EqualFold(n.Game, g.Game) && !strings.EqualFold(n.Game, g.Transcripts.Game):
		return nil, fmt.Errorf("it is for %s, and not for %s", prose.Quote(n.Game), g.Game)
	case n.Menu && g.Menu == nil:
		return nil, fmt.Errorf("it plays from a menu, but %s has none", g.Game)
	case n.Menu:
		p.menu, p.choices, layout = g.Menu, len(g.Menu.Choices), &g.Menu.Layout
	}
	if err := p.checkSizes(g, layout.ObsSize); err != nil {
		return nil, err
	}
	for b := range p.worth {
		p.worth[b] = float32(b)
		if n.Input == "log1p" {
			p.worth[b] = float32(math.Log1p(float64(b))) // a test holds the rounded values equal everywhere
		}
	}
	if n.Input == "scaled" {
		p.high = layout.High()
	}
	p.scratch.New = func() any { return p.newScratch(layout.ObsSize) }
	return p, nil
}

func (p *Player) checkSizes(g *env.Game, obsSize int) error {
	inputs, outputs := p.layers[0].inputs, p.layers[len(p.layers)-1].outputs
	bytes, choices := "bytes of observation", "actions"
	if p.Menu {
		bytes, choices = "features", "choices on its menu"
	}
	wanted, parts := obsSize, fmt.Sprintf("%d %s", obsSize, bytes)
	if p.MaskInput {
		wanted, parts = wanted+p.choices, fmt.Sprintf("%s and %d of mask", parts, p.choices)
	}
	switch {
	case inputs != wanted:
		return fmt.Errorf("it takes %d inputs, but %s for %d with this config gives %d: %s", inputs, g.Game, g.Players, wanted, parts)
	case outputs != p.choices && outputs != p.choices+1:
		return fmt.Errorf("it gives %d outputs, but %s with this config has %d %s", outputs, g.Game, p.choices, choices)
	}
	return nil
}

func (p *Player) newScratch(obsSize int) *scratch {
	widest := padded(p.layers[0].inputs)
	for _, l := range p.layers {
		widest = max(widest, len(l.bias))
	}
	in := &scratch{make([]byte, obsSize), env.NewMask(p.choices), make([]int16, p.choices), pass{terms: make([]term, widest), out: aligned(widest)}}
	for choice := range in.actions {
		in.actions[choice] = int16(choice)
	}
	return in
}

// look reads the position into a scratch, which the caller puts back.
func (p *Player) look(s env.State, legal env.Mask) *scratch {
	in := p.scratch.Get().(*scratch)
	if p.menu == nil {
		s.Observe(s.Legal(in.offered), in.obs)
		return in
	}
	p.menu.Offer(s, legal, in.actions, in.obs)
	in.offered.Clear()
	for choice, action := range in.actions {
		if action != env.NotOffered {
			in.offered.Add(choice)
		}
	}
	return in
}

// run returns a logit for each choice, and then any value, in the scratch's memory. Unless
// wanted is nil, only its choices' are sure to be there.
func (p *Player) run(in *scratch, wanted env.Mask) []float32 {
	p.forward(p.begin(in, wanted))
	return in.out
}

// begin readies the first layer's inputs.
func (p *Player) begin(in *scratch, wanted env.Mask) *pass {
	inputs := in.out[:padded(len(in.obs))]
	clear(inputs[len(in.obs):])
	for i, b := range in.obs {
		inputs[i] = p.worth[b]
	}
	for i, high := range p.high {
		inputs[i] /= high
	}
	terms := in.terms[:fastest.positive(in.terms[:cap(in.terms)], inputs)]
	if p.MaskInput {
		for choice := range in.offered.All() {
			terms = append(terms, term{uint32((len(in.obs) + choice) * rowBytes), 1})
		}
	}
	in.terms, in.wanted = terms, wanted
	return &in.pass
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
func (p *Player) Choose(s env.State, legal env.Mask, r *env.Rand) int {
	in := p.look(s, legal)
	defer p.scratch.Put(in)
	if in.offered.Count() > 1 {
		p.run(in, in.offered)
	}
	return p.pick(in, r)
}

// MoveAll is for an [env.Simul].
func (p *Player) MoveAll(matches []*env.Match) {
	var ins [env.MostAtOnce]*scratch
	passes := make([]*pass, 0, env.MostAtOnce)
	for i, m := range matches {
		if ins[i] = p.look(m.State, m.Legal); ins[i].offered.Count() > 1 {
			passes = append(passes, p.begin(ins[i], ins[i].offered))
		}
	}
	p.forward(passes...)
	for i, m := range matches {
		m.Step(p.pick(ins[i], m.Luck()))
		p.scratch.Put(ins[i])
	}
}

// pick returns the action. If there is a choice, the network must have run.
func (p *Player) pick(in *scratch, r *env.Rand) int {
	chosen, forced := in.offered.Only()
	switch {
	case forced:
	case p.temperature == 0:
		chosen = likeliest(in.out, in.offered)
	default:
		chosen = sample(in.out, in.offered, p.temperature, r)
	}
	return int(in.actions[chosen])
}

func sample(logits []float32, legal env.Mask, temperature float64, r *env.Rand) (chosen int) {
	left := float64(odds(logits, legal, temperature) * float64(float64(r.Uint64()>>11)/(1<<53)))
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
	in := p.look(s, legal)
	defer p.scratch.Put(in)
	logits := p.run(in, in.offered)
	sum := odds(logits, in.offered, cmp.Or(p.temperature, 1))
	clear(out)
	for choice := range in.offered.All() {
		out[in.actions[choice]] = float32(float64(logits[choice]) / sum)
	}
}

// HasValue reports whether the network gives a value, and says what it means.
func (p *Player) HasValue() bool {
	return p.PointsPerWin > 0 && p.layers[len(p.layers)-1].outputs > p.choices
}

// Value is that of the seat to move. Training teaches none where there is no choice.
func (p *Player) Value(s env.State, legal env.Mask) (value float32, known bool) {
	in := p.look(s, legal)
	defer p.scratch.Put(in)
	if _, forced := in.offered.Only(); forced {
		return 0, false
	}
	return p.run(in, nil)[p.choices], true
}
