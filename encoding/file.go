package encoding

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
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

func parseDocument(data []byte, namedJSON bool) (any, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(tidy(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if len(data) == 0 {
		return nil, errors.New("the file is empty")
	}
	value, err := Parse(data, JSON, FileLimits)
	if err == nil {
		return value.Tree(FileLimits)
	}
	// A hand-typed .json file gets JSON's error, unless it only has comments or
	// commas to spare.
	if relaxed, relaxedErr := Parse(relaxJSON(data), JSON, FileLimits); relaxedErr == nil {
		return relaxed.Tree(FileLimits)
	} else if namedJSON {
		return nil, relaxedErr
	}
	return parseYAML(data)
}

// relaxJSON blanks comments and trailing commas, and keeps every line and column.
func relaxJSON(data []byte) []byte {
	data = bytes.Clone(data)
	comma := -1
	for i := 0; i < len(data); i++ {
		switch rest := data[i:]; {
		case bytes.HasPrefix(rest, []byte("//")):
			i += blank(rest, "\n")
		case bytes.HasPrefix(rest, []byte("/*")):
			i += blank(rest, "*/")
		case strings.IndexByte(jsonSpace, rest[0]) >= 0:
		case rest[0] == ',':
			comma = i
		case comma >= 0 && (rest[0] == ']' || rest[0] == '}'):
			data[comma], comma = ' ', -1
		case rest[0] == '"':
			i, comma = i+stringEnd(rest), -1
		default:
			comma = -1
		}
	}
	return data
}

// blank overwrites a comment up to its end, and returns the index of its last byte.
func blank(comment []byte, end string) int {
	size := len(comment)
	if at := bytes.Index(comment[2:], []byte(end)); at >= 0 {
		size = 2 + at + len(end)
	}
	for i, b := range comment[:size] {
		if b != '\n' {
			comment[i] = ' '
		}
	}
	return size - 1
}

func parseYAML(data []byte) (tree any, err error) {
	if err := yaml.Unmarshal(append(data, '\n'), &tree); err != nil {
		return nil, fmt.Errorf("neither JSON nor YAML: %s", yaml.FormatError(err, false, false))
	}
	budget := 4*len(data) + 1<<16
	return fromYAML(tree, FileLimits.Depth, &budget)
}

// fromYAML copies a tree into the types of [Value.Tree]. The budget stops aliases
// from making a small file huge.
func fromYAML(tree any, depth int, budget *int) (_ any, err error) {
	if *budget--; *budget < 0 || depth < 0 {
		return nil, errors.New("the YAML nests too deeply, or its aliases expand too far")
	}
	switch v := tree.(type) {
	case []any:
		items := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = fromYAML(v[i], depth-1, budget)
		}
		return items, err
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			if fields[key], err = fromYAML(field, depth-1, budget); err != nil {
				break
			}
		}
		return fields, err
	case uint64:
		if v <= math.MaxInt64 {
			return int64(v), nil
		}
	case int:
		return int64(v), nil
	}
	return tree, nil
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
