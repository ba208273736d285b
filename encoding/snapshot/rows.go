package snapshot

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"strings"

	"longline/env/prose"
)

// field is a run of numbers in an env's row, such as the six uint8 of
// "Position.Players[0].Hand". A row is its fields' little-endian bytes, with no gaps.
type field struct {
	Name  string `json:"name"`
	Type  string `json:"type"`
	Count int    `json:"count"`
}

var widths = map[string]int{"bool": 1, "int8": 1, "uint8": 1, "int16": 2, "uint16": 2, "int32": 4, "uint32": 4, "int64": 8, "uint64": 8}

func (f field) size() int { return f.Count * widths[f.Type] }

func rowSize(fields []field) (size int) {
	for _, f := range fields {
		size += f.size()
	}
	return size
}

// rowFields describes what encoding/binary writes for a header and a pointer to a position.
func rowFields(header, position any) []field {
	return append(fieldsOf("Header", reflect.TypeOf(header)), fieldsOf("Position", reflect.TypeOf(position).Elem())...)
}

// fieldsOf gives an embedded struct no name of its own, so that fields may be regrouped.
func fieldsOf(name string, t reflect.Type) (fields []field) {
	switch {
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			if f.Anonymous {
				fields = append(fields, fieldsOf(name, f.Type)...)
			} else {
				fields = append(fields, fieldsOf(name+"."+f.Name, f.Type)...)
			}
		}
		return fields
	case t.Kind() != reflect.Array:
		return []field{{name, t.Kind().String(), 1}}
	case widths[t.Elem().Kind().String()] > 0:
		return []field{{name, t.Elem().Kind().String(), t.Len()}}
	}
	for i := range t.Len() {
		fields = append(fields, fieldsOf(fmt.Sprintf("%s[%d]", name, i), t.Elem())...)
	}
	return fields
}

// converter reads stored rows into today's structs. It matches fields by name,
// drops those that are gone, and leaves new ones at 0.
type converter struct {
	stored  map[string]placed
	current []field
	row     []byte
}

// placed is a field, and where in its row it starts.
type placed struct {
	field
	offset int
}

func newConverter(stored, current []field) (*converter, error) {
	c, offset := &converter{map[string]placed{}, current, make([]byte, rowSize(current))}, 0
	for _, f := range stored {
		if widths[f.Type] == 0 || f.Count < 0 || f.Count > math.MaxUint16 {
			return nil, fmt.Errorf("its field %s has no known type and size", prose.Quote(f.Name))
		}
		c.stored[f.Name] = placed{f, offset}
		offset += f.size()
	}
	return c, nil
}

func (c *converter) decode(stored []byte, header, position any) error {
	row := c.row
	for _, to := range c.current {
		if from, kept := c.stored[to.Name]; kept && !convert(from.field, stored[from.offset:], to, row) {
			return fmt.Errorf("its field %s holds more than this release has room for", to.Name)
		}
		row = row[to.size():]
	}
	size, err := binary.Decode(c.row, binary.LittleEndian, header)
	if err == nil {
		_, err = binary.Decode(c.row[size:], binary.LittleEndian, position)
	}
	return err
}

// convert copies a field's numbers, and reports whether each is still the same.
func convert(from field, source []byte, to field, target []byte) bool {
	if from == to {
		copy(target, source[:from.size()])
		return true
	}
	for i := range from.Count {
		number := from.widened(source, i)
		copy(to.entry(target, i), number[:])
		if to.widened(target, i) != number {
			return false
		}
	}
	return true
}

// entry is the bytes of the field's i-th number. There are none past its end.
func (f field) entry(data []byte, i int) []byte {
	return data[min(i, f.Count)*widths[f.Type] : min(i+1, f.Count)*widths[f.Type]]
}

// widened is that number in 72 bits, which hold any integer and its sign.
func (f field) widened(data []byte, i int) (number [9]byte) {
	entry := f.entry(data, i)
	if len(entry) > 0 && strings.HasPrefix(f.Type, "int") && int8(entry[len(entry)-1]) < 0 {
		number = [9]byte(bytes.Repeat([]byte{0xff}, len(number)))
	}
	copy(number[:], entry)
	return number
}
