package local

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/env/batch"
)

func fleet(tb testing.TB) (*Exchange, *batch.Batch) {
	tb.Helper()
	g, err := config.Game("fleet", nil)
	require.NoError(tb, err)
	o := batch.Defaults()
	o.NumEnvs, o.Autoreset = 3, batch.SameStep
	b, err := batch.New(g, o)
	require.NoError(tb, err)
	l := NewLayout(g, o, false, true)
	return &Exchange{layout: l, memory: make([]byte, l.Size)}, b
}

func signalFor(e *Exchange, size uint32) []byte {
	signal := make([]byte, buffersAt+len(e.layout.Columns))
	binary.LittleEndian.PutUint32(signal[ticketSize:], size)
	return signal
}

func TestABodyIsCopiedBeforeAnyoneLooksAtIt(t *testing.T) {
	e, _ := fleet(t)
	copy(e.memory, "body")
	require.NoError(t, e.read(signalFor(e, 4)))
	clear(e.memory)
	assert.Equal(t, "body", string(e.Body))
}

func TestAnExchangeAllocatesNothing(t *testing.T) {
	e, b := fleet(t)
	signal, reply, ctx := signalFor(e, 4), make([]byte, 0, 8), t.Context()
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		_, _ = e.answer(reply, signal, func(e *Exchange) []byte {
			_, _ = b.Apply(ctx, batch.Change{Verb: batch.Reset}, e)
			e.Encode(b.Reply())
			return nil
		})
	}))
	assert.NotEmpty(t, e.message)
}

func TestEveryByteOfASignalIsCheckedAndNoBuffersOverlap(t *testing.T) {
	e, _ := fleet(t)
	for at := range signalFor(e, 0) {
		for value := range 256 {
			signal := signalFor(e, 0)
			signal[at] = byte(value)
			if e.read(signal) != nil {
				continue
			}
			require.LessOrEqual(t, len(e.Body), e.layout.Message)
			require.LessOrEqual(t, e.Verb, batch.Answer)
			end := e.layout.Message
			for _, buffer := range e.buffers {
				start := len(e.memory) - cap(buffer)
				require.GreaterOrEqual(t, start, end)
				end = start + len(buffer)
			}
		}
	}
}
