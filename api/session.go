package api

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"longline/env"
	"longline/env/batch"
)

// session is a batch and who may touch it when.
type session struct {
	id       string
	counters *gameCounters
	// These may be read without the lock.
	seq, steps atomic.Uint64
	lastUsed   atomic.Int64    // Unix nanoseconds
	kept       atomic.Int64    // memory reserved
	unread     [2]atomic.Int64 // memory in replies to GET, and to POST
	gone       atomic.Pointer[error]
	// saved is the seq in the state folder. Only the saving goroutine uses it.
	saved *uint64

	// turn is the lock for all below: a channel, so that waiting can be given up.
	turn  chan struct{}
	batch *batch.Batch // its Game and Options never change, and need no lock
	durable
	overgrowth int64
	// readers counts the replies still being sent from the frame's observations.
	// They are sent without the lock, so that a slow client holds up nobody.
	readers *atomic.Int32
}

// durable is what a state folder keeps of a session beside its snapshot.
type durable struct {
	// Key is the Idempotency-Key of the create, and Created the sum of its body.
	Key     []byte `json:"key"`
	Created uint32 `json:"created"`
	// Last is the sum of the last reset or step.
	Last uint32 `json:"last"`
	// Behind is set if the server may once have been further on than it is.
	Behind bool `json:"behind"`
}

func (s *session) touch() { s.lastUsed.Store(time.Now().UnixNano()) }

func (s *session) idle() time.Duration { return time.Since(time.Unix(0, s.lastUsed.Load())) }

// with runs f under the session's lock.
func (s *session) with(ctx context.Context, f func() error) error {
	select {
	case s.turn <- struct{}{}:
	default:
		select {
		case s.turn <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() { <-s.turn }()
	if why := s.gone.Load(); why != nil {
		return *why
	}
	return f()
}

// locked runs f under the lock of the request's session, which counts as a use.
func (r *request) locked(s *session, f func() error) error {
	defer s.touch()
	return s.with(r.Request.Context(), func() error {
		r.session = s
		if text := r.query.Get("seq"); text != "" {
			seq, err := strconv.ParseUint(text, 10, 64)
			if err != nil {
				return fmt.Errorf("seq is %s, but must be a whole number from 0 up", env.Quote(text))
			}
			if err := s.checkSeq(seq); err != nil {
				return err
			}
		}
		return f()
	})
}

func (s *session) checkSeq(seq uint64) error {
	switch now := s.batch.Frame.Seq; {
	case seq == now:
		return nil
	case seq > now && s.Behind:
		return env.Errorf(serverBehind, "the server is behind: it was stopped without saving, and session %s is back at seq %d, not %d", s.id, now, seq)
	default:
		return env.Errorf(seqConflict, "session %s is at seq %d, but the request is for seq %d", s.id, now, seq)
	}
}

func (r *request) find() (*session, error) { return r.server.sessions.get(r.Param("id")) }
