package network

import (
	"cmp"
	"math"

	"longline/env"
)

// Outputs says which of a network's are needed. The others may not be worked out.
type Outputs bool

// The logits are those of the choices that are offered.
const (
	Logits         Outputs = false
	LogitsAndValue Outputs = true
)

// Evaluation is what a network makes of one position.
type Evaluation struct {
	player *Player
	obs    []byte
	// offered has the choices that can be made, and actions what each stands for.
	offered env.Mask
	actions []int16
	pass
}

// Evaluate takes at most [env.MostAtOnce] positions through the network together, and gives each
// result to use, which may not keep it. It is the one way in which a network is asked anything.
func (p *Player) Evaluate(matches []*env.Match, outputs Outputs, use func(i int, e *Evaluation)) {
	var evaluations [env.MostAtOnce]*Evaluation
	passes := make([]*pass, 0, env.MostAtOnce)
	for i, m := range matches {
		e := p.scratch.Get().(*Evaluation)
		e.look(m.State, m.Legal, m.Seat)
		if _, forced := e.offered.Only(); !forced {
			passes = append(passes, e.begin(outputs))
		}
		evaluations[i] = e
	}
	p.forward(passes...)
	for i, e := range evaluations[:len(matches)] {
		use(i, e)
		p.scratch.Put(e)
	}
}

// EvaluateOne is Evaluate for a position that is in no match.
func (p *Player) EvaluateOne(s env.State, legal env.Mask, outputs Outputs, use func(e *Evaluation)) {
	m := env.Match{State: s, Legal: legal, Seat: s.Legal(legal)}
	p.Evaluate([]*env.Match{&m}, outputs, func(_ int, e *Evaluation) { use(e) })
}

func (p *Player) newEvaluation(obsSize int) *Evaluation {
	widest := padded(p.layers[0].inputs)
	for _, l := range p.layers {
		widest = max(widest, len(l.bias))
	}
	e := &Evaluation{p, make([]byte, obsSize), env.NewMask(p.choices), make([]int16, p.choices), pass{terms: make([]term, widest), out: aligned(widest)}}
	for choice := range e.actions {
		e.actions[choice] = int16(choice)
	}
	return e
}

// look reads the seat's observation and mask, or the game's menu.
func (e *Evaluation) look(s env.State, legal env.Mask, seat int) {
	menu := e.player.menu
	if menu == nil {
		s.Observe(seat, e.obs)
		copy(e.offered, legal)
		return
	}
	menu.Offer(s, legal, e.actions, e.obs)
	e.offered.Clear()
	for choice, action := range e.actions {
		if action != env.NotOffered {
			e.offered.Add(choice)
		}
	}
}

// begin readies the first layer's inputs.
func (e *Evaluation) begin(outputs Outputs) *pass {
	p, inputs := e.player, e.out[:padded(len(e.obs))]
	clear(inputs[len(e.obs):])
	for i, b := range e.obs {
		inputs[i] = p.worth[b]
	}
	for i, high := range p.high {
		inputs[i] /= high
	}
	terms := e.terms[:fastest.positive(e.terms[:cap(e.terms)], inputs)]
	if p.MaskInput {
		for choice := range e.offered.All() {
			terms = append(terms, term{uint32((len(e.obs) + choice) * rowBytes), 1})
		}
	}
	e.terms, e.wanted = terms, e.offered
	if outputs == LogitsAndValue {
		e.wanted = nil
	}
	return &e.pass
}

// Seen returns the network's observation, its mask, and the action that each choice stands for.
func (e *Evaluation) Seen() (obs []byte, offered env.Mask, actions []int16) {
	return e.obs, e.offered, e.actions
}

// Choose returns the network's action. It may use up the logits.
func (e *Evaluation) Choose(r *env.Rand) int {
	chosen, forced := e.offered.Only()
	switch temperature := e.player.temperature; {
	case forced:
	case temperature == 0:
		chosen = likeliest(e.out, e.offered)
	default:
		chosen, _ = sample(e.out, e.offered, temperature, r)
	}
	return int(e.actions[chosen])
}

// Sample returns the choice that Choose makes, and the logarithm of the chance that Probabilities gives it. It uses up the logits.
func (e *Evaluation) Sample(r *env.Rand) (choice int, logProb float32) {
	if only, forced := e.offered.Only(); forced {
		return only, 0
	}
	best := likeliest(e.out, e.offered)
	choice, sum := sample(e.out, e.offered, cmp.Or(e.player.temperature, 1), r)
	if e.player.temperature == 0 {
		choice = best
	}
	return choice, float32(math.Log(float64(e.out[choice]) / sum))
}

// Probabilities writes the chance of each action to out, at temperature 1 unless the player has its own.
func (e *Evaluation) Probabilities(out []float32) {
	clear(out)
	sum := odds(e.out, e.offered, cmp.Or(e.player.temperature, 1), func(choice int, odds float32) { out[e.actions[choice]] = odds })
	for choice := range e.offered.All() {
		out[e.actions[choice]] = float32(float64(out[e.actions[choice]]) / sum)
	}
}

// Value is that of the seat to move, if the network has one. Training teaches none where there is no choice.
func (e *Evaluation) Value() (value float32, known bool) {
	if _, forced := e.offered.Only(); forced || !e.player.outputsValue() {
		return 0, false
	}
	return e.out[e.player.choices], true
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

// odds tells each legal action's chance beside the likeliest's, and returns their sum.
func odds(logits []float32, legal env.Mask, temperature float64, tell func(action int, odds float32)) (sum float64) {
	best := likeliest(logits, legal)
	top := float64(logits[best])
	for action := range legal.All() {
		odds := float32(1) // for the likeliest, even if its logit has overflowed
		if action != best {
			odds = float32(exp((float64(logits[action]) - top) / temperature))
		}
		tell(action, odds)
		sum += float64(odds)
	}
	return sum
}

// sample leaves each legal action's odds in place of its logit, and returns their sum too.
func sample(logits []float32, legal env.Mask, temperature float64, r *env.Rand) (chosen int, sum float64) {
	sum = odds(logits, legal, temperature, func(action int, odds float32) { logits[action] = odds })
	left := float64(sum * float64(float64(r.Uint64()>>11)/(1<<53)))
	for action := range legal.All() {
		if left >= 0 && logits[action] > 0 {
			chosen = action
		}
		left -= float64(logits[action])
	}
	return chosen, sum
}
