package session

import (
	"context"
	"encoding/binary"
	"sync/atomic"
	"time"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/bitset"
	"longline/env/raw"
)

// Apply makes a change, and replies with the frame or the guests' rows. It is where all transports meet.
func (s *Session) Apply(ctx context.Context, r *Request, c batch.Change, reply Reply) error {
	return s.change(ctx, r, s.checksum(&c), reply, func() (batch.Counts, error) {
		if c.Verb == batch.Step {
			if err := s.chargeRecords(); err != nil {
				return batch.Counts{}, err
			}
		}
		return s.batch.Apply(ctx, c, reply.Sink)
	})
}

// checksum stands for a change's arguments. State folders store it.
func (s *Session) checksum(c *batch.Change) uint32 {
	sum := wire.Checksum([...]uint32{batch.Step: 0, batch.Reset: 1, batch.Answer: 3}[c.Verb], raw.Bytes(c.Actions))
	if c.Seeds != nil {
		entry := make([]byte, 9)
		for i := range s.Options.NumEnvs {
			seed, given := c.Seeds(i)
			sum = wire.Checksum(sum, append(binary.LittleEndian.AppendUint64(entry[:0], seed), bitset.Bit(given)))
		}
	}
	return wire.Checksum(wire.Checksum(sum, raw.Bytes(c.Only)), raw.Bytes(c.Instances))
}

// Undo takes back a step, as [batch.Batch.Undo] does.
func (s *Session) Undo(ctx context.Context, r *Request, reply Reply) error {
	const sum = 2
	return s.change(ctx, r, sum, reply, func() (batch.Counts, error) { return batch.Counts{}, s.batch.Undo(ctx) })
}

// change applies a change at most once, and replies with the frame. The sum
// stands for its arguments, and tells a repeated request from another.
func (s *Session) change(ctx context.Context, r *Request, sum uint32, reply Reply, apply func() (batch.Counts, error)) error {
	// Room for the reply comes first: a refusal must leave the batch as it was.
	if err := r.Loan.takeLast(&s.unread.changes, reply.Size, "the reply"); err != nil {
		return err
	}
	defer s.Use(r)
	return s.locked(ctx, func() error {
		r.Reached = true
		now := s.batch.Frame.Seq
		if r.HasSeq && now > 0 && r.Seq == now-1 && sum == s.durable.Last { // it is sent again
			s.show(r, reply, s.batch.Current(reply.Sink))
			return nil
		}
		if err := s.admit(r); err != nil {
			return err
		}
		start := time.Now()
		counts, err := apply()
		if err := s.changed(counts, start, sum, err); err != nil {
			return err
		}
		s.dropRollout()
		s.show(r, reply, s.batch.Reply())
		return nil
	})
}

// changed takes note of a change, and returns its error.
func (s *Session) changed(counts batch.Counts, start time.Time, sum uint32, err error) error {
	s.meter.Changed(counts, time.Since(start), err)
	if err == nil {
		s.durable.Last, s.durable.Behind = sum, false
		s.steps.Add(uint64(counts.Steps))
		s.seq.Store(s.batch.Frame.Seq)
	}
	return err
}

// admit readies the session for a change, or refuses it.
func (s *Session) admit(r *Request) error {
	if !r.HasSeq && s.durable.Behind {
		return env.Errorf(Behind, "the server may be behind: it was stopped without saving, and session %s is back at seq %d; send that seq to go on from there", s.ID, s.Seq())
	}
	if err := s.checkSeq(r); err != nil {
		return err
	}
	if s.readers.Load() > 0 {
		s.batch.MoveFrame()
		s.readers = new(atomic.Int32)
	}
	return nil
}

// chargeRecords reserves, every so often, what recorded games and events take beyond the estimate.
// Only a step is refused for want of that. A reset is the way out, since it ends the long games.
func (s *Session) chargeRecords() error {
	const every = 64
	if !s.growing || s.batch.Frame.Seq-s.charged < every {
		return nil
	}
	more := s.batch.BeyondFootprint() - s.longRecords
	if err := s.keep(more, "recording these long games"); err != nil {
		return err
	}
	s.longRecords, s.charged = s.longRecords+more, s.batch.Frame.Seq
	return nil
}

// keep reserves memory for as long as the session lives.
func (s *Session) keep(size int64, what string) error {
	if err := s.manager.keep(size, what); err != nil {
		return err
	}
	s.kept.Add(size)
	if s.Ended() { // just now, and it has given back the rest
		s.release()
	}
	return nil
}

func (s *Session) release() { s.manager.Memory.kept.Add(-s.kept.Swap(0)) }
