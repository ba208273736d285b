package api

import (
	"fmt"
	"math"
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
