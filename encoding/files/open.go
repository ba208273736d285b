package files

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"longline/encoding/wire"
)

// MaxSize bounds a config, content or instance file, and one line of a transcript file.
const MaxSize = 64 << 20

// Open reads a user's file, or standard input for "-", as UTF-8 text.
func (f *Files) Open(path string, read func(io.Reader) error) error {
	return f.OpenBinary(path, func(stream io.Reader) error {
		text, err := asText(stream)
		if err != nil {
			return err
		}
		return read(text)
	})
}

// OpenBinary is Open for a file whose bytes are wanted as they are.
func (f *Files) OpenBinary(path string, read func(io.Reader) error) error {
	stream := f.Stdin
	if path != "-" {
		file, err := os.Open(Expand(path))
		if err != nil {
			return err
		}
		defer file.Close()
		stream = file
	}
	info := infoOf(stream)
	if among(f.outputs, info) {
		return fmt.Errorf("cannot write over %s: %w", path, errAlsoInput)
	}
	f.inputs = append(f.inputs, info)
	err := read(stream)
	if err != nil && path != "-" {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// asText undoes gzip, and decodes the text.
func asText(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if head, _ := buffered.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("broken gzip: %w", err)
		}
		return wire.Text(unzipped), nil
	}
	return wire.Text(buffered), nil
}

// Read decodes a JSON or YAML file, or one of the other format, as [wire.Value.Tree] would.
func (f *Files) Read(path string, other Format) (tree any, err error) {
	err = f.Open(path, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
		if err != nil {
			return err
		}
		if len(data) > MaxSize {
			return fmt.Errorf("the file is over the limit of %d MiB", MaxSize>>20)
		}
		tree, err = Parse(data, other, strings.EqualFold(filepath.Ext(path), ".json"))
		return err
	})
	return tree, err
}
