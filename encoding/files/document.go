package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"longline/encoding/wire"

	"github.com/goccy/go-yaml"
)

// Parse decodes the text of a JSON or YAML file.
func Parse(data []byte, namedJSON bool) (any, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(wire.Tidy(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
	value, err := wire.ParseRelaxed(data, wire.FileLimits)
	switch {
	case err == nil && len(value.Bytes()) == 0:
		return nil, errors.New("the file is empty")
	case err == nil:
		return value.Tree(wire.FileLimits)
	case namedJSON:
		return nil, err
	}
	return parseYAML(data)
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
	return fromYAML(tree, wire.FileLimits.Depth, &budget)
}

// fromYAML copies a tree into the types of [wire.Value.Tree]. The budget stops aliases
// from making a small file huge.
func fromYAML(tree any, depth int, budget *int) (_ any, err error) {
	*budget--
	if *budget < 0 || depth < 0 {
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
