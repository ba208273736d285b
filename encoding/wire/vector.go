package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"longline/env"
	"longline/env/batch"
	"longline/env/prose"
	"longline/env/raw"
)

// A vector has one entry per env. It is a plain list, or in msgpack a tensor.
// Reading one allocates nothing once dst has grown to its size.

// Length is the entries of a list, or those that a tensor claims to have. It is 0 for anything else.
func (v Value) Length() (length uint64) {
	var fields [3]Value
	shaped := v.token().kind == object && v.Fields("", tensorFields, fields[:]) == nil
	if shaped {
		v = fields[1]
	}
	if v.token().kind != list {
		return 0
	}
	c := v.items()
	for item, ok := c.next(); ok; item, ok = c.next() {
		if shaped {
			return item.token().bits
		}
		length++
	}
	return length
}

// Actions reads n whole numbers into dst.
func (v Value) Actions(dst []int64, n int) ([]int64, error) {
	dst = dst[:0]
	if v.token().kind == object {
		t, err := v.tensor("actions", n, intTypes)
		if err != nil {
			return nil, err
		}
		return t.ints(dst)
	}
	err := v.each("actions", n, func(item Value) error {
		t := item.token()
		if t.kind != negative && (t.kind != natural || t.bits > math.MaxInt64) {
			return notAnAction(len(dst), item)
		}
		dst = append(dst, int64(t.bits))
		return nil
	})
	return dst, err
}

func notAnAction(i int, value any) error {
	return env.Errorf(env.InvalidAction, "env %d: the action is %v, but must be a whole number that indexes the spec's actions", i, value)
}

// Only reads n flags into dst. Null gives nil.
func (v Value) Only(dst []bool, n int) ([]bool, error) {
	dst = dst[:0]
	switch v.token().kind {
	case null:
		return nil, nil
	case object:
		t, err := v.tensor("only", n, boolType)
		for _, b := range t.data {
			dst = append(dst, b != 0)
		}
		return dst, err
	default:
		err := v.each("only", n, func(item Value) error {
			t := item.token()
			if t.kind != boolean {
				return fmt.Errorf("only[%d] is %s, but must be true or false", len(dst), item)
			}
			dst = append(dst, t.bits != 0)
			return nil
		})
		return dst, err
	}
}

// Instances reads one index for all n envs, or one for each. Null gives nil.
func (v Value) Instances(n int) ([]int64, error) {
	switch t := v.token(); {
	case t.kind == null:
		return nil, nil
	case t.kind == negative || t.kind == natural && t.bits <= math.MaxInt64:
		return slices.Repeat([]int64{int64(t.bits)}, n), nil
	}
	indices, err := v.Actions(nil, n)
	if err != nil {
		return nil, env.Errorf(env.InvalidRequest, "instance must be a whole number, or a list of one for each of the %d envs", n)
	}
	return indices, nil
}

// Seeds reads the first env's seed, or a list of n in which null gives no seed.
// Null gives nil.
func (v Value) Seeds(n int) (batch.Seeds, error) {
	switch v.token().kind {
	case null:
		return nil, nil //nolint:nilnil // nil Seeds are valid
	case list:
		var seeds []uint64 // n is not yet held to any limit
		var given []bool
		err := v.each("seed", n, func(item Value) error {
			t := item.token()
			if t.kind != natural && t.kind != null {
				_, err := item.Uint(fmt.Sprintf("seed[%d]", len(seeds)))
				return err
			}
			seeds, given = append(seeds, t.bits), append(given, t.kind == natural)
			return nil
		})
		return func(i int) (uint64, bool) { return seeds[i], given[i] }, err
	default:
		first, err := v.Uint("seed")
		return batch.From(first), err
	}
}

func (v Value) each(what string, n int, f func(Value) error) error {
	if v.data == nil {
		return fmt.Errorf("%s is missing: give a list with an entry for each of the %d envs", what, n)
	}
	if v.token().kind != list {
		return fmt.Errorf("%s is %s, but must be a list with an entry for each of the %d envs", what, v, n)
	}
	c, count := v.items(), 0
	for item, ok := c.next(); ok; item, ok = c.next() {
		count++
		if count > n {
			continue
		}
		if err := f(item); err != nil {
			return err
		}
	}
	return checkCount(what, uint64(count), n)
}

func checkCount(what string, count uint64, n int) error {
	if count != uint64(n) {
		return env.Errorf(env.InvalidRequest, "%s has %d entries, but there are %d envs", what, count, n)
	}
	return nil
}

var (
	tensorFields = []string{"dtype", "shape", "data"}
	intTypes     = []string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"}
	boolType     = []string{"bool"}
)

type inputTensor struct {
	width  int
	signed bool
	data   []byte
}

func (v Value) tensor(what string, n int, dtypes []string) (inputTensor, error) {
	var fields [3]Value
	if err := v.Fields(what, tensorFields, fields[:]); err != nil {
		return inputTensor{}, err
	}
	dtype, shape, data := fields[0], fields[1], fields[2].token()
	at := prose.Find(dtypes, string(dtype.token().body))
	if at < 0 {
		return inputTensor{}, fmt.Errorf("%s has dtype %s, but must have %s", what, dtype, prose.List(dtypes))
	}
	var length Value
	if shape.token().kind == list {
		c := shape.items()
		length, _ = c.next()
		if len(c.rest) > 0 {
			length = Value{}
		}
	}
	if length.token().kind != natural {
		return inputTensor{}, fmt.Errorf("%s must have the shape [%d]", what, n)
	}
	if err := checkCount(what, length.token().bits, n); err != nil {
		return inputTensor{}, err
	}
	t := inputTensor{width: 1 << (at / 2), signed: at%2 == 0, data: data.body}
	if data.kind != binaryData || len(t.data) != n*t.width {
		return inputTensor{}, fmt.Errorf("%s must have %d bytes of msgpack binary as its data", what, n*t.width)
	}
	return t, nil
}

func (t inputTensor) ints(dst []int64) ([]int64, error) {
	if t.signed && t.width == 8 { // what NumPy gives
		dst = slices.Grow(dst, len(t.data)/8)[:len(t.data)/8]
		copy(raw.Bytes(dst), t.data)
		return dst, nil
	}
	shift := 64 - 8*t.width
	for data := t.data; len(data) > 0; data = data[t.width:] {
		var bits uint64
		switch t.width {
		case 1:
			bits = uint64(data[0])
		case 2:
			bits = uint64(binary.LittleEndian.Uint16(data))
		case 4:
			bits = uint64(binary.LittleEndian.Uint32(data))
		default:
			bits = binary.LittleEndian.Uint64(data)
		}
		if t.signed {
			bits = uint64(int64(bits) << (shift & 63) >> (shift & 63))
		} else if bits > math.MaxInt64 {
			return nil, notAnAction(len(dst), bits)
		}
		dst = append(dst, int64(bits))
	}
	return dst, nil
}
