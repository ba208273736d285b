package tree

import (
	"context"
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/bot"
	"longline/env/bot/network"
)

// Policy has the chance of each sequence's action at its view.
type Policy []float64

// PolicyOf returns the player's, unless its chances are unknown.
func (t *Tree) PolicyOf(ctx context.Context, player bot.Player) (Policy, error) {
	sampling, uniform := player.Lucky && player.Network != nil, player.Spelled == bot.Random.Name
	if player.Lucky && !sampling && !uniform {
		return nil, env.Errorf(env.InvalidRequest, "the chances of the moves of %s are unknown: give random, a network, or a bot that takes no luck", player.Spelled)
	}
	policy, chances := make(Policy, 0, t.Sequences), make([]float32, len(t.Game.Actions))
	for _, v := range t.Views {
		chosen := env.Nobody
		if sampling {
			player.Network.EvaluateOne(v.State, v.Legal, network.Logits, func(e *network.Evaluation) { e.Probabilities(chances) })
		} else if !uniform {
			chosen = player.Act(ctx, v.State, v.Legal, new(env.Rand))
		}
		for _, action := range v.Actions {
			weight := float64(bitset.Bit(uniform || action == chosen))
			policy = append(policy, weight+float64(chances[action]))
		}
	}
	return policy, ctx.Err()
}

// NashConv is what all seats together would gain, if each alone switched to its best response.
// It first scales each view's chances to add up to 1.
func (t *Tree) NashConv(policy Policy) (total float64) {
	for _, v := range t.Views {
		own, sum := policy[v.First:][:len(v.Actions)], 0.0
		for _, chance := range own {
			sum += chance
		}
		for i := range own {
			own[i] /= sum
		}
	}
	for seat := range t.Game.Players {
		r := responder{Tree: t, policy: policy, seat: seat, worth: make([]float64, 1+t.Sequences)}
		r.visit(noSequence, 1, 1)
		for _, v := range slices.Backward(t.Views) { // each comes after its parent
			if v.Seat == seat {
				r.worth[1+v.Parent] += slices.Max(r.worth[1+v.First:][:len(v.Actions)])
			}
		}
		total += max(r.worth[1+noSequence]-r.value, 0)
	}
	return total
}

// responder adds up what one seat's sequences are worth against the others' policy.
type responder struct {
	*Tree
	policy     Policy
	seat, next int
	// worth starts at noSequence. Value is what the seat gets by the policy.
	worth []float64
	value float64
}

// visit takes the next node and all below it, with the chances that the others and the seat itself let it be reached.
func (r *responder) visit(sequence int, others, own float64) {
	node := r.Nodes[r.next]
	r.next++
	switch node.Kind {
	case End:
		pay := others * float64(r.Payoffs[node.Index][r.seat])
		r.worth[1+sequence] += pay
		r.value += own * pay
	case Draw:
		l := &r.Lotteries[node.Index]
		for _, weight := range l.Weights {
			r.visit(sequence, others*float64(weight)/float64(l.Total), own)
		}
	case Move:
		v := &r.Views[node.Index]
		for i, chance := range r.policy[v.First:][:len(v.Actions)] {
			if v.Seat == r.seat {
				r.visit(v.First+i, others, own*chance)
			} else {
				r.visit(sequence, others*chance, own)
			}
		}
	}
}
