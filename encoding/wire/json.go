package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
)

// encoding/json checks the syntax. The functions here only find where the values
// of a valid document start and end, which it cannot do without allocating.

const jsonSpace = " \t\r\n"

func parseJSON(data []byte, maxDepth int) (Value, error) {
	value := bytes.Trim(data, jsonSpace)
	if _, depth := scanJSON(value); maxDepth > 0 && depth > maxDepth {
		return Value{}, tooDeep(maxDepth)
	}
	if json.Valid(data) {
		return Value{JSON, value}, nil
	}
	err := json.Unmarshal(data, new(any))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:max(syntax.Offset-1, 0)]
		where := fmt.Sprintf("column %d", len(before)-bytes.LastIndexByte(before, '\n'))
		if bytes.IndexByte(value, '\n') >= 0 {
			where = fmt.Sprintf("line %d, %s", 1+bytes.Count(before, []byte("\n")), where)
		}
		return Value{}, fmt.Errorf("broken JSON at %s: %w", where, err)
	}
	return Value{}, fmt.Errorf("broken JSON: %w", err)
}

// scanJSON returns the length of the first value, and how deeply it nests.
func scanJSON(data []byte) (size, deepest int) {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i += stringEnd(data[i:])
		case '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ']', '}':
			depth--
		case ',', ':', ' ', '\t', '\r', '\n':
			if depth == 0 {
				return i, deepest
			}
		}
	}
	return len(data), deepest
}

// stringEnd returns the index of the quote that closes the string at the start of data.
func stringEnd(data []byte) int {
	i := 1
	for ; i < len(data) && data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i
}

func nextJSON(data []byte) (value, rest []byte) {
	data = bytes.TrimLeft(data, ",:"+jsonSpace)
	size, _ := scanJSON(data)
	return data[:size], data[size:]
}

func jsonToken(data []byte) token {
	switch data[0] {
	case 'n':
		return token{kind: null}
	case 't':
		return token{kind: boolean, bits: 1}
	case 'f':
		return token{kind: boolean}
	case '[':
		return token{kind: list}
	case '{':
		return token{kind: object}
	case '"':
		if bytes.IndexByte(data, '\\') < 0 {
			return token{kind: text, body: data[1 : len(data)-1]}
		}
		var unescaped string
		_ = json.Unmarshal(data, &unescaped) // the document is valid
		return token{kind: text, body: []byte(unescaped)}
	}
	if n, err := strconv.ParseInt(string(data), 10, 64); err == nil {
		return intToken(n)
	}
	if n, err := strconv.ParseUint(string(data), 10, 64); err == nil {
		return token{kind: natural, bits: n}
	}
	f, _ := strconv.ParseFloat(string(data), 64) // out of range gives an infinity
	return token{kind: fraction, bits: math.Float64bits(f)}
}

func intToken(n int64) token {
	if n < 0 {
		return token{kind: negative, bits: uint64(n)}
	}
	return token{kind: natural, bits: uint64(n)}
}
