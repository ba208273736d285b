// Package nash measures exactly how far players are from an equilibrium, in a game that has [env.Types].
//
// It walks the sequences of actions, and carries along each one the mix of types with which each seat would
// have played it. So all deals share one walk, and an action that no type takes is never followed. One seat at
// a time is the responder: it tries every action, and picks the best for each of its types. Only the histories
// at which it is about to move are held, and only until it has chosen.
package nash

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"longline/env"
)

// MostWork bounds the operations of a measurement. One takes under a nanosecond of one core.
const MostWork = 100_000_000_000

// The work of taking an action, and of asking a policy about one type.
const actionWork, askingWork = 150, 2000

// Options say how to measure.
type Options struct {
	// Workers is how many actions are tried at once. It is at least one for each core.
	Workers int
	// Progress, if set, is told the share of the work that is done. Several goroutines call it.
	Progress func(share float64)
}

// measurement is what all walkers share.
type measurement struct {
	Options
	game  *env.Game
	books []*book // by seat
	stop  context.CancelCauseFunc
	// expected is the estimate of all the work.
	expected float64
	done     atomic.Int64
}

// Gains returns what each seat would gain if it alone switched from its policy to a best response.
func Gains(ctx context.Context, g *env.Game, policies []Policy, o Options) ([]float64, error) {
	if g.Types == nil {
		return nil, env.Errorf(env.LimitExceeded, "%s is too large for an exact NashConv, which only auction is small enough for", g.Game)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m := &measurement{Options: o, game: g, stop: stop}
	m.Workers = max(o.Workers, runtime.GOMAXPROCS(0))
	for _, policy := range policies {
		m.books = append(m.books, &book{policy: policy})
	}
	for seat := range g.Players {
		m.expected += m.newWalker(seat).estimate(ctx, MostWork-m.expected)
		if m.expected > MostWork {
			return nil, cmp.Or(context.Cause(ctx), env.Errorf(env.LimitExceeded,
				"%s with this config and these players is too large: NashConv has a limit of %d billion operations. "+
					"Take fewer values, lots or players, or players that do not sample", g.Game, MostWork/1_000_000_000))
		}
	}
	gains := make([]float64, g.Players)
	for seat := range gains {
		w := m.newWalker(seat)
		result := w.follow(ctx, g.Types.Prior[seat], true, func(visit func(*history)) { visit(m.start()) })
		const noise = 1e-10 // of adding in another order
		if gain := dot(g.Types.Prior[seat], result.best) - result.played; gain > noise {
			gains[seat] = gain
		}
	}
	return gains, context.Cause(ctx)
}

func (m *measurement) start() *history {
	match := env.NewMatch(m.game)
	match.Deal(0)
	return &history{state: match.State, mover: match.Seat, chance: 1, mixes: m.game.Types.Prior}
}

func dot(mix env.Mix, byType []float64) (sum float64) {
	for _, t := range mix {
		sum += t.Weight * byType[t.Type]
	}
	return sum
}
