// Package snapshot stores a whole batch, so that any server of this or a later
// release can carry it on. A snapshot is, with little-endian numbers:
//
//	"LONGLINE" | version uint32 | head size uint32 | head | contents | CRC-32C uint32
//
// Head and contents are msgpack. The head is small, and says how much memory the
// contents need before they are decoded. The checksum covers all before it.
package snapshot

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"path"
	"reflect"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/bitset"
)

const (
	magic      = "LONGLINE"
	version    = 3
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
	// Networks has the files of those that play, as binary data.
	Networks []any `json:"networks,omitempty"`
	// GameVersion is that of the release that wrote it.
	GameVersion int `json:"game_version" min:"1"`

	// Hosted is set by [Snapshot.Host].
	Hosted *Hosted `json:"-"`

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
	// Histories has one for each env, if the batch has the extra events.
	Histories []batch.History `json:"histories"`
	// Columns has those of the last frame that do not follow from the positions.
	Columns map[string][]byte `json:"columns"`
	Seq     uint64            `json:"seq"`
}

// key is a column's name among all of a frame's.
func key(c *batch.Column) string { return path.Join(c.Group, c.Name) }

// Write streams the batch's snapshot. What memory it takes does not grow with the envs.
func Write(w io.Writer, b *batch.Batch) error {
	s := Snapshot{Recipe: Recipe{b.Game.Game, b.Game.Config, b.Options}, Bots: b.Spelled, GameVersion: b.Game.Version}
	for _, file := range b.Networks {
		s.Networks = append(s.Networks, file.Bytes)
	}
	head, err := wire.Marshal(wire.Msgpack, s)
	if err != nil {
		return err
	}
	return wire.WriteSummed(w, func(out *bufio.Writer) error {
		prefix := binary.LittleEndian.AppendUint32([]byte(magic), version)
		_, _ = out.Write(append(binary.LittleEndian.AppendUint32(prefix, uint32(len(head))), head...))
		return writeContents(out, b)
	})
}

// writeContents writes what decodes as [contents]. The writer keeps its first error for Flush.
func writeContents(out *bufio.Writer, b *batch.Batch) error {
	_, firstTape, position := b.Stored(0)
	n, fields, columns := b.Options.NumEnvs, rowFields(batch.Header{}, position), map[string][]byte{}
	for _, column := range b.Frame.Columns {
		if !column.View {
			columns[key(&column)] = b.Frame.Used(&column)
		}
	}
	e := wire.NewPacker(out)
	err := cmp.Or(e.EncodeMapLen(reflect.TypeFor[contents]().NumField()),
		e.EncodeMulti("fields", fields, "columns", columns, "seq", b.Frame.Seq, "records", b.Records(), "envs"),
		e.EncodeBytesLen(n*rowSize(fields)))
	for i := 0; i < n && err == nil; i++ {
		header, _, position := b.Stored(i)
		err = cmp.Or(binary.Write(out, binary.LittleEndian, &header), binary.Write(out, binary.LittleEndian, position))
	}
	list := func(name string, kept bool, item func(i int) any) error {
		count := n * int(bitset.Bit(kept))
		err := cmp.Or(e.EncodeString(name), e.EncodeArrayLen(count))
		for i := 0; i < count && err == nil; i++ {
			err = e.Encode(item(i))
		}
		return err
	}
	tape := func(i int) any {
		_, tape, _ := b.Stored(i)
		return tape
	}
	return cmp.Or(err, list("tapes", firstTape != nil, tape), list("histories", b.Options.KeepsHistory(), func(i int) any { return b.History(i) }))
}
