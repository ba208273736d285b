package snapshot

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/config"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
)

func written(tb testing.TB, b *batch.Batch) []byte {
	tb.Helper()
	var data bytes.Buffer
	require.NoError(tb, Write(&data, b))
	return data.Bytes()
}

func load(data []byte, g *env.Game) (*batch.Batch, error) {
	s, err := Read(data, wire.FileLimits)
	if err != nil {
		return nil, err
	}
	b, err := batch.New(g, s.Options)
	if err != nil {
		return nil, err
	}
	return b, s.Load(b)
}

// rewrite changes a snapshot's contents, and mends its checksum.
func rewrite(t *testing.T, data []byte, change func(*contents)) []byte {
	t.Helper()
	s, err := Read(data, wire.FileLimits)
	require.NoError(t, err)
	var c contents
	require.NoError(t, wire.Unpack(s.contents.Bytes(), &c))
	change(&c)
	changed, err := wire.Marshal(wire.Msgpack, &c)
	require.NoError(t, err)
	data = slices.Concat(data[:len(data)-4-len(s.contents.Bytes())], changed)
	return binary.LittleEndian.AppendUint32(data, wire.Checksum(0, data))
}

// set changes the first byte of a field of env 0.
func (c *contents) set(name string, value byte) {
	c.Envs[rowSize(c.Fields[:slices.IndexFunc(c.Fields, func(f field) bool { return f.Name == name })])] = value
}

func TestASnapshotThatCannotBeTrustedIsRefusedWithItsCause(t *testing.T) {
	b := recorded(t, "fleet")
	data := written(t, b)
	flipped, newer := slices.Clone(data), slices.Clone(data)
	flipped[len(data)/2] ^= 1
	newer[len(magic)] = version + 1
	for want, spoiled := range map[string][]byte{
		"checksum is wrong":             flipped,
		"this release reads versions":   newer,
		"not the caller's turn":         rewrite(t, data, func(c *contents) { c.set("Header.Episode.Viewer", 1) }),
		"field is out of range":         rewrite(t, data, func(c *contents) { c.set("Position.Seat", 4) }),
		"history is not of this game":   rewrite(t, data, func(c *contents) { c.Tapes[0].Moves[0].Seat = 4 }),
		"history is missing":            rewrite(t, data, func(c *contents) { c.Tapes = nil }),
		"does not hold 1 envs":          rewrite(t, data, func(c *contents) { c.Envs = c.Envs[1:] }),
		"has no known type":             rewrite(t, data, func(c *contents) { c.Fields[0].Type = "complex" }),
		"frame's score does not fit":    rewrite(t, data, func(c *contents) { c.Columns["score"] = []byte{0} }),
		"frame's illegal does not fit":  rewrite(t, data, func(c *contents) { c.Columns["illegal"][0] = 2 }),
		"frame's reward does not fit":   rewrite(t, data, func(c *contents) { copy(c.Columns["reward"], "\xff\xff\xff\xff") }),
		"recorded game 0 is not one of": rewrite(t, data, func(c *contents) { c.Records[0].End = env.Running }),
	} {
		s, err := Read(spoiled, wire.FileLimits)
		if err == nil {
			s.Opponents = nil
			into, newErr := batch.New(b.Game, s.Options)
			require.NoError(t, newErr)
			err = s.Load(into)
		}
		assert.ErrorContains(t, err, want)
	}
	b.Game.Version--
	_, err := load(data, b.Game)
	assert.ErrorContains(t, err, "from version 2 of fleet")
}

func TestAStoredBotKeepsItsParametersAndItsName(t *testing.T) {
	g, err := config.Game("kalapaniikki", nil)
	require.NoError(t, err)
	o := batch.Defaults()
	o.Opponents = []string{"Heuristic", "mcts:sims=3"}
	b, err := batch.New(g, o)
	require.NoError(t, err)
	require.NoError(t, b.Start(t.Context(), batch.From(0)))
	data := written(t, b)

	g.Bots[0].Params = []env.Param{{Name: "shop", Default: 0, Max: 1}} // as if a later release had another default
	loaded, err := load(data, g)
	require.NoError(t, err)
	assert.Equal(t, []string{"heuristic:shop=1", "mcts:sims=3,horizon=60,doubt=0.5"}, loaded.Spelled)
	assert.Equal(t, []string{"caller", "Heuristic", "mcts:sims=3"}, loaded.Agents)
}
