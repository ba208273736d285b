package frame

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"

	"longline/encoding/wire"
	"longline/env/batch"
	"longline/env/raw"
)

func (r *Reply) begin(f wire.Format, fields int) {
	if r.packer == nil {
		r.packer = msgpack.NewEncoder(&r.head)
	}
	r.format, r.tail = f, nil
	r.head.Reset()
	r.open(fields)
}

func (r *Reply) open(fields int) {
	if r.format == wire.JSON {
		r.head.WriteByte('{')
	} else {
		_ = r.packer.EncodeMapLen(fields)
	}
}

func (r *Reply) close() {
	if r.format == wire.JSON {
		r.head.WriteByte('}')
	}
}

// text takes names of ours, which need no escaping.
func (r *Reply) text(name string) {
	if r.format == wire.Msgpack {
		_ = r.packer.EncodeString(name)
		return
	}
	r.head.Write(append(append(append(r.head.AvailableBuffer(), '"'), name...), '"'))
}

func (r *Reply) key(name string) {
	if r.format == wire.JSON && !bytes.HasSuffix(r.head.Bytes(), []byte("{")) {
		r.head.WriteByte(',')
	}
	r.text(name)
	if r.format == wire.JSON {
		r.head.WriteByte(':')
	}
}

func (r *Reply) putGroup(frame *batch.Frame, columns []batch.Column) {
	r.key(columns[0].Group)
	r.open(len(columns))
	for i := range columns {
		if c := &columns[i]; c.Type == reflect.String {
			r.putTexts(c.Name, frame.Texts(c))
		} else {
			r.putColumn(c, frame.Used(c))
		}
	}
	r.close()
}

// putTexts writes to a buffer, which cannot fail.
func (r *Reply) putTexts(name string, texts []string) {
	r.key(name)
	if r.format == wire.JSON {
		_ = json.NewEncoder(&r.head).Encode(texts)
	} else {
		_ = r.packer.Encode(texts)
	}
}

func (r *Reply) putColumn(c *batch.Column, data []byte) {
	if r.format == wire.JSON {
		r.key(c.Name)
		r.putJSON(c, len(data)/c.RowSize, func(b []byte, i int) []byte { return appendEntry(b, c.Type, data, i) })
		return
	}
	r.tensorHead(c, len(data))
	r.head.Write(data)
}

// tensorHead writes all of a msgpack tensor but its bytes. Any outer dimensions divide the rows.
func (r *Reply) tensorHead(c *batch.Column, size int, outer ...int) {
	r.key(c.Name)
	r.open(3)
	r.key("dtype")
	r.text(c.Type.String())
	r.key("shape")
	_ = r.packer.EncodeArrayLen(len(outer) + 1 + min(c.Width, 1))
	rows := size / c.RowSize
	for _, length := range outer {
		_ = r.packer.EncodeInt(int64(length))
		rows /= length
	}
	_ = r.packer.EncodeInt(int64(rows))
	if c.Width > 0 {
		_ = r.packer.EncodeInt(int64(c.Width))
	}
	r.key("data")
	_ = r.packer.EncodeBytesLen(size)
}

func appendEntry(b []byte, kind reflect.Kind, data []byte, i int) []byte {
	switch kind {
	case reflect.Uint8:
		return strconv.AppendInt(b, int64(data[i]), 10)
	case reflect.Bool:
		return strconv.AppendBool(b, data[i] != 0)
	case reflect.Int8:
		return strconv.AppendInt(b, int64(int8(data[i])), 10)
	case reflect.Int16:
		return strconv.AppendInt(b, int64(raw.Slice[int16](data)[i]), 10)
	case reflect.Int32:
		return strconv.AppendInt(b, int64(raw.Slice[int32](data)[i]), 10)
	case reflect.Float32:
		number := float64(raw.Slice[float32](data)[i])
		if math.IsNaN(number) || math.IsInf(number, 0) { // JSON has neither
			return append(b, "null"...)
		}
		return strconv.AppendFloat(b, number, 'g', -1, 32)
	default:
		panic("a column cannot hold " + kind.String())
	}
}

// putJSON writes a list, or a list of lists, whose i-th entry entry appends.
func (r *Reply) putJSON(c *batch.Column, rows int, entry func(b []byte, i int) []byte) {
	const longestEntry = 16
	lists, length := 1, rows
	if c.Width > 0 {
		lists, length = rows, c.Width
		r.head.WriteByte('[')
	}
	for list := range lists {
		r.head.Grow(longestEntry*length + len(",[]"))
		b := r.head.AvailableBuffer()
		if list > 0 {
			b = append(b, ',')
		}
		b = append(b, '[')
		for i := range length {
			b = append(entry(b, list*length+i), ',')
		}
		b[len(b)-1] = ']'
		r.head.Write(b)
	}
	if c.Width > 0 {
		r.head.WriteByte(']')
	}
}

// putMask writes packed rows as one bool an action.
func (r *Reply) putMask(packed *batch.Column, data []byte, actions int) {
	c, rows := &batch.Column{Name: batch.Mask, Type: reflect.Bool, Width: actions, RowSize: actions}, len(data)/packed.RowSize
	if r.format == wire.JSON {
		r.key(c.Name)
		r.putJSON(c, rows, func(b []byte, i int) []byte {
			row, action := i/actions, i%actions
			return strconv.AppendBool(b, data[row*packed.RowSize+action/8]>>(action%8)&1 != 0)
		})
		return
	}
	r.tensorHead(c, rows*actions)
	r.head.Grow(rows * actions)
	b := r.head.AvailableBuffer()[:rows*actions]
	batch.UnpackMasks(b, data, actions)
	r.head.Write(b)
}
