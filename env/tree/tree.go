// Package tree spells out the whole of a small game, for solvers such as Gambit.
package tree

import (
	"context"
	"fmt"
	"slices"

	"longline/env"
	"longline/env/raw"
)

// The limits of a tree. A game is counted before it is built, which takes well under a second at these.
const (
	MostNodes = 2_000_000
	// MostDepth counts the moves and draws of one game.
	MostDepth = 40
)

// Kind is what happens at a node.
type Kind uint8

// The kinds of node.
const (
	Move Kind = iota
	Draw
	End
)

// Node indexes the tree's Views, Lotteries or Payoffs, by its kind.
type Node struct {
	Kind  Kind
	Index int32
}

// Tree is a game in extensive form.
type Tree struct {
	Game *env.Game
	// Nodes has each node before its children, and those in the order of their actions or outcomes.
	Nodes     []Node
	Views     []View
	Lotteries []Lottery
	// Payoffs are the sums of each seat's rewards.
	Payoffs [][]float32
}

// View is an information set: the nodes at which a seat has had the same observations, and taken the same actions.
type View struct {
	Seat    int
	Obs     []byte
	Actions []int
}

// Lottery is a draw from a pile, with the outcomes that are possible.
type Lottery struct {
	Pile     int
	Outcomes []int
	Weights  []uint32
	Total    uint64
}

// Build returns the game's tree, or says why it is too large.
func Build(ctx context.Context, g *env.Game) (*Tree, error) {
	counter := newWalker(g, nil)
	if err := counter.walk(ctx); err != nil {
		return nil, err
	}
	t := &Tree{Game: g, Nodes: make([]Node, 0, counter.nodes)}
	return t, newWalker(g, &builder{Tree: t, known: map[string]int32{}, obs: make([]byte, g.ObsSize)}).walk(ctx)
}

// builder adds the nodes that a walker comes to.
type builder struct {
	*Tree
	known    map[string]int32
	key, obs []byte
}

// add adds a node, and reports whether its key is new: its entry is then to be appended to its list, which has that length.
func (b *builder) add(kind Kind, length int, key ...[]byte) (index int32, fresh bool) {
	b.key = append(b.key[:0], byte(kind))
	for _, part := range key {
		b.key = append(b.key, part...)
	}
	index, known := b.known[string(b.key)]
	if !known {
		index = int32(length)
		b.known[string(b.key)] = index
	}
	b.Nodes = append(b.Nodes, Node{kind, index})
	return index, !known
}

// move returns the view's number. Before is what the seat has last chosen.
func (b *builder) move(m *env.Match, before choice) int32 {
	m.State.Observe(m.Seat, b.obs)
	index, fresh := b.add(Move, len(b.Views), raw.Bytes([]int32{int32(m.Seat), before.view, before.action}), b.obs, raw.Bytes(m.Legal))
	if fresh {
		b.Views = append(b.Views, View{m.Seat, slices.Clone(b.obs), slices.Collect(m.Legal.All())})
	}
	return index
}

func (b *builder) draw(pile int, weights []uint32) {
	if _, fresh := b.add(Draw, len(b.Lotteries), []byte{byte(pile)}, raw.Bytes(weights)); !fresh {
		return
	}
	l := Lottery{Pile: pile}
	for outcome, weight := range weights {
		if weight > 0 {
			l.Outcomes, l.Weights, l.Total = append(l.Outcomes, outcome), append(l.Weights, weight), l.Total+uint64(weight)
		}
	}
	b.Lotteries = append(b.Lotteries, l)
}

func (b *builder) end(m *env.Match) {
	returns := m.Returns()
	pay := returns[:b.Game.Players]
	if _, fresh := b.add(End, len(b.Payoffs), raw.Bytes(pay)); fresh {
		b.Payoffs = append(b.Payoffs, slices.Clone(pay))
	}
}

func tooLarge(g *env.Game, limit string, args ...any) error {
	return env.Errorf(env.LimitExceeded, "%s with this config is too large: the limit of a tree is %s", g.Game, fmt.Sprintf(limit, args...))
}
