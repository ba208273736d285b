// Package solver finds the best packing of polyominoes, or counts the packings.
//
// It has three searches. A small problem takes that of small.go, which is the quickest for each node.
// Rectangles on a rectangle take that of rectangles.go. All else takes that of cover.go.
package solver

import (
	"context"
	"slices"

	"longline/env/polyomino"
)

// DefaultNodes is how far the solver searches unless told otherwise.
const DefaultNodes = 5_000_000

// Problem is pieces to pack on the free squares of a grid.
type Problem struct {
	polyomino.Grid
	Free  polyomino.Set
	Items []Item
}

// Item is one piece of a problem, prepared for the problem's grid.
type Item struct {
	*polyomino.Piece
	Value    int
	Required bool
	// At is where [Problem.Best] has put it. Of equal items, the earlier are placed.
	At polyomino.Spot
}

// Of returns the problem that a puzzle poses.
func Of(puzzle *polyomino.Puzzle) *Problem {
	p := &Problem{Grid: puzzle.Board.Grid, Free: puzzle.Board.Set()}
	for _, c := range puzzle.Copies {
		kind := puzzle.Kinds[c.Entry]
		p.Items = append(p.Items, Item{Piece: new(p.Piece(kind.Shape, kind.Limits)), Value: kind.Value, Required: c.Required})
	}
	return p
}

// Result is how a search for the best packing stands.
type Result struct {
	// Value is the best found, or -1 if none with the required items was. No packing is worth more than Bound.
	Value, Bound int
	Nodes        int
}

// Proved reports whether nothing is better than what was found.
func (r Result) Proved() bool { return r.Value == r.Bound }

// Best searches for the packing of most value, and writes it to the items. A short search of a small problem allocates nothing.
func (p *Problem) Best(ctx context.Context, limit Limit) Result {
	if p.small() {
		return p.bestSmall(ctx, limit)
	}
	return p.bestLarge(ctx, limit)
}

func (p *Problem) bestLarge(ctx context.Context, limit Limit) Result {
	e := new(effort)
	e.begin(ctx, limit)
	defer e.turn.Leave()
	kinds, free := kindsOf(p.Items), slices.Clone(p.Free)
	useful := slices.DeleteFunc(kinds, func(k *kind) bool { return !k.required && (k.value == 0 || k.FirstSpot(free).Pose == nil) })
	// Whether the required pieces fit at all is far easier to see without the others.
	required := slices.DeleteFunc(slices.Clone(useful), func(k *kind) bool { return !k.required })
	searchLarge(e, p.Grid, free, required)
	if e.Bound >= 0 && len(required) < len(useful) {
		searchLarge(e, p.Grid, free, useful)
	}
	for i := range p.Items {
		p.Items[i].At = polyomino.Spot{}
	}
	for _, k := range useful {
		for n, at := range k.best {
			it := &p.Items[k.items[n]]
			it.At = polyomino.Spot{Pose: it.poseLike(at.Pose), Anchor: at.Anchor}
		}
	}
	return e.Result
}

func searchLarge(e *effort, g polyomino.Grid, free polyomino.Set, kinds []*kind) {
	if free.Count() == g.Area() && !slices.ContainsFunc(kinds, func(k *kind) bool { return k.Size() < k.Area() }) {
		packRectangles(e, g, kinds)
	} else {
		newCover(e, g, free, kinds).best()
	}
}

func (p *Problem) small() bool { return p.Small() && len(p.Items) <= mostSmall }

// kind is equal items, and where a search has put them.
type kind struct {
	*polyomino.Piece
	value    int
	required bool
	items    []int
	// placed is where they lie now, and best where they lie in the best packing.
	placed, best []polyomino.Spot
}

func (k *kind) left() int { return len(k.items) - len(k.placed) }

func kindsOf(items []Item) (kinds []*kind) {
	for i := range items {
		it := &items[i]
		at := slices.IndexFunc(kinds, func(k *kind) bool { return equal(&items[k.items[0]], it) })
		if at < 0 {
			at, kinds = len(kinds), append(kinds, &kind{Piece: it.Piece, value: it.Value, required: it.Required})
		}
		kinds[at].items = append(kinds[at].items, i)
	}
	return kinds
}

// equal reports whether two items are worth the same and can lie in the same ways.
func equal(a, b *Item) bool {
	if a.Value != b.Value || a.Required != b.Required || len(a.Poses) != len(b.Poses) || a.Size() != b.Size() {
		return false
	}
	for i := range a.Poses {
		if b.poseLike(&a.Poses[i]) == nil {
			return false
		}
	}
	return true
}

// poseLike returns the item's pose that covers the same squares as another's, or nil.
func (it *Item) poseLike(other *polyomino.Pose) *polyomino.Pose {
	for i := range it.Poses {
		if slices.Equal(it.Poses[i].Squares, other.Squares) {
			return &it.Poses[i]
		}
	}
	return nil
}

// impossible is the worth of what cannot be done. It stays below 0 whatever is added to it.
const impossible = -1 << 20

// knapsack bounds what kinds can add by their area alone: entry [k][area] is for those from k on.
func knapsack(kinds []*kind, area int) [][]int32 {
	table := make([][]int32, len(kinds)+1)
	table[len(kinds)] = make([]int32, area+1)
	for i, k := range slices.Backward(kinds) {
		table[i] = slices.Repeat([]int32{impossible}, area+1)
		for n := k.least(); n <= len(k.items); n++ {
			for room := n * k.Size(); room <= area; room++ {
				table[i][room] = max(table[i][room], int32(n*k.value)+table[i+1][room-n*k.Size()])
			}
		}
	}
	return table
}

// least is how many must be placed.
func (k *kind) least() int {
	if k.required {
		return len(k.items)
	}
	return 0
}
