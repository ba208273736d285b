package replay

import (
	"fmt"
	"slices"

	"longline/env"
)

// Arrays gathers transcripts as NumPy arrays with a row per move, for imitation
// and offline learning. docs/players.md describes them. The zero Arrays is empty.
type Arrays struct {
	Spec                         *env.Spec
	Games                        int32
	Obs, Mask                    []byte
	Action                       []int16
	Player                       []int8
	Game, Agent                  []int32
	Reward, Returns, GameReturns []float32
	// Agents has the names that Agent indexes. It is "" for a seat that a transcript does not name.
	Agents  []string
	agentAt map[string]int32
}

// Add plays a replay to its end.
func (a *Arrays) Add(r *Replay) error {
	g := r.Game
	if a.Spec == nil {
		a.Spec, a.agentAt = &g.Spec, map[string]int32{}
	}
	if g.Players != a.Spec.Players || g.ObsSize != a.Spec.ObsSize || !slices.Equal(g.Actions, a.Spec.Actions) {
		return fmt.Errorf("its players, actions or observations differ from the first game's (%s for %d): export each kind by itself", a.Spec.Game, a.Spec.Players)
	}
	first := len(a.Reward)
	var paid env.Scores
	pay := func(end env.End, outcome env.Outcome) {
		if scores := r.State.Scores(); len(a.Reward) > first {
			g.Pay(a.Reward[len(a.Reward)-g.Players:], &paid, &scores, end, outcome)
			paid = scores
		}
	}
	err := r.Finish(func(action int) {
		pay(env.Running, env.Outcome{})
		r.State.Observe(r.Seat, extend(&a.Obs, g.ObsSize))
		mask := extend(&a.Mask, len(g.Actions))
		for legal := range r.Legal.All() {
			mask[legal] = 1
		}
		extend(&a.Reward, g.Players)
		a.Action, a.Player, a.Game = append(a.Action, int16(action)), append(a.Player, int8(r.Seat)), append(a.Game, a.Games)
		a.Agent = append(a.Agent, a.agent(r))
	})
	if err != nil {
		return err
	}
	end, outcome := r.Result()
	total := extend(&a.GameReturns, g.Players)
	if end == env.Forfeit { // the move that forfeited is in no transcript, so the last that is pays for it
		pay(env.Running, env.Outcome{})
		g.Pay(total, &paid, &paid, end, outcome)
	} else {
		pay(end, outcome)
	}
	returns := extend(&a.Returns, len(a.Reward)-first)
	for i := range slices.Backward(returns) {
		seat := i % g.Players
		if i >= len(returns)-g.Players {
			a.Reward[first+i], total[seat] = a.Reward[first+i]+total[seat], 0
		}
		total[seat] += a.Reward[first+i]
		returns[i] = total[seat]
	}
	a.Games++
	return nil
}

// agent is the index of the one who is to move.
func (a *Arrays) agent(r *Replay) int32 {
	name := ""
	if names := r.Transcript.Agents; len(names) > 0 {
		name = names[r.Seat]
	}
	if _, known := a.agentAt[name]; !known {
		a.agentAt[name], a.Agents = int32(len(a.Agents)), append(a.Agents, name)
	}
	return a.agentAt[name]
}

// Clear drops the rows, once they are written. Later games are still numbered on, and held to the first one's spec.
func (a *Arrays) Clear() {
	a.Obs, a.Mask, a.Action, a.Player, a.Game, a.Agent = a.Obs[:0], a.Mask[:0], a.Action[:0], a.Player[:0], a.Game[:0], a.Agent[:0]
	a.Reward, a.Returns, a.GameReturns = a.Reward[:0], a.Returns[:0], a.GameReturns[:0]
}

// extend appends n zeros, and returns them.
func extend[T any](s *[]T, n int) []T {
	*s = append(*s, make([]T, n)...)
	return (*s)[len(*s)-n:]
}
