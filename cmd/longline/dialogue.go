package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"longline/env"
)

// dialogue is how the Python package's functions play in a command. Both sides send
// lines of JSON. Python's first has the flags, and each other answers a request.
type dialogue struct {
	in  *json.Decoder
	out *json.Encoder
}

// hostLine has the spec at first, then each request, and last the result or the error's code.
type hostLine struct {
	Spec *env.Spec `json:"spec,omitempty"`

	Guest   int      `json:"guest"`
	IDs     []int    `json:"ids,omitempty"`
	First   []bool   `json:"first,omitempty"`
	Obs     []byte   `json:"obs,omitempty"`
	Masks   []byte   `json:"masks,omitempty"`
	Events  []byte   `json:"events,omitempty"`
	Prompts []string `json:"prompts,omitempty"`

	// Progress is the share of the work that is done. It needs no answer.
	Progress float64 `json:"progress,omitempty"`

	Result any      `json:"result,omitempty"`
	Table  string   `json:"table,omitempty"`
	Code   env.Code `json:"code,omitempty"`
}

// converse reads the flags, and does the work. The console's context ends if Python goes.
func (c *console) converse(flags any, work func(dialogue) error) error {
	var stop func()
	c.ctx, stop = context.WithCancel(c.ctx)
	defer stop()
	// Through a pipe, so that a read can be given up: a child that Python has forked may hold the input open.
	lines, input := io.Pipe()
	watchParent(c.ctx, io.TeeReader(c.in, input), stop)
	context.AfterFunc(c.ctx, func() { input.CloseWithError(context.Canceled) })
	d := dialogue{json.NewDecoder(lines), json.NewEncoder(c.files.Stdout)}
	err := d.in.Decode(flags)
	if err == nil {
		err = work(d)
	}
	if coded, ok := errors.AsType[*env.Error](err); ok {
		_ = d.out.Encode(hostLine{Code: coded.Code})
	}
	return err
}

func (d dialogue) ask(request hostLine, answer any) error {
	if err := d.out.Encode(request); err != nil {
		return err
	}
	return d.in.Decode(answer)
}
