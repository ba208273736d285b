package bitset

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

const untouched = 0xaa

// Lengths on both sides of the vector code's width reach it, the loops that finish for it, or both.
func TestUnpackWritesAByteForEachBitAndNoMore(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	for size := range 40 {
		packed := make([]byte, size)
		_, _ = random.Read(packed)
		got := bytes.Repeat([]byte{untouched}, 8*size+40)
		want := slices.Clone(got)
		for i := range 8 * size {
			want[i] = packed[i/8] >> (i % 8) & 1
		}
		Unpack(got, packed)
		require.Equal(t, want, got, "%d bytes", size)
	}
}

func TestScatterWritesEachSetInTurnAndStaysInTheRow(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // seeded on purpose
	for range 2000 {
		size, n := random.IntN(150), random.IntN(8)
		starts, sets := make([]uint16, n), make([]uint32, n)
		got := bytes.Repeat([]byte{untouched}, size+40)
		want := slices.Clone(got)
		for i := range sets {
			starts[i], sets[i] = uint16(random.IntN(size+1)), random.Uint32()
			for bit, start := 0, int(starts[i]); bit < 32 && start+bit < size; bit++ {
				want[start+bit] = byte(sets[i] >> bit & 1)
			}
		}
		Scatter(got[:size], starts, sets)
		require.Equal(t, want, got, "a row of %d, starts %v", size, starts)
	}
}
