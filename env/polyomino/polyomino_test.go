package polyomino

import (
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

func TestLimitsLeaveTheirOrientations(t *testing.T) {
	for limits, want := range map[Limits][]int{{}: {0, 1, 2, 3, 4, 5, 6, 7}, {Arrow: true}: {0, 4}, {OneSided: true}: {0, 1, 2, 3}, {true, true}: {0}} {
		var orientations []int
		for _, pose := range (Grid{9, 9}).Piece(shape(t, "...# ####"), limits).Poses {
			orientations = append(orientations, pose.Orientation)
		}
		assert.Equal(t, want, orientations)
	}
}

func TestSpotsAreThoseThatALookAtEachSquareFinds(t *testing.T) {
	r, found := env.Rand(1), 0
	for range 300 {
		g := Grid{Rows: 1 + r.IntN([]int{8, 32, 200}[r.IntN(3)])}
		g.Cols = 1 + r.IntN(MaxSquares/g.Rows)/(1+r.IntN(20))
		board := g.Shape(func(int, int) bool { return r.IntN(40) > 0 })
		s := Grid{1 + r.IntN(7), 1 + r.IntN(9)}.Shape(func(row, col int) bool { return row == 0 || col == 0 || r.IntN(8) > 0 })
		piece := g.Piece(s, Limits{})
		var want, got [][2]int
		for _, pose := range piece.Poses {
			turned := s.Oriented(pose.Orientation)
			squares := slices.Collect(turned.Set().All())
			for anchor := range g.Area() {
				if !slices.ContainsFunc(squares, func(i int) bool { return !board.Has(anchor/g.Cols+i/turned.Cols, anchor%g.Cols+i%turned.Cols) }) {
					want = append(want, [2]int{pose.Orientation, anchor})
				}
			}
		}
		for at := range piece.Spots(board.Set()) {
			got = append(got, [2]int{at.Orientation, at.Anchor})
		}
		require.Equal(t, want, got, "%v on %v", s.Lines(), g)
		found += len(got)
	}
	assert.Greater(t, found, 10_000)
}

func TestEveryPieceHasALetterOfItsOwn(t *testing.T) {
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(letters))), MaxPieces)
}
