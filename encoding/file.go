package encoding

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFile bounds a config, content or instance file, and one line of a transcript file.
const maxFile = 64 << 20

// Open reads a user's file, or standard input for "-", as UTF-8 text.
func Open(path string, read func(io.Reader) error) error {
	file := os.Stdin
	if path != "-" {
		var err error
		if file, err = os.Open(path); err != nil { //nolint:gosec // the user names the file
			return err
		}
		defer file.Close()
	}
	text, err := asText(file)
	if err == nil {
		err = read(text)
	}
	if err != nil && path != "-" {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}

// asText undoes gzip, a byte-order mark and UTF-16, each known by the first bytes.
func asText(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	if head, _ := buffered.Peek(2); string(head) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, fmt.Errorf("broken gzip: %w", err)
		}
		buffered = bufio.NewReader(unzipped)
	}
	var unmarked transform.Transformer = transform.Nop
	if head, _ := buffered.Peek(2); len(head) == 2 && head[0] != 0 && head[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	}
	return transform.NewReader(buffered, unicode.BOMOverride(unmarked)), nil
}

// tidy makes UTF-8 of Windows' own code page, and drops what editors leave at the ends.
func tidy(data []byte) []byte {
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte has a meaning
	}
	return bytes.TrimPrefix(bytes.TrimRight(data, "\x1a"+jsonSpace), []byte("\uFEFF"))
}

// ReadFile decodes a JSON or YAML file, as [Value.Tree] would.
func ReadFile(path string) (tree any, err error) {
	err = Open(path, func(r io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(r, maxFile+1))
		if err != nil {
			return err
		}
		if len(data) > maxFile {
			return fmt.Errorf("the file is over the limit of %d MiB", maxFile>>20)
		}
		tree, err = parseDocument(data, strings.EqualFold(filepath.Ext(path), ".json"))
		return err
	})
	return tree, err
}

// ReadConfig decodes a config file and the files that it names, which lie beside it.
func ReadConfig(path string) (any, error) {
	tree, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	tree = within(tree, "config")
	return tree, Inline(tree, filepath.Dir(path))
}

// Inline replaces a config's "content" or "instances", if it is a path, with that
// file's contents. The server never calls it: no request can name a file.
func Inline(config any, dir string) (err error) {
	fields, _ := config.(map[string]any)
	for key, value := range fields {
		path, isPath := value.(string)
		if !isPath || !strings.EqualFold(key, "content") && !strings.EqualFold(key, "instances") {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))
		}
		if fields[key], err = ReadFile(path); err != nil {
			return err
		}
		if strings.EqualFold(key, "content") {
			fields[key] = within(within(fields[key], "config"), key)
		}
	}
	return nil
}

// within lets what "longline games NAME --json" printed serve whole as a config or content file.
func within(tree any, key string) any {
	if inner, ok := LookUp(tree, key).(map[string]any); ok {
		return inner
	}
	return tree
}

func bodyText(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad pairs are replaced
	}
	return tidy(data)
}
