package local

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env/batch"
	"longline/env/raw"
)

func fleet(tb testing.TB) (l Layout, memory []byte) {
	tb.Helper()
	g, err := config.Game("fleet", nil)
	require.NoError(tb, err)
	o := batch.Defaults()
	o.NumEnvs, o.Autoreset = 3, batch.SameStep
	l = NewLayout(g, o.NumEnvs, batch.Columns(g, o), false)
	return l, make([]byte, l.Size)
}

func signalFor(l Layout, number uint64) []byte {
	signal := make([]byte, buffersAt+len(l.Columns))
	binary.LittleEndian.PutUint64(signal[ticketSize:], number)
	return signal
}

func TestABodyIsCopiedBeforeAnyoneLooksAtIt(t *testing.T) {
	l, memory := fleet(t)
	copy(memory, "body")
	var r Request
	signal := signalFor(l, 4)
	require.NoError(t, l.read(signal, memory, &r))
	clear(memory)
	assert.Equal(t, "body", string(r.Body))
	assert.Zero(t, testing.AllocsPerRun(5, func() { _ = l.read(signal, memory, &r) }))
}

func TestAPlainStepHasItsSeqAndACopyOfAnActionForEachEnv(t *testing.T) {
	l, memory := fleet(t)
	copy(raw.Slice[int64](memory), []int64{7, -1, 1 << 40, 9})
	var r Request
	signal := signalFor(l, 1<<33)
	signal[verbAt] = byte(PlainStep)
	require.NoError(t, l.read(signal, memory, &r))
	clear(memory)
	assert.Equal(t, uint64(1<<33), r.Seq)
	assert.Equal(t, []int64{7, -1, 1 << 40}, r.Actions)
	assert.Zero(t, testing.AllocsPerRun(5, func() { _ = l.read(signal, memory, &r) }))
}

func TestEveryByteOfASignalIsCheckedAndNoBuffersOverlap(t *testing.T) {
	l, memory := fleet(t)
	for at := range signalFor(l, 0) {
		for value := range 256 {
			signal, r := signalFor(l, 0), Request{}
			signal[at] = byte(value)
			if l.read(signal, memory, &r) != nil {
				continue
			}
			require.LessOrEqual(t, len(r.Body), l.Body)
			require.LessOrEqual(t, r.Verb, PlainStep)
			end := l.Body
			for _, buffer := range r.Mirror {
				start := len(memory) - cap(buffer)
				require.GreaterOrEqual(t, start, end)
				end = start + len(buffer)
			}
		}
	}
}
