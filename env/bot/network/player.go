package network

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"

	"longline/env"
	"longline/env/pace"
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
	p.scratch.New = func() any { return p.newEvaluation(layout.ObsSize) }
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

// mostLightWeights take some 20 µs a move.
const mostLightWeights = 1 << 19

// Heavy is for an [env.BatchedBot].
func (p *Player) Heavy() bool { return p.Weights() > mostLightWeights }

// HasValue reports whether the network gives a value, and says what it means.
func (p *Player) HasValue() bool {
	return p.PointsPerWin > 0 && p.outputsValue()
}

func (p *Player) outputsValue() bool { return p.layers[len(p.layers)-1].outputs > p.choices }

// Act is for an [env.Bot].
func (p *Player) Act(ctx context.Context, s env.State, legal env.Mask, r *env.Rand) int {
	action := legal.Nth(0)
	p.inTurn(ctx, func() { p.EvaluateOne(s, legal, Logits, func(e *Evaluation) { action = e.Choose(r) }) })
	return action
}

// ActAll is for an [env.BatchedBot].
func (p *Player) ActAll(ctx context.Context, matches []*env.Match, actions []int16) {
	done := p.inTurn(ctx, func() {
		p.Evaluate(matches, Logits, func(i int, e *Evaluation) { actions[i] = int16(e.Choose(matches[i].Luck())) })
	})
	for i := 0; !done && i < len(matches); i++ {
		actions[i] = int16(matches[i].Legal.Nth(0))
	}
}

// inTurn does the work, unless ctx ends while a heavy network waits for the processor.
func (p *Player) inTurn(ctx context.Context, work func()) (done bool) {
	if p.Heavy() {
		turn := pace.For(ctx)
		defer turn.Leave()
		if turn.Next() != nil {
			return false
		}
	}
	work()
	return true
}
