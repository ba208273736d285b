package nash

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/auction"
	"longline/env/tree"
)

// quirk is a player whose chances are arbitrary, and follow from its observation. It takes one action, some or all.
type quirk struct{ seed, kind uint64 }

func (q quirk) chances(obs []byte, actions []int) []float64 {
	r, chances := env.Rand(env.Hash(q.seed, uint64(crc32.ChecksumIEEE(obs)))), make([]float64, len(actions))
	for i := range chances {
		chances[i] = float64([]int{0, r.IntN(2), 1 + r.IntN(9)}[q.kind])
	}
	chances[r.IntN(len(actions))]++
	return chances
}

func (q quirk) policy(g *env.Game) Policy {
	return func(_ context.Context, positions Positions) (all []float64, _ error) {
		obs := make([]byte, g.ObsSize)
		for s, legal := range positions {
			s.Observe(s.Legal(legal), obs)
			all = append(all, q.chances(obs, slices.Collect(legal.All()))...)
		}
		return all, nil
	}
}

// reference finds a seat's gain from the whole tree, with every deal spelled out.
type reference struct {
	*tree.Tree
	players    []quirk
	seat, next int
	played     float64
	// worths has what each action of each of the seat's views brings, and parents the action that leads to a view.
	worths  [][]float64
	parents []*float64
}

func slowGain(whole *tree.Tree, players []quirk, seat int) float64 {
	r := reference{Tree: whole, players: players, seat: seat, worths: make([][]float64, len(whole.Views)), parents: make([]*float64, len(whole.Views))}
	best := 0.0
	r.visit(&best, 1, 1)
	for view, worths := range slices.Backward(r.worths) { // each comes after its parent
		if worths != nil {
			*r.parents[view] += slices.Max(worths)
		}
	}
	return best - r.played
}

// visit takes the next node and all below it, with the chances that the others and the seat itself let it be reached.
func (r *reference) visit(worth *float64, others, own float64) {
	node := r.Nodes[r.next]
	r.next++
	switch node.Kind {
	case tree.End:
		pay := others * float64(r.Payoffs[node.Index][r.seat])
		*worth, r.played = *worth+pay, r.played+own*pay
	case tree.Draw:
		l := &r.Lotteries[node.Index]
		for _, weight := range l.Weights {
			r.visit(worth, others*float64(weight)/float64(l.Total), own)
		}
	case tree.Move:
		v, total := &r.Views[node.Index], 0.0
		chances := r.players[v.Seat].chances(v.Obs, v.Actions)
		for _, chance := range chances {
			total += chance
		}
		if v.Seat == r.seat && r.worths[node.Index] == nil {
			r.worths[node.Index], r.parents[node.Index] = make([]float64, len(chances)), worth
		}
		for i, chance := range chances {
			if v.Seat == r.seat {
				r.visit(&r.worths[node.Index][i], others, own*chance/total)
			} else {
				r.visit(worth, others*chance/total, own)
			}
		}
	}
}

func smallConfig(r *env.Rand, model, format string) auction.Config {
	pick := func(words ...string) string { return words[r.IntN(len(words))] }
	c := auction.Defaults()
	c.Model, c.Format, c.Reveal, c.Reward = model, format, pick("bids", "price", "winner"), env.Reward(pick("score", "score", "win", "margin"))
	c.Players = 2 + r.IntN(2)
	c.Values, c.Lots, c.Reserve, c.Overbid = 6-c.Players-r.IntN(2), 1+r.IntN(c.Players-1), r.IntN(2), model != "private" || r.IntN(2) == 0
	if c.Reward == env.RewardScore {
		c.Risk = []float64{1, 0.3}[r.IntN(2)]
	}
	if model != "private" && c.Players == 3 {
		c.Values = 2
	}
	if model == "wallet" || model == "private" && r.IntN(2) == 0 {
		for range c.Players {
			most := 1 + r.IntN(c.Values-c.Lots+1)
			c.Ranges = append(c.Ranges, []int{r.IntN(most + 1), most})
		}
	}
	return c
}

func TestGainsAreThoseOfTheWholeTree(t *testing.T) {
	r := env.Rand(1)
	for _, model := range []string{"private", "wallet", "mineral"} {
		for _, format := range slices.Repeat([]string{"first_price", "second_price", "all_pay", "english"}, 8) {
			c := smallConfig(&r, model, format)
			g, err := auction.New(c)
			require.NoError(t, err)
			whole, err := tree.Build(t.Context(), g)
			require.NoError(t, err, "%+v", c)
			var players []quirk
			var policies []Policy
			for seat := range c.Players {
				players = append(players, quirk{r.Uint64(), uint64(r.IntN(3))})
				policies = append(policies, players[seat].policy(g))
			}
			gains, err := Gains(t.Context(), g, policies, Options{})
			require.NoError(t, err)
			for seat, gain := range gains {
				assert.InDelta(t, slowGain(whole, players, seat), gain, 1e-9, "seat %d of %+v", seat, c)
			}
		}
	}
}

func sampled(t *testing.T, players, values int, format string) (*env.Game, []Policy) {
	t.Helper()
	c := auction.Defaults()
	c.Players, c.Values, c.Format = players, values, format
	g, err := auction.New(c)
	require.NoError(t, err)
	return g, slices.Repeat([]Policy{quirk{kind: 2}.policy(g)}, players)
}

func TestTooMuchWorkIsRefusedBeforeItBegins(t *testing.T) {
	for _, format := range []string{"first_price", "english"} {
		g, policies := sampled(t, 4, 100, format)
		ctx, stop := context.WithCancel(t.Context())
		_, err := Gains(ctx, g, policies, Options{Progress: func(float64) { stop() }})
		stop()
		assert.ErrorContains(t, err, "limit of 100 billion", format)
	}
}

func TestProgressComesNearItsEnd(t *testing.T) {
	g, policies := sampled(t, 3, 48, "first_price")
	var percent atomic.Int64
	_, err := Gains(t.Context(), g, policies, Options{Progress: func(share float64) { percent.Store(int64(100 * share)) }})
	require.NoError(t, err)
	assert.Greater(t, percent.Load(), int64(50))
}

func TestAPolicysErrorEndsTheWalk(t *testing.T) {
	g, policies := sampled(t, 2, 5, "english")
	failure := errors.New("out of order")
	policies[1] = func(context.Context, Positions) ([]float64, error) { return nil, fmt.Errorf("seat 1: %w", failure) }
	_, err := Gains(t.Context(), g, policies, Options{})
	assert.ErrorIs(t, err, failure)
}
