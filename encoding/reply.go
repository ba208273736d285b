package encoding

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"unsafe"

	"github.com/vmihailenco/msgpack/v5"

	"longline/env"
	"longline/env/batch"
)

// Marshal encodes a value by its json tags.
func Marshal(f Format, v any) ([]byte, error) {
	var b bytes.Buffer
	if f == JSON {
		e := json.NewEncoder(&b)
		e.SetEscapeHTML(false)
		err := e.Encode(v)
		return b.Bytes(), err
	}
	e := msgpack.NewEncoder(&b)
	e.SetCustomStructTag("json")
	e.SetSortMapKeys(true)
	e.UseCompactInts(true)
	err := e.Encode(v)
	return b.Bytes(), err
}

// Unpack decodes msgpack that Marshal wrote, and that a checksum has vouched for.
func Unpack(data []byte, v any) error {
	if _, err := Parse(data, Msgpack, FileLimits); err != nil {
		return err
	}
	d := msgpack.NewDecoder(bytes.NewReader(data))
	d.SetCustomStructTag("json")
	d.DisallowUnknownFields(true)
	return d.Decode(v)
}

// Reply is an encoded message that holds tensors. One Reply can be reused, and
// then allocates nothing.
type Reply struct {
	format Format
	head   bytes.Buffer
	packer *msgpack.Encoder // writes to head, which cannot fail
	// tail follows head. It is the frame's own observations, not a copy.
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

// FrameSize bounds the memory that encoding the batch's frame takes.
func FrameSize(f Format, b *batch.Batch, bits bool) int64 {
	g := b.Game
	row, mask := g.ObsSize+8*g.Players+16, len(g.Actions)
	if bits {
		mask = batch.MaskSize(g)
	}
	if b.Options.Autoreset == batch.SameStep {
		row += g.ObsSize
	}
	if f == JSON {
		row, mask = 4*row, 6*mask // "255," and "false,"
	}
	return int64(b.Options.NumEnvs) * int64(row+mask)
}

// Frame encodes a frame of the batch, with the mask packed if bits is set. The
// frame's observations must stay as they are until WriteTo has returned.
func (r *Reply) Frame(f Format, b *batch.Batch, frame *batch.Frame, bits bool) {
	g, n := b.Game, b.Options.NumEnvs
	sameStep, extras := b.Options.Autoreset == batch.SameStep, len(frame.Extras) > 0
	r.begin(f, 9+int(env.Bit(sameStep)+env.Bit(extras)))
	if f == JSON {
		r.head.Grow(int(FrameSize(f, b, bits)))
	}
	if bits {
		putTensor(r, "mask_bits", "uint8", frame.Mask, n, batch.MaskSize(g))
	} else {
		r.putMask(frame.Mask, n, len(g.Actions))
	}
	putTensor(r, "player", "int8", frame.Player, n)
	putTensor(r, "reward", "float32", frame.Reward, n, g.Players)
	putTensor(r, "score", "int16", frame.Score, n, g.Players)
	putTensor(r, "terminated", "bool", frame.Terminated, n)
	putTensor(r, "truncated", "bool", frame.Truncated, n)
	putTensor(r, "illegal", "bool", frame.Illegal, n)
	if extras {
		r.key("extras")
		r.open(len(frame.Extras))
		for i, extra := range frame.Extras {
			putTensor(r, b.Options.Extras[i], "int16", extra, n)
		}
		r.close()
	}
	if sameStep {
		putTensor(r, "final_obs", "uint8", frame.FinalObs, len(frame.FinalObs)/g.ObsSize, g.ObsSize)
	}
	r.key("seq")
	if f == JSON {
		r.head.Write(strconv.AppendUint(r.head.AvailableBuffer(), frame.Seq, 10))
		putTensor(r, "obs", "uint8", frame.Obs, n, g.ObsSize)
	} else {
		_ = r.packer.EncodeUint64(frame.Seq)
		r.tensorHead("obs", "uint8", len(frame.Obs), n, g.ObsSize)
		r.tail = frame.Obs
	}
	r.close()
}

// Actions encodes {actions}.
func (r *Reply) Actions(f Format, actions []int16) {
	r.begin(f, 1)
	putTensor(r, "actions", "int16", actions, len(actions))
	r.close()
}

func (r *Reply) begin(f Format, fields int) {
	if r.packer == nil {
		r.packer = msgpack.NewEncoder(&r.head)
	}
	r.format, r.tail = f, nil
	r.head.Reset()
	r.open(fields)
}

func (r *Reply) open(fields int) {
	if r.format == JSON {
		r.head.WriteByte('{')
	} else {
		_ = r.packer.EncodeMapLen(fields)
	}
}

func (r *Reply) close() {
	if r.format == JSON {
		r.head.WriteByte('}')
	}
}

// key takes names of ours, which need no escaping.
func (r *Reply) key(name string) {
	if r.format == Msgpack {
		_ = r.packer.EncodeString(name)
		return
	}
	if !bytes.HasSuffix(r.head.Bytes(), []byte("{")) {
		r.head.WriteByte(',')
	}
	r.head.Write(append(append(append(r.head.AvailableBuffer(), '"'), name...), `":`...))
}

// tensorHead writes all of a msgpack tensor but its bytes.
func (r *Reply) tensorHead(name, dtype string, size int, shape ...int) {
	r.key(name)
	r.open(3)
	r.key("dtype")
	_ = r.packer.EncodeString(dtype)
	r.key("shape")
	_ = r.packer.EncodeArrayLen(len(shape))
	for _, n := range shape {
		_ = r.packer.EncodeInt(int64(n))
	}
	r.key("data")
	_ = r.packer.EncodeBytesLen(size)
}

type element interface {
	bool | uint8 | int8 | int16 | float32
}

func putTensor[T element](r *Reply, name, dtype string, data []T, shape ...int) {
	if r.format == JSON {
		r.putJSON(name, shape, func(b []byte, i int) []byte { return appendJSON(b, data[i]) })
		return
	}
	raw := Bytes(data)
	r.tensorHead(name, dtype, len(raw), shape...)
	r.head.Write(raw)
}

// Bytes is the memory of a slice of numbers, which on every platform that Longline
// is built for is the little-endian form that the wire wants.
func Bytes[T element | int32 | int64](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(data[0]))) //nolint:gosec // a view of the same memory
}

