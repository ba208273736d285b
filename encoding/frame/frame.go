// Package frame writes frames as JSON or msgpack, by their table of columns.
package frame

import (
	"bytes"
	"io"
	"reflect"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/bitset"
	"longline/env/raw"
)

// Reply is an encoded message that holds tensors. One Reply can be reused, and
// then allocates nothing.
type Reply struct {
	format wire.Format
	head   bytes.Buffer
	packer *msgpack.Encoder // writes to head, which cannot fail
	// tail follows head. It is the last and largest column, not a copy.
	tail []byte
}

// Len is the size of the message.
func (r *Reply) Len() int { return r.head.Len() + len(r.tail) }

// Cap is the memory that the reply holds on to.
func (r *Reply) Cap() int { return r.head.Cap() }

// WriteTo sends the message, and lets go of the frame.
func (r *Reply) WriteTo(w io.Writer) (int64, error) {
	tail := r.tail
	r.tail = nil
	n, err := w.Write(r.head.Bytes())
	if err != nil || len(tail) == 0 {
		return int64(n), err
	}
	m, err := w.Write(tail)
	return int64(n + m), err
}

// Size bounds the memory that encoding the frame of such a batch takes.
func Size(f wire.Format, g *env.Game, envs int, columns []batch.Column, bits bool) int64 {
	size := 0
	for _, c := range columns {
		entries, text := c.RowSize, len("255,")
		if c.Packed && !bits {
			entries, text = len(g.Actions), len("false,")
		}
		if c.Type == reflect.String {
			text = 1
		} else if c.Ragged {
			const usualRows = 32 // more are no more than the batch itself holds
			entries *= usualRows
		}
		size += entries * max(text*int(bitset.Bit(f == wire.JSON)), 1)
	}
	return int64(envs) * int64(size)
}

// smallTail is the size below which a copy takes less time than another write.
const smallTail = 32 << 10

// Frame encodes a frame or the guests' rows, with the mask packed if bits is set.
// A frame's observations must stay as they are until WriteTo has returned.
func (r *Reply) Frame(f wire.Format, g *env.Game, frame *batch.Frame, bits bool) {
	last := len(frame.Columns) - 1
	obs := &frame.Columns[last]
	r.beginColumns(f, g, frame, frame.Columns[:last], bits, 1)
	if obs.Partial {
		r.putColumn(obs, frame.Used(obs))
	} else {
		r.putLast(obs, obs.Data)
	}
	r.close()
}

// putLast is putColumn for a message's last, whose data stays as it is until WriteTo has returned.
func (r *Reply) putLast(c *batch.Column, data []byte) {
	if r.format == wire.JSON || len(data) < smallTail {
		r.putColumn(c, data)
		return
	}
	r.tensorHead(c, len(data))
	r.tail = data
}

// Columns encodes some of a frame's columns as msgpack, and returns the message, which is valid until the next.
func (r *Reply) Columns(g *env.Game, frame *batch.Frame, columns []batch.Column) []byte {
	r.beginColumns(wire.Msgpack, g, frame, columns, false, 0)
	return r.head.Bytes()
}

// beginColumns writes the columns and the seq, in an object that is to have so many more fields.
func (r *Reply) beginColumns(f wire.Format, g *env.Game, frame *batch.Frame, columns []batch.Column, bits bool, more int) {
	fields := 1 + more
	for rest := columns; len(rest) > 0; rest = rest[groupSize(rest):] {
		fields++
	}
	r.begin(f, fields)
	if f == wire.JSON {
		r.head.Grow(int(Size(f, g, len(frame.Player), frame.Columns, bits)))
	}
	for ; len(columns) > 0; columns = columns[groupSize(columns):] {
		switch c := &columns[0]; {
		case c.Group != "":
			r.putGroup(frame, columns[:groupSize(columns)])
		case c.Packed && !bits:
			r.putMask(c, frame.Used(c), len(g.Actions))
		default:
			r.putColumn(c, frame.Used(c))
		}
	}
	r.key("seq")
	if f == wire.JSON {
		r.head.Write(strconv.AppendUint(r.head.AvailableBuffer(), frame.Seq, 10))
	} else {
		_ = r.packer.EncodeUint64(frame.Seq)
	}
}

// groupSize counts the first column and those that share its group.
func groupSize(columns []batch.Column) int {
	n := 1
	for n < len(columns) && columns[0].Group != "" && columns[n].Group == columns[0].Group {
		n++
	}
	return n
}

// Analysis encodes the parts that it has, the actions under that key, and the bot's name with every parameter spelled out.
func (r *Reply) Analysis(f wire.Format, key, bot string, a *batch.Analysis) {
	r.begin(f, 2+min(len(a.Chances), 1)+min(len(a.Values), 1)+2*min(len(a.Visits), 1))
	r.putColumn(&batch.Column{Name: key, Type: reflect.Int16, RowSize: 2}, raw.Bytes(a.Actions))
	r.key("bot")
	r.text(bot)
	width := len(a.Chances) / len(a.Actions)
	byAction := func(name string, kind reflect.Kind) *batch.Column {
		return &batch.Column{Name: name, Type: kind, Width: width, RowSize: 4 * width}
	}
	if a.Values != nil {
		r.putColumn(&batch.Column{Name: "value", Type: reflect.Float32, RowSize: 4}, raw.Bytes(a.Values))
	}
	if a.Visits != nil {
		r.putColumn(byAction("action_values", reflect.Float32), raw.Bytes(a.ActionValues))
		r.putColumn(byAction("visits", reflect.Int32), raw.Bytes(a.Visits))
	}
	if a.Chances != nil {
		r.putLast(byAction("probabilities", reflect.Float32), raw.Bytes(a.Chances))
	}
	r.close()
}

// Menu encodes a row for each env of what a menu offers.
func (r *Reply) Menu(f wire.Format, menu *env.Menu, actions []int16, features []byte) {
	r.begin(f, 2)
	r.putColumn(&batch.Column{Name: "actions", Type: reflect.Int16, Width: len(menu.Choices), RowSize: 2 * len(menu.Choices)}, raw.Bytes(actions))
	r.putLast(&batch.Column{Name: "features", Type: reflect.Uint8, Width: menu.ObsSize, RowSize: menu.ObsSize}, features)
	r.close()
}
