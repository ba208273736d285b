// Package local carries a session's changes through memory that the server and one client both map.
// Two sockets carry only the signals and their replies. It needs Linux.
//
// The memory begins with room for one message. A request's is the body that HTTP would take. A reply's
// is what HTTP would give, less the columns that have a row for each env. Those have a few buffers each,
// and a signal says which to write, so that the client can leave alone any that its user still holds.
//
// The client is not trusted. The server copies a body before it looks at it, and takes nothing
// else from the memory. The memory has no name and a sealed size, so it ends with the two
// processes, and neither can take it from under the other.
package local

import (
	"encoding/binary"
	"errors"
	"reflect"

	"longline/encoding/frame"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// buffers is how many each column has: one to copy from, one that every step overwrites, and two to lend.
const buffers = 4

// Layout is the first of the replies, as JSON.
type Layout struct {
	Size    int      `json:"size"`
	Message int      `json:"message"`
	Columns []Column `json:"columns"`
	// Spin is set if the client may spin while it waits, which leaves the server one core.
	Spin bool `json:"spin"`

	game *env.Game
	// high is set if the observations are scaled.
	high []float32
}

// Column has a row for each env. Masks take a byte for each action, and scaled observations are float32.
type Column struct {
	Name    string `json:"name"`
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets []int  `json:"offsets"`

	// source is its place among the frame's columns.
	source, rowSize int
}

// NewLayout lays out the memory for a batch.
func NewLayout(g *env.Game, o batch.Options, guests, scaled bool) *Layout {
	const bodyPerEnv, fixed = 18, 16 << 10 // a seed, an instance and a bool; the keys, and many events of a few envs
	aligned := func(size int) int { return (size + 63) &^ 63 }
	l, columns := &Layout{game: g}, batch.Columns(g, o)
	var varying []batch.Column
	for i, c := range columns {
		switch {
		case c.Partial || c.Ragged:
			varying = append(varying, c)
			continue
		case c.Packed:
			c.Name, c.Type, c.Width, c.RowSize = batch.Mask, reflect.Int8, len(g.Actions), len(g.Actions)
		case scaled && i == len(columns)-1:
			c.Type, c.RowSize, l.high = reflect.Float32, 4*c.RowSize, g.High()
		}
		shape := []int{o.NumEnvs, c.Width}[:1+min(c.Width, 1)]
		l.Columns = append(l.Columns, Column{Name: c.Name, Type: c.Type.String(), Shape: shape, source: i, rowSize: c.RowSize})
	}
	room := max(bodyPerEnv*o.NumEnvs, int(frame.Size(wire.Msgpack, g, o.NumEnvs, varying, false)))
	if guests {
		room = max(room, int(frame.Size(wire.Msgpack, g, o.NumEnvs, batch.GuestColumns(g, o), false)))
	}
	l.Message = aligned(fixed + room)
	l.Size = l.Message
	for i := range l.Columns {
		for c := &l.Columns[i]; len(c.Offsets) < buffers; l.Size += aligned(o.NumEnvs * c.rowSize) {
			c.Offsets = append(c.Offsets, l.Size)
		}
	}
	return l
}

// A signal has a ticket and the size of its message as uint32, a byte for the [batch.Verb], and one for each column's
// buffer. A signal that is only a ticket asks for a reply with that ticket, once all before it are done. A reply has the
// ticket and the size of its message, and then any error as JSON. If the size is beyond the room, the client asks again by HTTP.
const (
	ticketSize = 4
	verbAt     = 8
	buffersAt  = 9
)

// Exchange is a request, and the [batch.Sink] of its frame.
type Exchange struct {
	Verb batch.Verb
	Body []byte
	// Sent is the bytes of its reply.
	Sent int

	layout          *Layout
	memory, message []byte
	buffers         [][]byte
	encoder         frame.Reply
	asksGuests      bool
}

// Handler applies a request, and returns an error's reply or nil.
type Handler func(*Exchange) (failure []byte)

var errSignal = errors.New("the client sent a broken signal")

// answer appends the reply to a signal.
func (e *Exchange) answer(reply, signal []byte, handle Handler) ([]byte, error) {
	if len(signal) == ticketSize {
		return append(reply, signal...), nil
	}
	if err := e.read(signal); err != nil {
		return nil, err
	}
	failure := handle(e)
	copy(e.memory[:e.layout.Message], e.message)
	return append(binary.LittleEndian.AppendUint32(append(reply, signal[:ticketSize]...), uint32(len(e.message))), failure...), nil
}

func (e *Exchange) read(signal []byte) error {
	l := e.layout
	if len(signal) != buffersAt+len(l.Columns) {
		return errSignal
	}
	size, verb := binary.LittleEndian.Uint32(signal[ticketSize:]), batch.Verb(signal[verbAt])
	if int(size) > l.Message || verb > batch.Answer {
		return errSignal
	}
	e.Verb, e.Body, e.Sent, e.message, e.buffers = verb, append(e.Body[:0], e.memory[:size]...), 0, nil, e.buffers[:0]
	for i, buffer := range signal[buffersAt:] {
		c := &l.Columns[i]
		if buffer >= buffers {
			return errSignal
		}
		e.buffers = append(e.buffers, e.memory[c.Offsets[buffer]:][:c.Shape[0]*c.rowSize])
	}
	return nil
}

// Obs lets the batch write observations that need no scaling straight to their buffer.
func (e *Exchange) Obs() []byte {
	if e.layout.high != nil {
		return nil
	}
	return e.buffers[len(e.buffers)-1]
}

// Take copies the other columns.
func (e *Exchange) Take(f *batch.Frame, first, last int) {
	for i := range e.buffers {
		c := &e.layout.Columns[i]
		source := &f.Columns[c.source]
		switch to, from := e.buffers[i][first*c.rowSize:last*c.rowSize], source.Data[first*source.RowSize:last*source.RowSize]; {
		case source.Packed:
			batch.UnpackMasks(to, from, c.rowSize)
		case i < len(e.buffers)-1:
			copy(to, from)
		case e.layout.high != nil:
			scale(raw.Slice[float32](to), from, e.layout.high)
		}
	}
}

// Encode makes the reply's message, unless the buffers have all that there is.
func (e *Exchange) Encode(f *batch.Frame) {
	columns := f.Columns
	if e.asksGuests = f.Guests != nil; !e.asksGuests {
		columns = columns[len(e.buffers)-1 : len(columns)-1] // those without buffers lie just before the observations
		for _, buffer := range e.buffers {
			e.Sent += len(buffer)
		}
	}
	if len(columns) > 0 {
		e.message = e.encoder.Columns(e.layout.game, f, columns)
	}
	e.Sent += len(e.message)
}
