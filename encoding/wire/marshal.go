package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"

	"github.com/vmihailenco/msgpack/v5"
)

// Marshal encodes a value by its json tags.
func Marshal(f Format, v any) ([]byte, error) {
	var b bytes.Buffer
	if f == JSON {
		e := json.NewEncoder(&b)
		e.SetEscapeHTML(false)
		err := e.Encode(v)
		return b.Bytes(), err
	}
	err := NewPacker(&b).Encode(v)
	return b.Bytes(), err
}

// NewPacker returns the msgpack encoder that Marshal uses.
func NewPacker(w io.Writer) *msgpack.Encoder {
	e := msgpack.NewEncoder(w)
	e.SetCustomStructTag("json")
	e.SetSortMapKeys(true)
	e.UseCompactInts(true)
	return e
}

// Unpack decodes msgpack that Marshal wrote, and that a checksum has vouched for.
func Unpack(data []byte, v any) error {
	if _, err := Parse(data, Msgpack, FileLimits); err != nil {
		return err
	}
	d := msgpack.NewDecoder(bytes.NewReader(data))
	d.SetCustomStructTag("json")
	d.DisallowUnknownFields(true)
	return d.Decode(v)
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Checksum continues a CRC-32C.
func Checksum(sum uint32, data []byte) uint32 { return crc32.Update(sum, castagnoli, data) }

// WriteSummed writes what write does, and then its checksum, little-endian.
func WriteSummed(w io.Writer, write func(*bufio.Writer) error) error {
	sum := crc32.New(castagnoli)
	out := bufio.NewWriterSize(io.MultiWriter(w, sum), 64<<10)
	if err := cmp.Or(write(out), out.Flush()); err != nil {
		return err
	}
	return binary.Write(w, binary.LittleEndian, sum.Sum32())
}

// Summed returns what WriteSummed was given, or an error if it has changed since.
func Summed(data []byte) ([]byte, error) {
	end := len(data) - 4
	if end < 0 || Checksum(0, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("its checksum is wrong: it is damaged or cut off")
	}
	return data[:end], nil
}
