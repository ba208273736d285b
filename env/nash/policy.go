package nash

import (
	"context"
	"iter"
	"slices"
	"sync"

	"longline/env"
	"longline/env/bot"
	"longline/env/bot/network"
)

// Positions yields states with their legal actions. Each is valid until the next is yielded.
type Positions = iter.Seq2[env.State, env.Mask]

// Policy returns how likely a player takes each legal action, position after position. A position's
// chances need only be in proportion. Several goroutines call it.
type Policy func(ctx context.Context, positions Positions) ([]float64, error)

// PolicyOf returns the player's, unless its chances are unknown.
func PolicyOf(g *env.Game, player bot.Player) (Policy, error) {
	sampling, uniform := player.Lucky && player.Network != nil, player.Spelled == bot.Random.Name
	if player.Lucky && !sampling && !uniform {
		return nil, env.Errorf(env.InvalidRequest, "the chances of the moves of %s are unknown: give random, a network, or a bot that takes no luck", player.Spelled)
	}
	return func(ctx context.Context, positions Positions) (all []float64, _ error) {
		chances, luck := make([]float32, len(g.Actions)), new(env.Rand)
		for s, legal := range positions {
			switch {
			case sampling:
				player.Network.EvaluateOne(s, legal, network.Logits, func(e *network.Evaluation) { e.Probabilities(chances) })
			case uniform:
				for action := range chances {
					chances[action] = 1
				}
			default:
				clear(chances)
				chances[player.Act(ctx, s, legal, luck)] = 1
			}
			for action := range legal.All() {
				all = append(all, float64(chances[action]))
			}
		}
		return all, nil
	}, nil
}

// branch is an action, and the types with which a policy has come so far and takes it.
type branch struct {
	action int
	mix    env.Mix
}

// book remembers one seat's branches by its view. A seat recalls its own actions, so its view decides its mix.
type book struct {
	policy Policy
	mu     sync.Mutex
	pages  map[string]*page
	bytes  int
}

type page struct {
	once     sync.Once
	branches []branch
}

// mostBookBytes is when a book starts afresh.
const mostBookBytes = 64 << 20

func (b *book) open(view []byte, size int) *page {
	b.mu.Lock()
	defer b.mu.Unlock()
	p := b.pages[string(view)]
	if p == nil {
		if b.bytes += size; b.pages == nil || b.bytes > mostBookBytes {
			b.pages, b.bytes = map[string]*page{}, size
		}
		p = new(page)
		b.pages[string(view)] = p
	}
	return p
}

// branches lists what the mover's policy does. There are none if it never comes here, or if it has failed.
func (w *walker) branches(ctx context.Context, h *history) []branch {
	mix, book := h.mixes[h.mover], w.books[h.mover]
	if len(mix) == 0 || ctx.Err() != nil {
		return nil
	}
	const pageBytes, weightBytes = 150, 24
	p := book.open(w.view(h), pageBytes+len(w.obs)+weightBytes*len(mix)*len(w.game.Actions))
	p.once.Do(func() {
		w.work += askingWork * len(mix)
		if chances, err := book.policy(ctx, w.asEach(h, mix)); err != nil {
			w.stop(err)
		} else {
			p.branches = w.split(h, mix, chances)
		}
	})
	return p.branches
}

// split shares the mix out among the actions, by a policy's chances.
func (w *walker) split(h *history, mix env.Mix, chances []float64) []branch {
	branches := make([]branch, len(w.game.Actions))
	for _, legal := range w.asEach(h, mix) {
		own, total := chances[:legal.Count()], 0.0
		for _, chance := range own {
			total += chance
		}
		for action := range legal.All() {
			if b := &branches[action]; chances[0] > 0 {
				b.action, b.mix = action, append(b.mix, env.TypeWeight{Type: mix[0].Type, Weight: mix[0].Weight * chances[0] / total})
			}
			chances = chances[1:]
		}
		mix = mix[1:]
	}
	return slices.Clone(slices.DeleteFunc(branches, func(b branch) bool { return b.mix == nil }))
}
