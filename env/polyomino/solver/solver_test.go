package solver

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env/polyomino"
)

func copies(tb testing.TB, rows string, n int) []polyomino.Shape {
	tb.Helper()
	s, err := polyomino.Parse(strings.Fields(rows))
	require.NoError(tb, err)
	return slices.Repeat([]polyomino.Shape{s}, n)
}

func box(rows, cols int) polyomino.Shape { return polyomino.Grid{Rows: rows, Cols: cols}.Whole() }

func tiling(board polyomino.Shape, shapes ...polyomino.Shape) *Problem {
	p := &Problem{Grid: board.Grid, Free: board.Set()}
	for _, s := range shapes {
		p.Items = append(p.Items, Item{Piece: new(board.Piece(s, polyomino.Limits{})), Value: s.Size()})
	}
	return p
}

func pentominoes() (free []polyomino.Shape) {
	for _, s := range polyomino.Fixed(5)[5] {
		if !slices.ContainsFunc(free, func(other polyomino.Shape) bool { return other.Fingerprint() == s.Fingerprint() }) {
			free = append(free, s)
		}
	}
	return free
}

func TestPublishedCounts(t *testing.T) {
	scott := box(8, 8).Shape(func(row, col int) bool { return row < 3 || row > 4 || col < 3 || col > 4 })
	skewed := box(3, 22).Shape(func(row, col int) bool { return col >= row && col < row+20 })
	for want, p := range map[uint64]*Problem{
		95:              tiling(box(4, 5), copies(t, "##", 10)...),
		12_988_816:      tiling(box(8, 8), copies(t, "##", 32)...),
		258_584_046_368: tiling(box(10, 10), copies(t, "##", 50)...),
		84:              tiling(box(8, 8), copies(t, "### .#.", 16)...),
		78_696:          tiling(box(12, 12), copies(t, "### .#.", 36)...),
		9356:            tiling(box(6, 10), pentominoes()...),
		4 * 368:         tiling(box(15, 4), pentominoes()...),
		4 * 2:           tiling(box(3, 20), pentominoes()...),
		8 * 65:          tiling(scott, pentominoes()...),
		4:               tiling(skewed, pentominoes()...),
		129_168:         tiling(box(8, 8), append(pentominoes(), box(2, 2))...),
	} {
		tally := p.Count(t.Context(), Limit{})
		assert.True(t, tally.Proved)
		assert.Equal(t, want, tally.Ways)
	}
}

func TestAStoppedSearchIsNotProved(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, p := range []*Problem{
		tiling(box(6, 10), pentominoes()...),
		tiling(box(10, 12), append(pentominoes(), pentominoes()...)...),
		tiling(box(10, 10), copies(t, "####", 25)...),
	} {
		best := p.Best(t.Context(), Limit{Nodes: 1000})
		assert.True(t, best.Value > 0 && best.Value < best.Bound, best)
		assert.Equal(t, p.Area(), best.Bound)
		requireSound(t, p, best)
		tally := p.Count(t.Context(), Limit{Nodes: 1000})
		assert.False(t, tally.Proved)
		assert.Less(t, tally.Nodes, 2000)
		assert.False(t, p.Count(ctx, Limit{}).Proved)
		assert.False(t, p.Best(ctx, Limit{}).Proved())
	}
}

func TestTheLargestRectangleMayHaveToLieInTheMiddle(t *testing.T) {
	p := tiling(box(9, 9), append(copies(t, "########", 4), box(7, 7))...)
	assert.Equal(t, 81, p.Best(t.Context(), Limit{}).Value)
}

func TestAnAttemptThatFindsNothingLowersTheBoundOnlyToItsFloor(t *testing.T) {
	p, e := tiling(box(3, 3), copies(t, "### .#.", 2)...), new(effort)
	e.begin(t.Context(), Limit{})
	e.Bound = 8
	newCover(e, p.Grid, p.Free, kindsOf(p.Items)).attempt(7, 1000)
	assert.Equal(t, 7, e.Bound)
}

func TestRequiredPiecesThatCannotFitAreFoundAtOnce(t *testing.T) {
	p := tiling(box(20, 20), append(copies(t, "## #.", 50), box(11, 11), box(11, 11))...)
	p.Items[50].Required, p.Items[51].Required = true, true
	assert.Equal(t, -1, p.Best(t.Context(), Limit{Nodes: 1000}).Bound)
}

func TestALongSearchReports(t *testing.T) {
	var heard []Result
	limit := Limit{Nodes: 5_000_000, Report: func(r Result) { heard = append(heard, r) }}
	best := tiling(box(18, 18), copies(t, "##. .## .#.", 64)...).Best(t.Context(), limit)
	require.Len(t, heard, 1)
	assert.True(t, heard[0].Value > 0 && heard[0].Value <= best.Value && heard[0].Bound >= best.Bound, heard)
}

func TestAShortSearchAllocatesNothing(t *testing.T) {
	p, ctx := tiling(box(5, 5), pentominoes()[:5]...), t.Context()
	assert.Zero(t, testing.AllocsPerRun(1, func() { p.Best(ctx, Limit{}) }))
}

func TestACountPastSixtyFourBitsIsNotProved(t *testing.T) {
	for _, sum := range [][3]uint64{{math.MaxUint64 - 1, 2, 1}, {0, 1 << 62, 4}} {
		var e effort
		assert.Equal(t, uint64(math.MaxUint64), e.add(sum[0], sum[1], sum[2]))
		assert.True(t, e.stopped)
	}
}

func BenchmarkPentominoes(b *testing.B) {
	p := tiling(box(8, 8), append(pentominoes(), box(2, 2))...)
	for b.Loop() {
		p.Count(b.Context(), Limit{})
	}
}
