// Package local carries a session's resets and steps through memory that the server and
// one client both map. Two sockets carry only the signals and their replies. It needs Linux.
//
// The memory has room for a request's body, which is the msgpack that HTTP would take or a
// plain step's actions, and a few buffers for each column of the frame. A signal says which
// buffer each column is to go to, so the client can leave alone those that its user still holds.
//
// The client is not trusted. The server copies a body before it looks at it, and takes nothing
// else from the memory. The memory has no name and a sealed size, so it ends with the two
// processes, and neither can take it from under the other.
package local

import (
	"encoding/binary"
	"errors"

	"longline/env"
	"longline/env/batch"
	"longline/env/pace"
	"longline/env/raw"
)

// buffers is how many each column has: one to copy from, one that every step overwrites, and two to lend.
const buffers = 4

// Layout is the first of the replies, as JSON. The body is at the start of the memory.
type Layout struct {
	Size int `json:"size"`
	Body int `json:"body"`
	// Done is the offset of two uint32: the ticket and the finished rows of the last request that succeeded. The ticket is stored last.
	Done    int      `json:"done"`
	Columns []Column `json:"columns"`

	envs int
}

// Column is one of those that [batch.Mirrored] lists.
type Column struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	Type  string `json:"dtype"`
	Shape []int  `json:"shape"`
	// Finished is set if only as many rows are in use as the reply says.
	Finished bool  `json:"finished"`
	Offsets  []int `json:"offsets"`

	size int
}

// NewLayout lays out the memory for so many envs.
func NewLayout(g *env.Game, envs int, columns []batch.Column, scaled bool) Layout {
	const bodyPerEnv, bodyFixed = 18, 256 // a seed, an instance and a bool; the keys
	aligned := func(size int) int { return (size + 63) &^ 63 }
	l := Layout{Body: aligned(bodyFixed + bodyPerEnv*envs), envs: envs}
	l.Done, l.Size = l.Body, l.Body+aligned(2*ticketSize)
	for _, c := range batch.Mirrored(g, columns, scaled) {
		column := Column{Name: c.Name, Group: c.Group, Type: c.Type.String(), Shape: []int{envs}, Finished: c.Finished, size: envs * c.RowSize}
		if c.Width > 0 {
			column.Shape = append(column.Shape, c.Width)
		}
		for len(column.Offsets) == 0 || len(column.Offsets) < buffers && !c.Finished {
			column.Offsets = append(column.Offsets, l.Size)
			l.Size += aligned(column.size)
		}
		l.Columns = append(l.Columns, column)
	}
	return l
}

// FrameSize is the bytes of one buffer for each column.
func (l *Layout) FrameSize() (size int) {
	for _, c := range l.Columns {
		size += c.size
	}
	return size
}

// A signal has a ticket as uint32, the body's size or a plain step's seq as uint64, a byte for the verb, and one for
// each column's buffer. Its reply has the ticket and the finished rows as uint32, and then any error as JSON.
// Numbers are little-endian. A signal that is only a ticket asks for the last reply again, with that ticket.
// Any other must wait until the last has its reply, or the link may end.
//
// A reply that is only a ticket says that the step is nearly done, so that the client wakes while it ends. Then
// the client watches [Layout.Done]. If its ticket does not soon appear there, it asks for the reply.
const (
	ticketSize = 4
	verbAt     = 12
	buffersAt  = 13
)

// Verb is what a request asks for.
type Verb byte

// The verbs.
const (
	Step Verb = iota
	Reset
	// PlainStep is a step of all envs whose body is an int64 for each, and so needs no encoding.
	PlainStep
)

// Request is a reset or step. Its slices are valid until the handler returns.
type Request struct {
	Verb Verb
	Body []byte
	// Seq and Actions are a plain step's, in place of Body.
	Seq     uint64
	Actions []int64
	Mirror  batch.Mirror
	// Relay is for the request's job.
	Relay *pace.Relay
}

// Handler applies a request. It returns the frame's finished rows, or an error's reply.
type Handler func(r *Request) (finished int, failure []byte)

var errSignal = errors.New("the client sent a broken signal")

// read fills the request from a signal and the memory.
func (l *Layout) read(signal, memory []byte, r *Request) error {
	if len(signal) != buffersAt+len(l.Columns) {
		return errSignal
	}
	r.Verb, r.Mirror = Verb(signal[verbAt]), r.Mirror[:0]
	switch number := binary.LittleEndian.Uint64(signal[ticketSize:]); {
	case r.Verb == PlainStep:
		r.Seq, r.Actions = number, append(r.Actions[:0], raw.Slice[int64](memory)[:l.envs]...)
	case r.Verb < PlainStep && number <= uint64(l.Body):
		r.Body = append(r.Body[:0], memory[:number]...)
	default:
		return errSignal
	}
	for i, buffer := range signal[buffersAt:] {
		c := &l.Columns[i]
		if int(buffer) >= len(c.Offsets) {
			return errSignal
		}
		r.Mirror = append(r.Mirror, memory[c.Offsets[buffer]:][:c.size])
	}
	return nil
}
