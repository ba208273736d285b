package session

import "time"

// Neglect makes the session idle for so much longer.
func (s *Session) Neglect(d time.Duration) { s.lastUsed.Add(-int64(d)) }
