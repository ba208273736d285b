package wire

import (
	"errors"
	"fmt"
	"math"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// The msgpack library believes declared lengths, has no depth limit, wraps
// integers and reads nil as 0. So requests are read here, and the library is
// handed only what checkMsgpack has passed.

// msgpackToken reads the head of a value and returns its size: the whole value's
// for a scalar, the header's for a list or object, whose bits then count the
// values inside. The size is 0 if the data is cut short or the type is not allowed.
func msgpackToken(data []byte) (token, int) {
	code := data[0]
	switch {
	case msgpcode.IsFixedNum(code):
		return intToken(int64(int8(code))), 1
	case msgpcode.IsFixedMap(code):
		return token{kind: object, bits: 2 * uint64(code&msgpcode.FixedMapMask)}, 1
	case msgpcode.IsFixedArray(code):
		return token{kind: list, bits: uint64(code & msgpcode.FixedArrayMask)}, 1
	case msgpcode.IsFixedString(code):
		return withBody(text, data, 1, uint64(code&msgpcode.FixedStrMask))
	case code == msgpcode.Nil:
		return token{kind: null}, 1
	case code == msgpcode.False, code == msgpcode.True:
		return token{kind: boolean, bits: uint64(code - msgpcode.False)}, 1
	}
	head := msgpackHeads[code]
	if head.width == 0 || len(data) <= head.width {
		return token{}, 0
	}
	var n uint64
	for _, b := range data[1 : 1+head.width] {
		n = n<<8 | uint64(b)
	}
	switch size := 1 + head.width; {
	case head.kind == text, head.kind == binaryData:
		return withBody(head.kind, data, size, n)
	case head.kind == negative:
		shift := 64 - 8*head.width
		return intToken(int64(n) << shift >> shift), size
	case head.kind == object:
		return token{kind: object, bits: 2 * n}, size
	case code == msgpcode.Float:
		return token{kind: fraction, bits: math.Float64bits(float64(math.Float32frombits(uint32(n))))}, size
	default:
		return token{kind: head.kind, bits: n}, size
	}
}

// msgpackHeads gives the bytes that follow each code that has a number after it.
var msgpackHeads = map[byte]struct {
	kind  kind
	width int
}{
	msgpcode.Uint8: {natural, 1}, msgpcode.Uint16: {natural, 2}, msgpcode.Uint32: {natural, 4}, msgpcode.Uint64: {natural, 8},
	msgpcode.Int8: {negative, 1}, msgpcode.Int16: {negative, 2}, msgpcode.Int32: {negative, 4}, msgpcode.Int64: {negative, 8},
	msgpcode.Float: {fraction, 4}, msgpcode.Double: {fraction, 8},
	msgpcode.Str8: {text, 1}, msgpcode.Str16: {text, 2}, msgpcode.Str32: {text, 4},
	msgpcode.Bin8: {binaryData, 1}, msgpcode.Bin16: {binaryData, 2}, msgpcode.Bin32: {binaryData, 4},
	msgpcode.Array16: {list, 2}, msgpcode.Array32: {list, 4},
	msgpcode.Map16: {object, 2}, msgpcode.Map32: {object, 4},
}

func withBody(k kind, data []byte, header int, length uint64) (token, int) {
	if length > uint64(len(data)-header) {
		return token{}, 0
	}
	size := header + int(length)
	return token{kind: k, body: data[header:size]}, size
}

// msgpackSize is the length of the first value of checked data, or 0 if it is empty.
func msgpackSize(data []byte) int {
	at := 0
	for left := uint64(1); left > 0 && at < len(data); left-- {
		t, size := msgpackToken(data[at:])
		at += size
		if t.kind >= list {
			left += t.bits
		}
	}
	return at
}

func checkMsgpack(data []byte, maxDepth int) error {
	end, err := walkMsgpack(data, 0, 1, maxDepth)
	if err == nil && end < len(data) {
		return fmt.Errorf("broken msgpack: %d bytes trail the value", len(data)-end)
	}
	return err
}

func walkMsgpack(data []byte, at, depth, maxDepth int) (end int, err error) {
	if at == len(data) {
		return 0, errors.New("broken msgpack: it ends in the middle of a value")
	}
	t, size := msgpackToken(data[at:])
	switch {
	case size == 0 && msgpackHeads[data[at]].width == 0 && !msgpcode.IsFixedString(data[at]):
		return 0, fmt.Errorf("broken msgpack: byte %d has the type 0x%02x, and extension types are not allowed", at, data[at])
	case size == 0 || t.kind >= list && t.bits > uint64(len(data)-at):
		return 0, fmt.Errorf("broken msgpack: the value at byte %d is longer than the body", at)
	case t.kind < list:
		return at + size, nil
	case maxDepth > 0 && depth > maxDepth:
		return 0, tooDeep(maxDepth)
	}
	at += size
	for range t.bits {
		if at, err = walkMsgpack(data, at, depth+1, maxDepth); err != nil {
			return 0, err
		}
	}
	return at, nil
}
