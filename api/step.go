package api

import (
	"encoding/binary"
	"sync/atomic"
	"time"

	"longline/encoding"
	"longline/env"
	"longline/env/batch"
)

var (
	stepFields  = []string{"actions", "only", "seq"}
	resetFields = []string{"seed", "only", "seq"}
)

func (r *request) step() error {
	s, actions, seq, only, err := r.readChange(stepFields)
	if err != nil {
		return err
	}
	if r.actions, err = actions.Actions(r.actions, s.batch.Options.NumEnvs); err != nil {
		return err
	}
	return r.change(s, seq, encoding.Checksum(0, encoding.Bytes(r.actions)), only, func() error {
		counts, err := s.batch.Step(r.Request.Context(), r.actions, only)
		s.count(counts, err)
		return err
	})
}

func (r *request) reset() error {
	s, seed, seq, only, err := r.readChange(resetFields)
	if err != nil {
		return err
	}
	seeds, err := seed.Seeds(s.batch.Options.NumEnvs)
	if err != nil {
		return err
	}
	sum, entry := uint32(1), make([]byte, 9)
	for i := 0; seeds != nil && i < s.batch.Options.NumEnvs; i++ {
		own, given := seeds(i)
		sum = encoding.Checksum(sum, append(binary.LittleEndian.AppendUint64(entry[:0], own), env.Bit(given)))
	}
	return r.change(s, seq, sum, only, func() error { return s.batch.Reset(r.Request.Context(), seeds, only) })
}

// readChange reads the body of a step or reset, whose own field comes first.
func (r *request) readChange(names []string) (s *session, own, seq encoding.Value, only []bool, err error) {
	if s, err = r.find(); err != nil {
		return nil, own, seq, nil, err
	}
	n := s.batch.Options.NumEnvs
	body, err := r.readBody(Size(64<<10+128*n), "64 KiB, and 128 bytes an env")
	if err != nil {
		return nil, own, seq, nil, err
	}
	var fields [3]encoding.Value
	if err = body.Fields("body", names, fields[:]); err != nil {
		return nil, own, seq, nil, err
	}
	if only, err = fields[1].Only(r.only, n); only != nil {
		r.only = only
	}
	return s, fields[0], fields[2], only, err
}

// change applies a reset or step at most once, and replies with the frame. The sum
// stands for its arguments, and tells a repeated request from another.
func (r *request) change(s *session, seq encoding.Value, sum uint32, only []bool, apply func() error) error {
	sum = encoding.Checksum(sum, encoding.Bytes(only))
	return r.sendFrame(s, func() (*batch.Frame, error) {
		frame := &s.batch.Frame
		if repeated, err := s.admit(seq, sum); repeated || err != nil {
			return frame, err
		}
		if err := r.server.chargeRecords(s); err != nil {
			return nil, err
		}
		if s.readers.Load() > 0 {
			s.batch.Unshare()
			s.readers = new(atomic.Int32)
		}
		start := time.Now()
		if err := apply(); err != nil {
			return nil, err
		}
		s.counters.engineSeconds.Observe(time.Since(start).Seconds())
		s.Last, s.Behind = sum, false
		s.seq.Store(frame.Seq)
		return frame, nil
	})
}

func (s *session) admit(seq encoding.Value, sum uint32) (repeated bool, err error) {
	now := s.batch.Frame.Seq
	if seq.IsNull() {
		if s.Behind {
			return false, env.Errorf(serverBehind, "the server may be behind: it was stopped without saving, and session %s is back at seq %d; send that seq to go on from there", s.id, now)
		}
		return false, nil
	}
	n, err := seq.Uint("seq")
	if err != nil {
		return false, err
	}
	if now > 0 && n == now-1 && sum == s.Last {
		return true, nil
	}
	return false, s.checkSeq(n)
}

// chargeRecords reserves, every so often, what recorded games take beyond the estimate.
func (s *Server) chargeRecords(in *session) error {
	const every = 64
	if in.batch.Options.Record == 0 || in.batch.Frame.Seq%every != 0 {
		return nil
	}
	more := in.batch.Overgrowth() - in.overgrowth
	if err := s.memory.keep(more, "recording these long games"); err != nil {
		return err
	}
	in.overgrowth += more
	if in.kept.Add(more); in.gone.Load() != nil {
		s.memory.kept.Add(-in.kept.Swap(0))
	}
	return nil
}

// sendFrame replies with the frame that get returns under the session's lock.
func (r *request) sendFrame(s *session, get func() (*batch.Frame, error)) error {
	mask, err := r.choice("mask", "bool", "bits")
	if err != nil {
		return err
	}
	// Room for the reply comes first: a refusal must leave the batch as it was.
	if err := r.reserveReply(s, encoding.FrameSize(r.format, s.batch, mask == "bits"), "the reply"); err != nil {
		return err
	}
	var readers *atomic.Int32
	err = r.locked(s, func() error {
		frame, err := get()
		if err == nil {
			r.reply.Frame(r.format, s.batch, frame, mask == "bits")
			readers = s.readers
			readers.Add(1)
		}
		return err
	})
	if err != nil {
		return err
	}
	defer readers.Add(-1)
	r.sendReply()
	return nil
}
