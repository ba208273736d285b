package files

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"longline/encoding/orlib"
	"longline/encoding/wire"
)

// Parse decodes the text of a JSON, YAML or OR-Library file. JSON lines are a list.
func Parse(data []byte, namedJSON bool) (any, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(wire.Tidy(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
	if !namedJSON && orlib.Is(data) {
		return orlib.Read(data)
	}
	value, err := wire.ParseRelaxed(data, wire.FileLimits)
	switch {
	case err == nil && len(value.Bytes()) == 0:
		return nil, errors.New("the file is empty")
	case err == nil:
		return value.Tree(wire.FileLimits)
	}
	if items, isLines, err := parseLines(data); isLines {
		return items, err
	}
	if namedJSON {
		return nil, err
	}
	return parseYAML(data)
}

// parseLines reads a value from each line, if the first with any is a whole object and more follow.
func parseLines(data []byte) (items []any, isLines bool, err error) {
	var pending []byte // a comment that goes on over lines
	number := 0
	for line := range bytes.Lines(data) {
		number++
		line = bytes.TrimSpace(append(pending, line...))
		pending = nil
		if bytes.HasPrefix(line, []byte("/*")) && !bytes.Contains(line, []byte("*/")) {
			pending = []byte("/* ")
			continue
		}
		value, err := wire.ParseRelaxed(line, wire.FileLimits)
		if err == nil && len(value.Bytes()) == 0 || bytes.HasPrefix(line, []byte("#")) {
			continue
		}
		if len(items) == 0 && (err != nil || value.Bytes()[0] != '{') || len(items) == 1 && line[0] != '{' {
			return nil, false, nil
		}
		var item any
		if err == nil {
			item, err = value.Tree(wire.FileLimits)
		}
		if err != nil {
			return nil, true, fmt.Errorf("line %d: %s", number, strings.Replace(err.Error(), "line 1, ", "", 1))
		}
		items = append(items, item)
	}
	return items, len(items) > 1, nil
}
