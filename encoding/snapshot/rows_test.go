package snapshot

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type seatThen struct {
	Hand  [2]uint8
	Score int8
}

type positionThen struct {
	Gone  uint32
	Seats [2]seatThen
	Big   uint64
	Over  bool
}

func reopen(t *testing.T, then, now any) error {
	t.Helper()
	var header struct{}
	row, err := binary.Append(nil, binary.LittleEndian, then)
	require.NoError(t, err)
	rows, err := newConverter(rowFields(header, then), rowFields(header, now))
	require.NoError(t, err)
	return rows.decode(row, &header, now)
}

func TestAPositionMayGainLoseMoveAndWidenFields(t *testing.T) {
	type Ending struct{ Over bool }
	type seatNow struct {
		Score int32
		Bid   uint8
		Hand  [3]uint16
	}
	type positionNow struct {
		Ending
		Added int16
		Big   [2]uint64
		Seats [3]seatNow
	}
	then := positionThen{Gone: 7, Seats: [2]seatThen{{[2]uint8{1, 200}, -3}, {[2]uint8{4, 5}, 6}}, Big: math.MaxUint64, Over: true}
	now := positionNow{Added: 9}
	require.NoError(t, reopen(t, &then, &now))
	assert.Equal(t, positionNow{Ending{true}, 0, [2]uint64{math.MaxUint64}, [3]seatNow{{-3, 0, [3]uint16{1, 200}}, {6, 0, [3]uint16{4, 5}}}}, now)
}

func TestAValueThatNoLongerFitsIsRefused(t *testing.T) {
	then := &struct{ Hand [2]int16 }{[2]int16{300, -1}}
	for _, now := range []any{new(struct{ Hand [2]int8 }), new(struct{ Hand [2]uint64 }), new(struct{ Hand [1]int16 })} {
		assert.ErrorContains(t, reopen(t, then, now), "Position.Hand holds more")
	}
}
