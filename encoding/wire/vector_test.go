package wire

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATensorsBytesAreReadByItsType(t *testing.T) {
	for dtype, want := range map[string]int64{"int8": -1, "uint8": 255, "int16": -1, "uint16": 65535, "int32": -1, "uint32": 1<<32 - 1, "int64": -1} {
		bits, _ := strconv.Atoi(strings.TrimLeft(dtype, "uint"))
		data, err := Marshal(Msgpack, map[string]any{"dtype": dtype, "shape": []int{1}, "data": bytes.Repeat([]byte{0xff}, bits/8)})
		require.NoError(t, err)
		value, err := Parse(data, Msgpack, FileLimits)
		require.NoError(t, err)
		actions, err := value.Actions(nil, 1)
		require.NoError(t, err)
		assert.Equal(t, []int64{want}, actions, dtype)
	}
}
