package env

import (
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env/bitset"
)

func TestDrawOfDrawsAndRecordsAsDrawDoes(t *testing.T) {
	r := Rand(1)
	for key := range uint64(500) {
		weights := make([]uint8, 1+r.IntN(32))
		for range 1 + r.IntN(6) {
			weights[r.IntN(len(weights))] = uint8(1 + r.IntN(3)*127)
		}
		plain, known := Chance{Key: key}, Chance{Key: key}
		if key%2 == 0 {
			plain.Tape, known.Tape = new(Tape), new(Tape)
		}
		for range 20 {
			require.Equal(t, Draw(&plain, 1, weights), DrawOf(&known, 1, weights, bitset.Sum(weights)), "%v", weights)
		}
		require.Equal(t, plain, known)
	}
}
