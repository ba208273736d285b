package encoding

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/goccy/go-yaml"
)

// parseDocument decodes the text of a JSON or YAML file.
func parseDocument(data []byte, namedJSON bool) (any, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(tidy(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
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
	decoder := yaml.NewDecoder(bytes.NewReader(append(data, '\n')))
	if err := decoder.Decode(&tree); err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("neither JSON nor YAML: %s", yaml.FormatError(err, false, false))
	}
	var more any
	if decoder.Decode(&more) == nil && more != nil {
		return nil, errors.New("the YAML holds more than one document: join them, or keep one")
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
