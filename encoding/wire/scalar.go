package wire

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"longline/env/prose"
)

func (t token) scalar() any {
	switch t.kind {
	case boolean:
		return t.bits != 0
	case natural, negative:
		if t.kind == natural && t.bits > math.MaxInt64 {
			return t.bits
		}
		return int64(t.bits)
	case fraction:
		return math.Float64frombits(t.bits)
	case text:
		return strings.ToValidUTF8(string(t.body), "\uFFFD")
	case binaryData:
		return t.body
	default:
		return nil
	}
}

// describe shows a decoded value in a message.
func describe(tree any) string {
	switch v := tree.(type) {
	case nil:
		return "null"
	case Word:
		return describe(v.Meaning())
	case string:
		return prose.Quote(v)
	case float64:
		number := strconv.FormatFloat(v, 'g', -1, 64)
		if !strings.ContainsAny(number, ".eIN") {
			number += ".0"
		}
		return number
	case []byte:
		return "binary data"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	return fmt.Sprint(tree)
}
