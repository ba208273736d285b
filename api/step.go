package api

import (
	"longline/api/session"
	"longline/encoding/frame"
	"longline/encoding/wire"
	"longline/env/batch"
)

var (
	stepFields  = []string{"actions", "only", "seq"}
	resetFields = []string{"seed", "only", "seq", "instance"}
)

func (r *request) step() error  { return r.change((*request).applyStep) }
func (r *request) reset() error { return r.change((*request).applyReset) }

func (r *request) change(apply func(*request, wire.Value, session.Reply) error) error {
	body, err := r.readBody(session.Size(64<<10+128*r.session.Options.NumEnvs), "64 KiB, and 128 bytes an env")
	if err != nil {
		return err
	}
	return r.sendFrame(func(reply session.Reply) error { return apply(r, body, reply) })
}

// applyStep and applyReset serve a link too, and so use nothing of HTTP.
func (r *request) applyStep(body wire.Value, reply session.Reply) error {
	fields, only, err := r.readChange(body, stepFields)
	if err != nil {
		return err
	}
	if r.actions, err = fields[0].Actions(r.actions, r.session.Options.NumEnvs); err != nil {
		return err
	}
	return r.session.Step(&r.job, &r.call, r.actions, only, reply)
}

func (r *request) applyReset(body wire.Value, reply session.Reply) error {
	fields, only, err := r.readChange(body, resetFields)
	if err != nil {
		return err
	}
	seeds, err := fields[0].Seeds(r.session.Options.NumEnvs)
	if err != nil {
		return err
	}
	instances, err := fields[3].Instances(r.session.Options.NumEnvs)
	if err != nil {
		return err
	}
	return r.session.Reset(&r.job, &r.call, seeds, instances, only, reply)
}

// readChange reads the body of a step or reset, and returns its fields in the order of their names.
func (r *request) readChange(body wire.Value, names []string) (fields [4]wire.Value, only []bool, err error) {
	if err = body.Fields("body", names, fields[:len(names)]); err != nil {
		return fields, nil, err
	}
	if seq := fields[2]; !seq.IsNull() {
		r.call.HasSeq = true
		if r.call.Seq, err = seq.Uint("seq"); err != nil {
			return fields, nil, err
		}
	}
	only, err = fields[1].Only(r.only, r.session.Options.NumEnvs)
	if only != nil {
		r.only = only
	}
	return fields, only, err
}

// sendFrame replies with the frame that ask gets from the session.
func (r *request) sendFrame(ask func(session.Reply) error) error {
	mask, err := r.choice("mask", "bool", "bits")
	if err != nil {
		return err
	}
	s, bits := r.session, mask == "bits"
	err = ask(session.Reply{
		Size:   frame.Size(r.format, s.Game, s.Options.NumEnvs, s.Columns, bits),
		Encode: func(f *batch.Frame) { r.reply.Frame(r.format, s.Game, f, bits) },
	})
	if err == nil {
		r.sendReply()
	}
	return err
}
