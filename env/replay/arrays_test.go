package replay

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/fleet"
)

func TestTheLastRecordedMovePaysForAForfeit(t *testing.T) {
	c := fleet.Defaults()
	c.Players = 2
	g, err := fleet.New(c)
	require.NoError(t, err)
	m, record := env.NewMatch(g), new(env.Record)
	m.Chance.Tape = new(env.Tape)
	m.Deal(0)
	m.Step(env.Pass)
	m.Record(record)
	played, err := New(g, Transcribe(g, record, nil))
	require.NoError(t, err)
	var a Arrays
	require.NoError(t, a.Add(played))
	want := []float32{1, 1}
	want[m.Seat] = -1
	assert.Equal(t, [][]float32{want, want, want}, [][]float32{a.Reward, a.Returns, a.GameReturns})
}
