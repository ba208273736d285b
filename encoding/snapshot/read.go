package snapshot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// Read checks a snapshot's checksum and decodes its head.
func Read(data []byte, limits wire.Limits) (*Snapshot, error) {
	s, err := read(data, limits)
	return s, refusal(err)
}

func refusal(err error) error {
	if err == nil {
		return nil
	}
	return env.WithCode(env.InvalidSnapshot, fmt.Errorf("the snapshot cannot be loaded: %w", err))
}

func read(data []byte, limits wire.Limits) (*Snapshot, error) {
	if len(data) < prefixSize+4 || !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("it does not start as a Longline snapshot does")
	}
	s := &Snapshot{Recipe: Recipe{Options: batch.Defaults()}, version: binary.LittleEndian.Uint32(data[len(magic):])}
	if s.version < 1 || s.version > version {
		return nil, fmt.Errorf("it has version %d, and this release reads versions 1 to %d", s.version, version)
	}
	data, err := wire.Summed(data)
	if err != nil {
		return nil, err
	}
	size := min(int64(binary.LittleEndian.Uint32(data[len(magic)+4:])), int64(len(data)-prefixSize))
	head, err := wire.Parse(data[prefixSize:][:size], wire.Msgpack, limits)
	if err != nil {
		return nil, err
	}
	tree, err := head.Tree(limits)
	if err != nil {
		return nil, err
	}
	if err := wire.Bind("head", tree, s); err != nil {
		return nil, err
	}
	s.StoredBots = s.Bots
	s.contents, err = wire.Parse(data[prefixSize+int(size):], wire.Msgpack, limits)
	return s, err
}

// LoadSize bounds the memory that Load needs while it runs.
func (s *Snapshot) LoadSize() int64 {
	const valueSize = 48 // a slice's header, or an empty map
	return int64(len(s.contents.Bytes())) + valueSize*int64(s.contents.Count())
}

// Load fills a new batch that was made from the snapshot's recipe, and checks all of it.
func (s *Snapshot) Load(b *batch.Batch) error {
	c, err := s.decode(b)
	if err == nil {
		err = c.loadFrame(&b.Frame)
	}
	if s.Hosted != nil {
		clear(b.Frame.Reward) // which the pickle has counted
	}
	if err == nil {
		err = c.loadEnvs(b, s.Hosted)
	}
	if err == nil {
		err = b.RestoreRecords(c.Records)
	}
	if err == nil {
		err = b.RestoreHistories(c.Histories)
	}
	return refusal(err)
}

func (s *Snapshot) decode(b *batch.Batch) (*contents, error) {
	if s.GameVersion > b.Game.Version {
		return nil, fmt.Errorf("it is from version %d of %s, and this release has version %d", s.GameVersion, b.Game.Game, b.Game.Version)
	}
	// One byte can stand for a whole tape or record, so count them before decoding.
	names := []string{"tapes", "records", "histories", "envs", "fields", "columns", "seq", "frame"}
	parts := make([]wire.Value, len(names))
	if err := s.contents.Fields("it", names, parts); err != nil {
		return nil, err
	}
	if max(parts[0].Len(), parts[2].Len()) > uint64(b.Options.NumEnvs) || parts[1].Len() > uint64(b.Options.Record) {
		return nil, errors.New("it holds more games than its head says")
	}
	var c contents
	var err error
	if s.version == 1 {
		c, err = decodeV1(s.contents.Bytes(), b)
	} else {
		err = wire.Unpack(s.contents.Bytes(), &c)
	}
	for i := 0; i < len(c.Records) && err == nil; i++ {
		_, err = wire.Marshal(wire.JSON, c.Records[i].Config) // as its transcript will
	}
	return &c, err
}

// loadFrame leaves at 0 the columns that the snapshot's release did not have.
func (c *contents) loadFrame(f *batch.Frame) error {
	f.Seq = c.Seq
	for _, column := range f.Columns {
		data, stored := c.Columns[key(&column)]
		if !stored || column.View {
			continue
		}
		if column.Partial {
			f.Rows = min(len(data), len(column.Data)) / column.RowSize
		}
		copy(column.Data, data)
		if len(data) != len(f.Used(&column)) || !sound(&column) {
			return fmt.Errorf("its frame's %s does not fit its envs", column.Name)
		}
	}
	return nil
}

// sound reports whether a column's bytes are all values that JSON can carry.
func sound(c *batch.Column) bool {
	notFinite := func(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
	switch c.Type {
	case reflect.Bool:
		return slices.Max(c.Data) <= 1
	case reflect.Float32:
		return !slices.ContainsFunc(raw.Slice[float32](c.Data), notFinite)
	default:
		return true
	}
}

func (c *contents) loadEnvs(b *batch.Batch, hosted *Hosted) error {
	_, _, position := b.Stored(0)
	rows, err := newConverter(c.Fields, rowFields(batch.Header{}, position))
	if err != nil {
		return err
	}
	n, size := b.Options.NumEnvs, rowSize(c.Fields)
	if len(c.Envs) != n*size || len(c.Tapes) != n && len(c.Tapes) > 0 {
		return fmt.Errorf("it does not hold %d envs of %s", n, b.Game.Game)
	}
	for i := range n {
		header, _, position := b.Stored(i)
		var tape *env.Tape
		if len(c.Tapes) > 0 {
			tape = c.Tapes[i]
		}
		err := rows.decode(c.Envs[i*size:][:size], &header, position)
		if err == nil && hosted != nil {
			err = hosted.convert(b, i, &header, c.Histories)
		}
		if err == nil {
			err = b.Restore(i, header, tape, hosted != nil)
		}
		if err != nil {
			return fmt.Errorf("env %d: %w", i, err)
		}
	}
	return nil
}