func appendJSON[T element](b []byte, value T) []byte {
	switch v := any(value).(type) {
	case bool:
		return strconv.AppendBool(b, v)
	case uint8:
		return strconv.AppendInt(b, int64(v), 10)
	case int8:
		return strconv.AppendInt(b, int64(v), 10)
	case int16:
		return strconv.AppendInt(b, int64(v), 10)
	default:
		return strconv.AppendFloat(b, float64(v.(float32)), 'g', -1, 32)
	}
}

// putJSON writes a list, or a list of lists, whose i-th number item appends.
func (r *Reply) putJSON(name string, shape []int, item func(b []byte, i int) []byte) {
	r.key(name)
	rows, cols := 1, shape[len(shape)-1]
	if len(shape) == 2 {
		rows = shape[0]
		r.head.WriteByte('[')
	}
	for row := range rows {
		r.head.Grow(16*cols + 4)
		b := r.head.AvailableBuffer()
		if row > 0 {
			b = append(b, ',')
		}
		b = append(b, '[')
		for col := range cols {
			b = append(item(b, row*cols+col), ',')
		}
		b[len(b)-1] = ']'
		r.head.Write(b)
	}
	if len(shape) == 2 {
		r.head.WriteByte(']')
	}
}

// putMask writes packed rows as one bool per action.
func (r *Reply) putMask(packed []byte, n, actions int) {
	size := len(packed) / n
	if r.format == JSON {
		r.putJSON("mask", []int{n, actions}, func(b []byte, i int) []byte {
			action := i % actions
			return strconv.AppendBool(b, packed[i/actions*size+action/8]>>(action%8)&1 != 0)
		})
		return
	}
	r.tensorHead("mask", "bool", n*actions, n, actions)
	r.head.Grow(n*actions + 8)
	b := r.head.AvailableBuffer()
	for row := range slices.Chunk(packed, size) {
		end := len(b) + actions
		for _, eight := range row {
			b = binary.LittleEndian.AppendUint64(b, env.Spread(eight))
		}
		b = b[:end]
	}
	r.head.Write(b)
}
