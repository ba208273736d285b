// Package orlib reads the OR-Library's files of cutting problems, as instances.
//
// Such a file is whole numbers between white space, in one of two forms. Pieces may not be turned.
// A length runs across the board, and a width down it.
//
// The ngcut files give how many problems; then for each, how many kinds of piece, and the sheet's
// length and width; then for each kind its length, width, least copies, most copies and value.
//
// The cgcut, okp and gcut files have one problem, in lines: how many kinds or copies; the sheet's
// length and width; then for each kind its length, width, most copies and value. gcut has no most copies.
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

// beginning is how such a file begins, and no other that we read can.
var beginning = regexp.MustCompile(`\A(\s|#.*\n)*\d+(\s|#.*|[,;]|\z)`)

// mostRows bounds what a file's few numbers may be drawn as.
const mostRows = 1 << 22

type reader struct {
	rest       []byte
	line, rows int
	err        error
}

// problem is a sheet, and the kinds of piece to cut from it.
type problem struct {
	name          string
	length, width int
	kinds         []kind
}

type kind struct{ length, width, least, most, value int }

// Read returns a list of instances, if the text is such a file. Each is drawn only when it is bound, and only then held to the limits.
func Read(text []byte) (instances []any, known bool, err error) {
	if !beginning.Match(text) {
		return nil, false, nil
	}
	r := &reader{rest: text, line: 1}
	var problems []problem
	switch firstLines(*r) {
	case [...]int{1, 2, 4}:
		problems = append(problems, r.oneProblem(true))
	case [...]int{1, 2, 3}:
		problems = append(problems, r.oneProblem(false))
	default:
		problems = r.manyProblems()
	}
	if r.err != nil {
		return nil, true, fmt.Errorf("as an OR-Library file: %w", r.err)
	}
	for _, p := range problems {
		instances = append(instances, wire.Lazy(func() (any, error) { return r.instance(p) }))
	}
	return instances, true, nil
}

// firstLines counts the numbers in the first three lines that have any.
func firstLines(r reader) (counts [3]int) {
	for at, line := -1, 0; r.word() != ""; counts[at]++ {
		if r.line > line {
			at, line = at+1, r.line
		}
		if at == len(counts) {
			break
		}
	}
	return counts
}

func (r *reader) manyProblems() (problems []problem) {
	for count := r.number("the number of problems"); len(problems) < count && r.err == nil; {
		name := fmt.Sprintf("problem %d", len(problems)+1)
		kinds := r.number("the number of kinds of piece in %s", name)
		p := r.sheet(name)
		for len(p.kinds) < kinds && r.err == nil {
			part := func(what string) int {
				return r.number("the %s of piece %d of %d in %s", what, len(p.kinds)+1, kinds, name)
			}
			p.kinds = append(p.kinds, kind{part("length"), part("width"), part("least copies"), part("most copies"), part("value")})
		}
		problems = append(problems, p)
	}
	if word := r.word(); r.err == nil && word != "" {
		r.err = fmt.Errorf("line %d: %s follows the last of its %d problems", r.line, prose.Quote(word), len(problems))
	}
	return problems
}

func (r *reader) oneProblem(limited bool) problem {
	count := r.number("the number of kinds of piece")
	line, copies := r.line, 0
	p := r.sheet("problem 1")
	for r.err == nil && new(*r).word() != "" {
		part := func(what string) int { return r.number("the %s of piece %d", what, len(p.kinds)+1) }
		k := kind{length: part("length"), width: part("width")}
		k.most = p.length / max(k.length, 1) * (p.width / max(k.width, 1))
		if limited {
			k.most = part("most copies")
		}
		k.value = part("value")
		p.kinds, copies = append(p.kinds, k), copies+k.most
	}
	if r.err == nil && count != len(p.kinds) && (count != copies || !limited) {
		r.err = fmt.Errorf("line %d says %d, but the file has %d kinds of piece, in %d copies", line, count, len(p.kinds), copies)
	}
	return p
}

func (r *reader) sheet(name string) problem {
	return problem{name: name, length: r.number("the sheet's length in %s", name), width: r.number("the sheet's width in %s", name)}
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

func (r *reader) instance(p problem) (any, error) {
	board, err := r.draw(p.length, p.width)
	if err != nil {
		return nil, fmt.Errorf("the sheet of %s: %w", p.name, err)
	}
	pieces := []any{}
	for i, k := range p.kinds {
		shape, err := r.draw(k.length, k.width)
		if err != nil {
			return nil, fmt.Errorf("piece %d of %s: %w", i+1, p.name, err)
		}
		pieces = append(pieces, map[string]any{"shape": shape, "least": int64(k.least), "count": int64(k.most), "value": int64(k.value), "turn": false})
	}
	return map[string]any{"name": p.name, "board": board, "pieces": pieces}, nil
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
