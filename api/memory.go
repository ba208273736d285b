package api

import (
	"fmt"
	"math"
	"net/http"
	"sync/atomic"

	"github.com/dustin/go-humanize"

	"longline/env"
)

// Size is a number of bytes, written as in "512MiB" or "2GB".
type Size int64

// UnmarshalText parses a size.
func (s *Size) UnmarshalText(text []byte) error {
	n, err := humanize.ParseBytes(string(text))
	if err != nil || n == 0 || n > math.MaxInt64/4 {
		return fmt.Errorf("%q is not a size such as 512MiB or 2GB", text)
	}
	*s = Size(n)
	return nil
}

func (s Size) String() string { return humanize.IBytes(uint64(s)) }

// memory is the budget that sessions, requests and replies reserve from before
// they allocate. Sessions may fill three quarters, so that a full server can
// still answer.
type memory struct {
	limit          int64
	kept, inFlight atomic.Int64
}

// keep reserves memory for a session, or with a negative size gives it back.
func (m *memory) keep(size int64, what string) error {
	room := m.limit / 4 * 3
	if kept := m.kept.Add(size); size > 0 && kept > room {
		m.kept.Add(-size)
		return m.refuse(what, size, room-kept+size)
	}
	return nil
}

// lend reserves memory for the length of a request.
func (m *memory) lend(size int64, what string) error {
	if used := m.inFlight.Add(size) + m.kept.Load(); used > m.limit {
		m.inFlight.Add(-size)
		return m.refuse(what, size, m.limit-used+size)
	}
	return nil
}

func (m *memory) refuse(what string, size, free int64) error {
	return env.Errorf(env.LimitExceeded, "%s needs %s of memory, but only %s is free for it under the limit of %s (--max-memory)",
		what, Size(size), Size(max(free, 0)), Size(m.limit))
}

// smallNeed is always met, so that a neighbour who fills the budget stops no ordinary step.
const smallNeed = 1 << 20

// reserve takes memory from the budget until the request ends.
func (r *request) reserve(size int64, what string) error {
	if size <= smallNeed {
		return nil
	}
	if err := r.server.memory.lend(size, what); err != nil {
		return err
	}
	r.reserved += size
	return nil
}

// reserveReply is reserve for a request's last and largest need. A session's
// readers may together hold a sixteenth of the budget, or one reply of any size,
// and so may its steppers. Clients that stall then starve nobody else.
func (r *request) reserveReply(s *session, size int64, what string) error {
	if err := r.reserve(size, what); err != nil || r.reserved == 0 {
		return err
	}
	r.share = &s.unread[env.Bit(r.Request.Method == http.MethodPost)]
	if held := r.share.Add(r.reserved); held > r.reserved && held > r.server.memory.limit/16 {
		return env.Errorf(env.LimitExceeded, "%s must wait: earlier replies of this session are still being read, and hold its share of --max-memory", what)
	}
	return nil
}
