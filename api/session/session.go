// Package session holds live batches, and knows nothing of how requests reach them.
//
// A [Session] is a batch with an id and a lock. Its seq counts its changes,
// so that a request which is sent twice is applied once. A [Manager] holds the
// sessions of one server to their limits.
package session

import (
	"context"
	"sync/atomic"
	"time"

	"longline/env"
	"longline/env/batch"
	"longline/env/bot/network"
)

// The codes of the errors that sessions have.
const (
	Unknown     env.Code = "unknown_session"
	Expired     env.Code = "session_expired"
	Failed      env.Code = "session_failed"
	SeqConflict env.Code = "seq_conflict"
	Behind      env.Code = "server_behind"
	KeyConflict env.Code = "idempotency_conflict"
)

// Session is a batch, and who may touch it when.
type Session struct {
	// These never change.
	ID      string
	Game    *env.Game
	Options batch.Options
	Agents  []string
	// Name is the user's, and Bots the opponents with every parameter spelled out.
	Name string
	Bots []string
	// Searches is set if its resets and steps run a search.
	Searches  bool
	HasGuests bool
	// Threads is how many share its resets and steps.
	Threads int
	// Columns describes its frames, and has no data.
	Columns  []batch.Column
	networks []*network.File
	taped    bool
	manager  *Manager
	meter    Meter

	// These may be read without the lock.
	seq, steps atomic.Uint64
	lastUsed   atomic.Int64 // Unix nanoseconds
	kept       atomic.Int64 // memory reserved
	// unread is the memory in replies that clients have yet to read.
	unread struct{ looks, changes atomic.Int64 }
	ended  atomic.Pointer[error]

	// lock guards all below. It is a channel, so that waiting can be given up.
	lock    chan struct{}
	batch   *batch.Batch
	durable Durable
	// longRecords is the memory reserved for recorded games and events beyond the estimate.
	longRecords int64
	// charged is the seq at which that was last worked out.
	charged uint64
	// growing is set if it keeps either.
	growing bool
	// lastRollout is set if the last change was one, and rolloutSize is the memory reserved for it.
	lastRollout *batch.Rollout
	rolloutSize int64
	// readers counts the replies still being sent from the frame's memory. They are
	// sent without the lock, so that a slow client holds up nobody.
	readers *atomic.Int32
}

// Durable is what a state folder keeps of a session beside its snapshot.
type Durable struct {
	// Key is the idempotency key of the create, and Created the checksum of its body.
	Key     []byte `json:"key"`
	Created uint32 `json:"created"`
	Name    string `json:"name"`
	// Last is the checksum of the last change.
	Last uint32 `json:"last"`
	// Behind is set if the server may once have been further on than it is.
	Behind bool `json:"behind"`
}

// Seq is how many changes there have been.
func (s *Session) Seq() uint64 { return s.seq.Load() }

// Steps counts the caller's steps since this server got the session.
func (s *Session) Steps() uint64 { return s.steps.Load() }

// Use puts off the session's expiry, unless the request is passive.
func (s *Session) Use(r *Request) {
	if !r.Passive {
		s.SetIdle(0)
	}
}

// SetIdle says how long ago the session was last used.
func (s *Session) SetIdle(idle time.Duration) { s.lastUsed.Store(time.Now().Add(-idle).UnixNano()) }

// Idle is the time since its last use.
func (s *Session) Idle() time.Duration { return max(time.Since(time.Unix(0, s.lastUsed.Load())), 0) }

// Busy reports whether a request is at work on it.
func (s *Session) Busy() bool { return len(s.lock) > 0 }

// Ended reports whether it was deleted, expired or failed.
func (s *Session) Ended() bool { return s.ended.Load() != nil }

func (s *Session) locked(ctx context.Context, f func() error) error {
	select {
	case s.lock <- struct{}{}: // the usual case, and far cheaper than asking for ctx.Done
	default:
		select {
		case s.lock <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() { <-s.lock }()
	if why := s.ended.Load(); why != nil {
		return *why
	}
	return f()
}

// Request is what every request to a session has.
type Request struct {
	// Seq, if HasSeq, is where the client takes the session to be.
	Seq    uint64
	HasSeq bool
	// Passive marks a read that only watches, and so is no use of the session.
	Passive bool
	Loan    Loan
	// Reached is set once the request has had the batch in its hands.
	Reached bool
	// reading is the count of readers that this request is one of, if any.
	reading *atomic.Int32
}

// Finish lets go of the request's memory, and of the frame that it was shown.
func (r *Request) Finish() {
	r.Loan.Return()
	if r.reading != nil {
		r.reading.Add(-1)
	}
}

func (s *Session) checkSeq(r *Request) error {
	switch now := s.batch.Frame.Seq; {
	case !r.HasSeq || r.Seq == now:
		return nil
	case r.Seq > now && s.durable.Behind:
		return env.Errorf(Behind, "the server is behind: it was stopped without saving, and session %s is back at seq %d, not %d", s.ID, now, r.Seq)
	default:
		return env.Errorf(SeqConflict, "session %s is at seq %d, but the request is for seq %d", s.ID, now, r.Seq)
	}
}

// Reply is how a request wants its frame.
type Reply struct {
	// Size is the memory that encoding the frame takes.
	Size int64
	// Encode is called under the lock. The frame's memory stays as it is until the request finishes.
	Encode func(*batch.Frame)
	// Sink, if set, takes the frame of a change as it is written, and Encode may then not use its observations.
	Sink batch.Sink
}

func (s *Session) show(r *Request, reply Reply, frame *batch.Frame) {
	reply.Encode(frame)
	r.reading = s.readers
	r.reading.Add(1)
}
