package raw

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	untouched = 255
	margin    = 40
)

func counting(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(i % untouched)
	}
	return data
}

func TestPutWritesWhatCopyDoesAndNoMore(t *testing.T) {
	for size := range 100 {
		got := bytes.Repeat([]byte{untouched}, 3+size+margin)
		want := slices.Clone(got)
		copy(want[3:], counting(size))
		Put(got[:3+size], 3, counting(size))
		require.Equal(t, want, got, "%d bytes", size)
	}
}

func TestCopyRowsShortensEachRowAndStaysInTheLast(t *testing.T) {
	for _, n := range []int{1, 2, 3, 17, 64} {
		for size := 1; size < 70; size++ {
			for _, stride := range []int{size, size + 1, size + 7, size + 20} {
				from, got := counting(n*stride), bytes.Repeat([]byte{untouched}, n*size+margin)
				want := slices.Clone(got)
				for i := range n {
					copy(want[i*size:][:size], from[i*stride:])
				}
				CopyRows(got[:n*size], from, n)
				require.Equal(t, want, got, "%d rows, from %d bytes to %d", n, stride, size)
			}
		}
	}
}

func TestNothingReachesPastASlice(t *testing.T) {
	data := counting(200)[50:100]
	assert.Equal(t, [2]byte{98, 99}, *At[[2]byte](data, 48))
	assert.Panics(t, func() { At[[2]byte](data, 49) })
	assert.Panics(t, func() { At[[2]byte](data, -1) })
	assert.Panics(t, func() { Put(data, 31, counting(20)) })
	assert.Panics(t, func() { Put(data, -1, counting(20)) })
	assert.Panics(t, func() { CopyRows(make([]byte, 60), data, 10) })

	uneven := bytes.Repeat([]byte{untouched}, 199)
	CopyRows(uneven, counting(400)[:200], 100)
	assert.Equal(t, []byte{196, 198, untouched}, uneven[98:101], "what is left over is no row")
}
