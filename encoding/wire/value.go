// Package wire reads and writes JSON and msgpack, and binds what it has read to structs.
package wire

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"longline/env"
	"longline/env/prose"
)

// Format is a wire format.
type Format uint8

// The wire formats.
const (
	JSON Format = iota
	Msgpack
)

// MediaType is the format's name in HTTP.
func (f Format) MediaType() string {
	if f == Msgpack {
		return "application/msgpack"
	}
	return "application/json"
}

// Limits bound what one document may hold. A zero field is no limit.
type Limits struct {
	// Depth counts nested lists and objects.
	Depth int
	// Values counts what a document that is decoded whole may hold. Each costs
	// tens of bytes in memory and as little as one on the wire.
	Values int
}

// FileLimits apply to files that the user names on the command line.
var FileLimits = Limits{Depth: 32}

// Value is one undecoded value of a document that has been checked whole. It
// points into the document's bytes. The zero Value is null.
type Value struct {
	format Format
	data   []byte
}

// Parse checks that data is exactly one well-formed value, without allocating.
func Parse(data []byte, f Format, limits Limits) (Value, error) {
	if f == Msgpack {
		return Value{f, data}, checkMsgpack(data, limits.Depth)
	}
	return parseJSON(data, limits.Depth)
}

type kind uint8

const (
	null kind = iota
	boolean
	natural // a whole number from 0 up
	negative
	fraction // any number that is not written as a 64-bit integer
	text
	binaryData
	list
	object
)

// token is the head of a value. For true, false and whole numbers, bits is the
// value in two's complement; for text and binary data, body is the bytes.
type token struct {
	kind kind
	bits uint64
	body []byte
}

func (v Value) token() token {
	switch {
	case len(v.data) == 0:
		return token{}
	case v.format == Msgpack:
		t, _ := msgpackToken(v.data)
		return t
	}
	return jsonToken(v.data)
}

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.token().kind == null }

// cursor walks the items of a list, or the keys and values of an object by turns.
type cursor struct {
	format Format
	rest   []byte
}

func (v Value) items() cursor {
	if v.format == Msgpack {
		_, size := msgpackToken(v.data)
		return cursor{v.format, v.data[size:]}
	}
	return cursor{v.format, v.data[1 : len(v.data)-1]}
}

func (c *cursor) next() (item Value, ok bool) {
	var data []byte
	if c.format == Msgpack {
		size := msgpackSize(c.rest)
		data, c.rest = c.rest[:size], c.rest[size:]
	} else {
		data, c.rest = nextJSON(c.rest)
	}
	return Value{c.format, data}, len(data) > 0
}

// Fields returns the values of the named fields of an object, in the order of
// names. Any other field is an error. Null is an object with no fields.
func (v Value) Fields(what string, names []string, values []Value) error {
	if v.IsNull() {
		return nil
	}
	if v.token().kind != object {
		return fmt.Errorf("%s is %s, but must be an object", what, v)
	}
	for c := v.items(); ; {
		key, ok := c.next()
		if !ok {
			return nil
		}
		name := key.token()
		at := prose.Find(names, string(name.body))
		if name.kind != text || at < 0 {
			return fmt.Errorf("%s has an unknown field %s: the fields are %s", what, key, prose.List(names))
		}
		if values[at].data != nil {
			return fmt.Errorf("%s has the field %s twice", what, key)
		}
		values[at], _ = c.next()
	}
}

// Uint returns a whole number from 0 to 2⁶⁴−1.
func (v Value) Uint(what string) (uint64, error) {
	if t := v.token(); t.kind == natural {
		return t.bits, nil
	}
	return 0, fmt.Errorf("%s is %s, but must be a whole number from 0 to 2^64-1", what, v)
}

// String describes the value for a message.
func (v Value) String() string {
	switch v.token().kind {
	case list:
		return describe([]any{})
	case object:
		return describe(map[string]any{})
	default:
		tree, _ := v.Tree(Limits{})
		return describe(tree)
	}
}

// Tree decodes the value whole, as nil, bool, int64, uint64 (from 2⁶³ up),
// float64, string, []byte, []any and map[string]any.
func (v Value) Tree(limits Limits) (any, error) {
	d := treeDecoder{limit: limits.Values}
	return d.decode(v)
}

type treeDecoder struct{ limit, values int }

func (d *treeDecoder) decode(v Value) (any, error) {
	d.values++
	if d.limit > 0 && d.values > d.limit {
		return nil, env.Errorf(env.LimitExceeded, "the body holds more than %d values (--max-values)", d.limit)
	}
	switch t := v.token(); t.kind {
	case list:
		return d.decodeList(v.items())
	case object:
		return d.decodeObject(v.items())
	default:
		return t.scalar(), nil
	}
}

func (d *treeDecoder) decodeList(c cursor) (any, error) {
	items := []any{}
	for v, ok := c.next(); ok; v, ok = c.next() {
		item, err := d.decode(v)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (d *treeDecoder) decodeObject(c cursor) (any, error) {
	fields := map[string]any{}
	for key, ok := c.next(); ok; key, ok = c.next() {
		name := key.token()
		if name.kind != text {
			return nil, fmt.Errorf("a key is %s, but keys must be text", key)
		}
		if _, twice := fields[string(name.body)]; twice {
			return nil, fmt.Errorf("the key %s stands twice in one object", key)
		}
		v, _ := c.next()
		field, err := d.decode(v)
		if err != nil {
			return nil, err
		}
		fields[string(name.body)] = field
	}
	return fields, nil
}

func tooDeep(limit int) error {
	return env.Errorf(env.LimitExceeded, "lists and objects are nested more than %d deep (--max-depth)", limit)
}

// ParseBody is [Parse] for a request: an empty body is null, and JSON may start
// with the byte-order mark of the file that curl read it from.
func ParseBody(data []byte, f Format, limits Limits) (Value, error) {
	if f == JSON && !utf8.Valid(data) { // valid text needs no copy
		var err error
		if data, err = io.ReadAll(Text(bytes.NewReader(data))); err != nil {
			return Value{}, err
		}
	}
	if f == JSON {
		data = Tidy(data)
	}
	if len(data) == 0 {
		return Value{}, nil
	}
	return Parse(data, f, limits)
}

// Count is no less than the number of values in v, and much quicker than decoding them.
func (v Value) Count() int {
	count := 0
	if v.format == JSON {
		for _, mark := range []string{",", ":", "["} {
			count += bytes.Count(v.data, []byte(mark))
		}
		return count + 1
	}
	for at := 0; at < len(v.data); count++ {
		_, size := msgpackToken(v.data[at:])
		at += size
	}
	return count
}

// Len is the number of items in a msgpack list.
func (v Value) Len() uint64 { return v.token().bits }

// Bytes is the value as it stands in its document.
func (v Value) Bytes() []byte { return v.data }
