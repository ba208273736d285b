// Package snapshot stores a whole batch, so that any server of this or a later
// release can carry it on. A snapshot is, with little-endian numbers:
//
//	"LONGLINE" | version uint32 | head size uint32 | head | contents | CRC-32C uint32
//
// Head and contents are msgpack. The head is small, and says how much memory the
// contents need before they are decoded. The checksum covers all before it.
package snapshot

import (
	"bytes"
	"encoding/binary"
	"path"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
)

const (
	magic      = "LONGLINE"
	version    = 2
	prefixSize = len(magic) + 8
)

// Recipe says which batch to make.
type Recipe struct {
	Game   string `json:"game" doc:"a name from /v1/games"`
	Config any    `json:"config" doc:"the keys that differ from the game's defaults"`
	batch.Options
}

// Snapshot is a snapshot whose head has been read. Its tagged fields are the head.
type Snapshot struct {
	Recipe
	// Bots is the opponents with every parameter spelled out. Version 1 lacks it.
	Bots []string `json:"bots"`
	// GameVersion is that of the release that wrote it.
	GameVersion int `json:"game_version" min:"1"`

	version  uint32
	contents wire.Value
}

// contents is all that a batch holds beyond its game and options.
type contents struct {
	// Envs has a row of Fields for each env: its header, and then its position.
	Fields  []field      `json:"fields"`
	Envs    []byte       `json:"envs"`
	Tapes   []*env.Tape  `json:"tapes"`
	Records []env.Record `json:"records"`
	// Columns has those of the last frame that do not follow from the positions.
	Columns map[string][]byte `json:"columns"`
	Seq     uint64            `json:"seq"`
}

// key is a column's name among all of a frame's.
func key(c *batch.Column) string { return path.Join(c.Group, c.Name) }

// Write returns the batch's snapshot.
func Write(b *batch.Batch) ([]byte, error) {
	_, _, position := b.Stored(0)
	c := contents{Fields: rowFields(batch.Header{}, position), Records: b.Records(), Columns: map[string][]byte{}, Seq: b.Frame.Seq}
	c.Envs = make([]byte, 0, b.Options.NumEnvs*rowSize(c.Fields))
	for i := range b.Options.NumEnvs {
		header, tape, position := b.Stored(i)
		for _, part := range [...]any{&header, position} {
			var err error
			if c.Envs, err = binary.Append(c.Envs, binary.LittleEndian, part); err != nil {
				return nil, err
			}
		}
		if tape != nil {
			c.Tapes = append(c.Tapes, tape)
		}
	}
	for _, column := range b.Frame.Columns {
		if !column.View {
			c.Columns[key(&column)] = b.Frame.Used(&column)
		}
	}
	head, err := wire.Marshal(wire.Msgpack, Snapshot{Recipe: Recipe{b.Game.Game, b.Game.Config, b.Options}, Bots: b.Spelled, GameVersion: b.Game.Version})
	if err != nil {
		return nil, err
	}
	data := binary.LittleEndian.AppendUint32([]byte(magic), version)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(head)))
	out := bytes.NewBuffer(append(data, head...))
	err = wire.NewPacker(out).Encode(&c)
	return binary.LittleEndian.AppendUint32(out.Bytes(), wire.Checksum(0, out.Bytes())), err
}
