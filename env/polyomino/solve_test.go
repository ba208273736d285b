package polyomino

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

func shape(tb testing.TB, rows string) Shape {
	tb.Helper()
	s, err := Parse(strings.Fields(rows))
	require.NoError(tb, err)
	return s
}

func tiling(g Grid, shapes ...Shape) *Problem {
	p := &Problem{Grid: g, Free: g.All()}
	for _, s := range shapes {
		p.Items = append(p.Items, Item{Piece: new(g.Piece(s, false)), Value: s.Size()})
	}
	return p
}

func pentominoes() []Shape {
	var free []Shape
	for _, s := range Fixed(5)[5] {
		if !slices.ContainsFunc(free, func(other Shape) bool { return other.Fingerprint() == s.Fingerprint() }) {
			free = append(free, s)
		}
	}
	return free
}

func TestOrientations(t *testing.T) {
	for o, want := range map[int]string{0: "...# ####", 1: "#. #. #. ##", 2: "#### #...", 4: "#... ####", 5: "## #. #. #."} {
		assert.Equal(t, strings.Fields(want), shape(t, "...# ####").Oriented(o).Lines(), o)
	}
}

func TestFixedPolyominoes(t *testing.T) {
	var counts []int
	for _, shapes := range Fixed(6)[1:] {
		counts = append(counts, len(shapes))
	}
	assert.Equal(t, []int{1, 2, 6, 19, 63, 216}, counts)
}

func TestPublishedCounts(t *testing.T) {
	copies := func(rows string, n int) []Shape { return slices.Repeat([]Shape{shape(t, rows)}, n) }
	scott := tiling(Grid{8, 8}, pentominoes()...)
	scott.Free &^= 3<<27 | 3<<35
	for want, p := range map[uint64]*Problem{
		95:         tiling(Grid{4, 5}, copies("##", 10)...),
		12_988_816: tiling(Grid{8, 8}, copies("##", 32)...),
		84:         tiling(Grid{8, 8}, copies("### .#.", 16)...),
		9356:       tiling(Grid{6, 10}, pentominoes()...),
		4 * 368:    tiling(Grid{15, 4}, pentominoes()...),
		4 * 2:      tiling(Grid{3, 20}, pentominoes()...),
		8 * 65:     scott,
	} {
		tally := p.Count(t.Context(), 0)
		assert.True(t, tally.Proved)
		assert.Equal(t, want, tally.Ways)
	}
}

// bruteBest tries every placement of every item in turn.
func bruteBest(items []Item, free uint64) int {
	if len(items) == 0 {
		return 0
	}
	best := math.MinInt32
	if !items[0].Required {
		best = bruteBest(items[1:], free)
	}
	for at := range items[0].Placements(free) {
		best = max(best, items[0].Value+bruteBest(items[1:], free&^at.Cells))
	}
	return best
}

// bruteWays collects every packing of all the items, as its sorted pieces.
func bruteWays(items []Item, free uint64, placed []uint64, seen map[[6]uint64]bool) {
	if len(items) == 0 {
		var key [6]uint64
		copy(key[:], slices.Sorted(slices.Values(placed)))
		seen[key] = true
		return
	}
	for at := range items[0].Placements(free) {
		bruteWays(items[1:], free&^at.Cells, append(placed, at.Cells), seen)
	}
}

func TestSolverAgreesWithBruteForce(t *testing.T) {
	r, shapes := env.Rand(5), Fixed(5)
	for range 400 {
		g := Grid{2 + r.IntN(3), 2 + r.IntN(3)}
		var drawn []Shape
		for range 1 + r.IntN(5) {
			bySize := shapes[1+r.IntN(5)]
			drawn = append(drawn, bySize[r.IntN(len(bySize))])
		}
		p := tiling(g, drawn...)
		for range r.IntN(4) {
			p.Free &^= 1 << r.IntN(16)
		}
		seen := map[[6]uint64]bool{}
		bruteWays(p.Items, p.Free, nil, seen)
		require.EqualValues(t, len(seen), p.Count(t.Context(), 0).Ways)

		for i, s := range drawn {
			p.Items[i] = Item{new(g.Piece(s, r.IntN(3) == 0)), r.IntN(6), r.IntN(6) == 0}
		}
		best := p.Best(t.Context(), 0)
		require.True(t, best.Proved)
		require.Equal(t, max(bruteBest(p.Items, p.Free), -1), best.Value)
		free, value := p.Free, 0
		for i, item := range p.Items {
			at := best.Placements[i]
			require.True(t, at.Cells != 0 || !item.Required || best.Value < 0)
			if at.Cells != 0 {
				require.Equal(t, at.Cells, item.Covers(at.Orientation, at.Anchor)&free)
				free, value = free&^at.Cells, value+item.Value
			}
		}
		require.Equal(t, max(best.Value, 0), value)
	}
}

func TestAStoppedSearchIsNotProved(t *testing.T) {
	p := tiling(Grid{6, 10}, pentominoes()...)
	assert.False(t, p.Best(t.Context(), 10).Proved)
	assert.False(t, p.Count(t.Context(), 1000).Proved)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.False(t, p.Count(ctx, 0).Proved)
}

func BenchmarkPentominoes(b *testing.B) {
	p := tiling(Grid{6, 10}, pentominoes()...)
	for b.Loop() {
		p.Count(b.Context(), 0)
	}
}

func TestACountPastSixtyFourBitsIsNotProved(t *testing.T) {
	var s search
	assert.Equal(t, uint64(math.MaxUint64), s.add(math.MaxUint64-1, 2))
	assert.True(t, s.stopped)
}
