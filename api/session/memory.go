package session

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

// Memory is the budget that sessions, requests and replies reserve from before
// they allocate. Sessions may fill three quarters, so that a full server can
// still answer.
type Memory struct {
	limit          int64
	kept, inFlight atomic.Int64
}

// Reserved is the bytes that are spoken for.
func (m *Memory) Reserved() int64 { return m.kept.Load() + m.inFlight.Load() }

// keep reserves memory for a session, or with a negative size gives it back.
func (m *Memory) keep(size int64, what string) error {
	room := m.limit / 4 * 3
	if kept := m.kept.Add(size); size > 0 && kept > room {
		m.kept.Add(-size)
		return m.refuse(what, size, room-kept+size)
	}
	return nil
}

// lend reserves memory for the length of a request.
func (m *Memory) lend(size int64, what string) error {
	if used := m.inFlight.Add(size) + m.kept.Load(); used > m.limit {
		m.inFlight.Add(-size)
		return m.refuse(what, size, m.limit-used+size)
	}
	return nil
}

func (m *Memory) refuse(what string, size, free int64) error {
	return env.Errorf(env.LimitExceeded, "%s needs %s of memory, but only %s is free for it under the limit of %s (--max-memory)",
		what, Size(size), Size(max(free, 0)), Size(m.limit))
}

// smallNeed is always met, so that a neighbour who fills the budget stops no ordinary step.
const smallNeed = 1 << 20

// Loan is the memory that one request has borrowed.
type Loan struct {
	memory *Memory
	size   int64
	// share is the session's count that the loan was added to, if any.
	share *atomic.Int64
}

// Loan returns an empty loan.
func (m *Memory) Loan() Loan { return Loan{memory: m} }

// Take adds to the loan. A nil loan is not held to the budget.
func (l *Loan) Take(size int64, what string) error {
	if l == nil || size <= smallNeed {
		return nil
	}
	if err := l.memory.lend(size, what); err != nil {
		return err
	}
	l.size += size
	return nil
}

// takeLast is Take for a request's last and largest need. Those who share a count
// may together hold a sixteenth of the budget, or one reply of any size. Clients
// that stall then starve nobody else.
func (l *Loan) takeLast(share *atomic.Int64, size int64, what string) error {
	if err := l.Take(size, what); err != nil || l.size == 0 {
		return err
	}
	l.share = share
	if held := share.Add(l.size); held > l.size && held > l.memory.limit/16 {
		return env.Errorf(env.LimitExceeded, "%s must wait: earlier replies of this session are still being read, and hold its share of --max-memory", what)
	}
	return nil
}

// Return gives the whole loan back.
func (l *Loan) Return() {
	l.memory.inFlight.Add(-l.size)
	if l.share != nil {
		l.share.Add(-l.size)
	}
	*l = l.memory.Loan()
}
