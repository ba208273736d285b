package files

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"longline/encoding/wire"
)

// Format reads instances from a form of text other than JSON and YAML, if it knows the text for one of its own.
type Format func(text []byte) (instances []any, known bool, err error)

// Parse decodes the text of a JSON or YAML file, or one of the other format, which may be nil. JSON lines are a list.
func Parse(data []byte, other Format, namedJSON bool) (any, error) {
	data = bytes.ReplaceAll(bytes.ReplaceAll(wire.Tidy(data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	data = bytes.ReplaceAll(data, []byte("\u00a0"), []byte(" ")) // as pasted from a web page
	if other != nil && !namedJSON {
		if instances, known, err := other(data); known {
			return instances, err
		}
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
