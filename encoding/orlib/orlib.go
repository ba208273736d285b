// Package orlib reads the OR-Library's files of cutting problems, as instances.
//
// Such a file is whole numbers between white space: how many problems; then for each, how many kinds
// of piece, and the sheet's length and width; then for each kind its length, width, least copies, most
// copies and value. Pieces may not be turned. A length runs across the board, and a width down it.
package orlib

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"longline/encoding/wire"
	"longline/env/polyomino"
	"longline/env/prose"
)

var beginning = regexp.MustCompile(`\A(\s|#.*\n)*\d+(\s|#.*|[,;]|\z)`)

// Is reports whether the text begins as such a file does, and as no other that we read can.
func Is(text []byte) bool { return beginning.Match(text) }

// mostRows bounds what a file's few numbers may be drawn as.
const mostRows = 1 << 22

type reader struct {
	rest       []byte
	line, rows int
	err        error
}

// Read returns a list of instances. Each is drawn only when it is bound, and only then held to the limits.
func Read(text []byte) ([]any, error) {
	r := &reader{rest: text, line: 1}
	var instances []any
	for count := r.number("the number of problems"); len(instances) < count && r.err == nil; {
		name := fmt.Sprintf("problem %d", len(instances)+1)
		kinds := r.number("the number of kinds of piece in %s", name)
		numbers := []int{r.number("the sheet's length in %s", name), r.number("the sheet's width in %s", name)}
		for kind := 1; kind <= kinds && r.err == nil; kind++ {
			for _, part := range []string{"length", "width", "least copies", "most copies", "value"} {
				numbers = append(numbers, r.number("the %s of piece %d of %d in %s", part, kind, kinds, name))
			}
		}
		instances = append(instances, wire.Lazy(func() (any, error) { return r.instance(name, numbers) }))
	}
	if word := r.word(); r.err == nil && word != "" {
		r.err = fmt.Errorf("line %d: %s follows the last of its %d problems", r.line, prose.Quote(word), len(instances))
	}
	if r.err != nil {
		return nil, fmt.Errorf("as an OR-Library file: %w", r.err)
	}
	return instances, nil
}

// word skips white space, comments, and what a spreadsheet puts between cells.
func (r *reader) word() string {
	const between = " \t\n\v\f,;\x1a"
	for len(r.rest) > 0 && strings.IndexByte(between+"#", r.rest[0]) >= 0 {
		skip := 1
		if r.rest[0] == '#' {
			skip = len(r.rest) - len(bytes.TrimLeftFunc(r.rest, func(c rune) bool { return c != '\n' }))
		}
		r.line, r.rest = r.line+bytes.Count(r.rest[:skip], []byte("\n")), r.rest[skip:]
	}
	end := bytes.IndexAny(r.rest, between+"#")
	if end < 0 {
		end = len(r.rest)
	}
	word := string(r.rest[:end])
	r.rest = r.rest[end:]
	return word
}

func (r *reader) number(what string, args ...any) int {
	if r.err != nil {
		return 0
	}
	last, word := r.line, r.word()
	n, err := strconv.ParseUint(word, 10, 31)
	switch {
	case word == "":
		r.err = fmt.Errorf("it is cut off after line %d, before %s", last, fmt.Sprintf(what, args...))
	case err != nil:
		r.err = fmt.Errorf("line %d: %s is %s, but must be a whole number from 0 to 2147483647", r.line, fmt.Sprintf(what, args...), prose.Quote(word))
	}
	return int(n)
}

func (r *reader) instance(name string, numbers []int) (any, error) {
	board, err := r.draw(numbers[0], numbers[1])
	if err != nil {
		return nil, fmt.Errorf("the sheet of %s: %w", name, err)
	}
	pieces := []any{}
	for kind := range slices.Chunk(numbers[2:], 5) {
		shape, err := r.draw(kind[0], kind[1])
		if err != nil {
			return nil, fmt.Errorf("piece %d of %s: %w", len(pieces)+1, name, err)
		}
		pieces = append(pieces, map[string]any{"shape": shape, "least": int64(kind[2]), "count": int64(kind[3]), "value": int64(kind[4]), "turn": false})
	}
	return map[string]any{"name": name, "board": board, "pieces": pieces}, nil
}

func (r *reader) draw(length, width int) ([]any, error) {
	if length == 0 || width == 0 {
		return nil, errors.New("it has a side of 0")
	}
	if err := (polyomino.Grid{Rows: width, Cols: length}).Check(); err != nil {
		return nil, err
	}
	if r.rows += width + length/16; r.rows > mostRows {
		return nil, fmt.Errorf("with it the file's shapes are over the limit of %d rows", mostRows)
	}
	return slices.Repeat([]any{strings.Repeat("#", length)}, width), nil
}
