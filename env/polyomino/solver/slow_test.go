package solver

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
)

// slowBest tries every spot for every item in turn.
func slowBest(items []Item, free polyomino.Set) int {
	if len(items) == 0 {
		return 0
	}
	best := math.MinInt32
	if !items[0].Required {
		best = slowBest(items[1:], free)
	}
	for at := range items[0].Spots(free) {
		at.Flip(free)
		best = max(best, items[0].Value+slowBest(items[1:], free))
		at.Flip(free)
	}
	return best
}

// slowWays collects every packing of all the items, as its sorted pieces.
func slowWays(p *Problem, placed []string, seen map[string]bool) {
	if len(placed) == len(p.Items) {
		seen[fmt.Sprint(slices.Sorted(slices.Values(placed)))] = true
		return
	}
	it := p.Items[len(placed)]
	for at := range it.Spots(p.Free) {
		at.Flip(p.Free)
		slowWays(p, append(placed, fmt.Sprint(at.Shape(p.Grid).Marks, len(it.Poses))), seen)
		at.Flip(p.Free)
	}
}

// requireSound checks that the items lie apart on the board, and are worth what was said.
func requireSound(t *testing.T, p *Problem, best Result) {
	t.Helper()
	free, value := slices.Clone(p.Free), 0
	for _, it := range p.Items {
		require.True(t, it.At.Pose != nil || !it.Required || best.Value < 0)
		if it.At.Pose != nil {
			require.Equal(t, it.At, it.Spot(it.At.Orientation, it.At.Anchor))
			require.True(t, it.At.Within(free))
			it.At.Flip(free)
			value += it.Value
		}
	}
	require.Equal(t, max(best.Value, 0), value)
}

// requireBest holds both searches to the slow one's value, and their bounds too when they are cut short.
func requireBest(t *testing.T, p *Problem) {
	t.Helper()
	want := max(slowBest(p.Items, p.Free), -1)
	for _, nodes := range []int{0, 3, 30, 300} {
		for _, search := range []func() Result{
			func() Result { return p.Best(t.Context(), Limit{Nodes: nodes}) },
			func() Result { return p.bestLarge(t.Context(), Limit{Nodes: nodes}) },
		} {
			best := search()
			require.True(t, best.Value <= want && want <= best.Bound && (nodes > 0 || best.Proved()), "%+v, but the best is %d", best, want)
			requireSound(t, p, best)
		}
	}
}

func randomItem(r *env.Rand, g polyomino.Grid, s polyomino.Shape) Item {
	return Item{Piece: new(g.Piece(s, polyomino.Limits{Arrow: r.IntN(3) == 0, OneSided: r.IntN(3) == 0})), Value: r.IntN(6) * (1 + s.Size()/3), Required: r.IntN(8) == 0}
}

func TestPolyominoesAgreeWithTheSlowSolver(t *testing.T) {
	r, shapes, counted := env.Rand(5), polyomino.Fixed(5), 0
	for i := range 500 {
		used := polyomino.Grid{Rows: 2 + r.IntN(3), Cols: 2 + r.IntN(3)}
		g, holes := used, r.IntN(2)
		if i%2 == 1 { // the same squares, over the end of a word
			g = polyomino.Grid{Rows: used.Rows, Cols: 65}
		}
		p := &Problem{Grid: g, Free: g.Shape(func(_, col int) bool { return col >= g.Cols-used.Cols && r.IntN(8) >= holes }).Set()}
		for range 1 + r.IntN(5) {
			bySize := shapes[1+r.IntN(5)]
			p.Items = append(p.Items, randomItem(&r, g, bySize[r.IntN(len(bySize))]))
		}
		requireBest(t, p)

		p.Items = p.Items[:min(len(p.Items), 4)]
		for k, it := range p.Items {
			p.Items[k] = Item{Piece: new(g.Piece(it.Shape, polyomino.Limits{OneSided: i%3 == 0}))}
		}
		seen := map[string]bool{}
		slowWays(p, nil, seen)
		require.EqualValues(t, len(seen), p.Count(t.Context(), Limit{}).Ways)
		require.EqualValues(t, len(seen), p.count(t.Context(), Limit{}, false).Ways)
		counted += len(seen)
	}
	assert.Greater(t, counted, 10_000)
}

func TestRectanglesAgreeWithTheSlowSolver(t *testing.T) {
	r := env.Rand(6)
	for range 300 {
		g := polyomino.Grid{Rows: 3 + r.IntN(4), Cols: 3 + r.IntN(4)}
		p := &Problem{Grid: g, Free: g.Whole().Set()}
		for len(p.Items) < 5 {
			box := polyomino.Grid{Rows: 1 + r.IntN(g.Rows), Cols: 1 + r.IntN(g.Cols)}
			if box.Area() > 3 {
				p.Items = append(p.Items, slices.Repeat([]Item{randomItem(&r, g, box.Whole())}, 1+r.IntN(2))...)
			}
		}
		requireBest(t, p)
	}
}

// The slow solver cannot take so many, but the small search shares no code with that for rectangles.
func TestManyRectanglesAgreeWithTheSmallSearch(t *testing.T) {
	r := env.Rand(7)
	for range 300 {
		g := polyomino.Grid{Rows: 6 + r.IntN(3), Cols: 6 + r.IntN(3)}
		p := &Problem{Grid: g, Free: g.Whole().Set()}
		for len(p.Items) < 10 {
			if box := (polyomino.Grid{Rows: 1 + r.IntN(6), Cols: 1 + r.IntN(6)}); box.Area() > 3 {
				it := Item{Piece: new(g.Piece(box.Whole(), polyomino.Limits{Arrow: r.IntN(4) > 0})), Value: box.Area() + r.IntN(box.Area())}
				p.Items = append(p.Items, slices.Repeat([]Item{it}, 1+r.IntN(2))...)
			}
		}
		want, got := p.Best(t.Context(), Limit{}), p.bestLarge(t.Context(), Limit{})
		require.Equal(t, want.Value, got.Value)
		requireSound(t, p, got)
	}
}

// These take the search for any pieces through several attempts.
func TestManyPolyominoesAgreeWithTheSmallSearch(t *testing.T) {
	r, shapes := env.Rand(8), polyomino.Fixed(6)[6]
	for range 12 {
		p := tiling(box(6, 6))
		for range 9 {
			p.Items = append(p.Items, Item{Piece: new(p.Piece(shapes[r.IntN(len(shapes))], polyomino.Limits{OneSided: true})), Value: 10 + r.IntN(9)})
		}
		require.Equal(t, p.Best(t.Context(), Limit{}).Value, p.bestLarge(t.Context(), Limit{}).Value)
	}
}
