package api

import (
	"net/http"

	"longline/api/session"
	"longline/encoding/frame"
	"longline/encoding/wire"
	"longline/env/batch"
)

// changeFields has the fields of each verb's body, in the same places.
var changeFields = [...][]string{
	batch.Step:   {"actions", "seq", "only"},
	batch.Reset:  {"seed", "seq", "only", "instance"},
	batch.Answer: {"actions", "seq"},
}

func (r *request) step() error   { return r.change(batch.Step) }
func (r *request) reset() error  { return r.change(batch.Reset) }
func (r *request) answer() error { return r.change(batch.Answer) }

func (r *request) change(verb batch.Verb) error {
	body, err := r.readBody(session.Size(64<<10+128*r.session.Options.NumEnvs), "64 KiB, and 128 bytes an env")
	if err != nil {
		return err
	}
	return r.sendFrame(func(reply session.Reply) error { return r.apply(verb, body, reply) })
}

// apply reads a change from a body, and hands it to the session. It serves a link too, and so uses nothing of HTTP.
func (r *request) apply(verb batch.Verb, body wire.Value, reply session.Reply) (err error) {
	var fields [4]wire.Value
	if err = body.Fields("body", changeFields[verb], fields[:len(changeFields[verb])]); err != nil {
		return err
	}
	if err = r.readSeq(fields[1]); err != nil {
		return err
	}
	c, n := batch.Change{Verb: verb}, r.session.Options.NumEnvs
	if c.Only, err = fields[2].Only(r.only, n); err != nil {
		return err
	}
	if verb == batch.Answer { // only the batch knows how many there must be
		n = int(min(fields[0].Length(), uint64(n)))
	}
	if verb != batch.Reset {
		c.Actions, err = fields[0].Actions(r.actions, n)
	} else if c.Seeds, err = fields[0].Seeds(n); err == nil {
		c.Instances, err = fields[3].Instances(n)
	}
	if err != nil {
		return err
	}
	r.keepRoom(&c)
	return r.session.Apply(&r.job, &r.call, c, reply)
}

func (r *request) readSeq(seq wire.Value) (err error) {
	if r.call.HasSeq = !seq.IsNull(); r.call.HasSeq {
		r.call.Seq, err = seq.Uint("seq")
	}
	return err
}

// keepRoom lets the next request use the lists' memory.
func (r *request) keepRoom(c *batch.Change) {
	if c.Actions != nil {
		r.actions = c.Actions
	}
	if c.Only != nil {
		r.only = c.Only
	}
}

// sendFrame replies with the frame that ask gets from the session, or with 202 and the guests' rows.
func (r *request) sendFrame(ask func(session.Reply) error) error {
	mask, err := r.choice("mask", "bool", "bits")
	if err != nil {
		return err
	}
	s, bits, status := r.session, mask == "bits", http.StatusOK
	err = ask(session.Reply{
		Size: frame.Size(r.format, s.Game, s.Options.NumEnvs, s.Columns, bits),
		Encode: func(f *batch.Frame) {
			r.reply.Frame(r.format, s.Game, f, bits)
			if f.Guests != nil {
				status = http.StatusAccepted
			}
		},
	})
	if err == nil {
		r.sendReply(status)
	}
	return err
}
