package encoding

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"longline/env"
	"longline/env/batch"
)

// A snapshot is, with little-endian numbers:
//
//	"LONGLINE" | version uint32 | head size uint32 | head | contents | CRC-32C uint32
//
// Head and contents are msgpack. The head is small, and says how much memory the
// contents need before they are decoded. The checksum covers all before it.
const (
	snapshotMagic   = "LONGLINE"
	snapshotVersion = 1
	snapshotPrefix  = len(snapshotMagic) + 8
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum continues a CRC-32C.
func Checksum(sum uint32, data []byte) uint32 { return crc32.Update(sum, castagnoli, data) }

// Recipe says which batch to make.
type Recipe struct {
	Game   string `json:"game" doc:"a name from /v1/games"`
	Config any    `json:"config" doc:"the keys that differ from the game's defaults"`
	batch.Options
}

// WriteSnapshot returns bytes from which any server can make the batch again.
func WriteSnapshot(b *batch.Batch) ([]byte, error) {
	saved, err := b.Save()
	if err != nil {
		return nil, err
	}
	head, err := Marshal(Msgpack, Snapshot{Recipe: Recipe{b.Game.Game, b.Game.Config, b.Options}, GameVersion: b.Game.Version})
	if err != nil {
		return nil, err
	}
	contents, err := Marshal(Msgpack, &saved)
	if err != nil {
		return nil, err
	}
	data := append(make([]byte, 0, snapshotPrefix+len(head)+len(contents)+4), snapshotMagic...)
	data = binary.LittleEndian.AppendUint32(data, snapshotVersion)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(head)))
	data = append(append(data, head...), contents...)
	return binary.LittleEndian.AppendUint32(data, Checksum(0, data)), nil
}

// Snapshot is a snapshot whose head has been read.
type Snapshot struct {
	Recipe
	// GameVersion is that of the release that wrote it.
	GameVersion int `json:"game_version" min:"1"`
	contents    Value
}

// LoadSize bounds the memory that Load needs while it runs.
func (s *Snapshot) LoadSize() int64 {
	const valueSize = 48 // a slice's header, or an empty map
	return int64(len(s.contents.data)) + valueSize*int64(s.contents.Count())
}

// ReadSnapshot checks a snapshot's frame and decodes its head.
func ReadSnapshot(data []byte, limits Limits) (*Snapshot, error) {
	s, err := readSnapshot(data, limits)
	return s, badSnapshot(err)
}

func badSnapshot(err error) error {
	if err == nil {
		return nil
	}
	return env.WithCode(env.InvalidSnapshot, fmt.Errorf("the snapshot cannot be loaded: %w", err))
}

func readSnapshot(data []byte, limits Limits) (*Snapshot, error) {
	end := len(data) - 4
	if end < snapshotPrefix || !bytes.HasPrefix(data, []byte(snapshotMagic)) {
		return nil, errors.New("it does not start as a Longline snapshot does")
	}
	version, size := binary.LittleEndian.Uint32(data[8:]), int64(binary.LittleEndian.Uint32(data[12:]))
	if version != snapshotVersion {
		return nil, fmt.Errorf("it has version %d, and this release reads version %d", version, snapshotVersion)
	}
	if Checksum(0, data[:end]) != binary.LittleEndian.Uint32(data[end:]) || size > int64(end-snapshotPrefix) {
		return nil, errors.New("its checksum is wrong: it is damaged or cut off")
	}
	head, err := Parse(data[snapshotPrefix:][:size], Msgpack, limits)
	if err != nil {
		return nil, err
	}
	tree, err := head.Tree(limits)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{Recipe: Recipe{Options: batch.Defaults()}}
	if err := Bind("head", tree, s); err != nil {
		return nil, err
	}
	s.contents, err = Parse(data[snapshotPrefix+int(size):end], Msgpack, limits)
	return s, err
}

// Load fills a batch that was made from the snapshot's recipe.
func (s *Snapshot) Load(b *batch.Batch) error { return badSnapshot(s.load(b)) }

func (s *Snapshot) load(b *batch.Batch) error {
	// One byte can stand for a whole tape or record, so count them before decoding.
	var parts [4]Value
	if err := s.contents.Fields("it", []string{"tapes", "records", "envs", "frame"}, parts[:]); err != nil {
		return err
	}
	if parts[0].token().bits > uint64(b.Options.NumEnvs) || parts[1].token().bits > uint64(b.Options.Record) {
		return errors.New("it holds more games than its head says")
	}
	var saved batch.Saved
	if err := Unpack(s.contents.data, &saved); err != nil {
		return err
	}
	for i := range saved.Records {
		if _, err := Marshal(JSON, saved.Records[i].Config); err != nil {
			return fmt.Errorf("recorded game %d: %w", i, err)
		}
	}
	return b.Load(&saved)
}
