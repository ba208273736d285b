package api

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"longline/env"
	"longline/env/batch"
)

// sessions holds the live sessions, and why the last few that vanished did so.
type sessions struct {
	server *Server

	mu    sync.Mutex
	byID  map[string]*session
	byKey map[string]*session
	// creating has the idempotency keys of creates under way.
	creating map[string]chan struct{}
	epitaphs map[string]error
	buried   []string
}

const mostEpitaphs = 10_000

func newSessions(server *Server) *sessions {
	return &sessions{
		server: server, byID: map[string]*session{}, byKey: map[string]*session{},
		creating: map[string]chan struct{}{}, epitaphs: map[string]error{},
	}
}

func (ss *sessions) get(id string) (*session, error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if s := ss.byID[id]; s != nil {
		return s, nil
	}
	if why := ss.epitaphs[id]; why != nil {
		return nil, why
	}
	return nil, noSession(id)
}

func noSession(id string) error {
	return env.Errorf(unknownSession, "there is no session %s: it was deleted, or the server restarted without it", env.Quote(id))
}

func (ss *sessions) all() []*session {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return slices.SortedFunc(maps.Values(ss.byID), func(a, b *session) int { return strings.Compare(a.id, b.id) })
}

func (ss *sessions) count() int {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	return len(ss.byID)
}

func (ss *sessions) checkRoom(count int) error {
	if limit := ss.server.config.MaxSessions; count >= limit {
		return env.Errorf(env.LimitExceeded, "the server has its limit of %d sessions (--max-sessions): delete one", limit)
	}
	return nil
}

// add makes a session of a batch for which kept bytes are reserved.
func (ss *sessions) add(id string, b *batch.Batch, kept int64, d durable) (*session, error) {
	s := &session{
		id: id, batch: b, durable: d, turn: make(chan struct{}, 1),
		readers: new(atomic.Int32), counters: ss.server.metrics.games[b.Game.Game],
	}
	s.kept.Store(kept)
	s.seq.Store(b.Frame.Seq)
	s.touch()
	ss.mu.Lock()
	defer ss.mu.Unlock()
	if err := ss.checkRoom(len(ss.byID)); err != nil {
		return nil, err
	}
	ss.byID[id] = s
	if len(d.Key) > 0 {
		ss.byKey[string(d.Key)] = s
	}
	s.counters.envs.Add(float64(b.Options.NumEnvs))
	return s, nil
}

// remove ends a session. If why is set, its id answers with that for a while.
func (ss *sessions) remove(s *session, why error) {
	answer := why
	if why == nil {
		answer = noSession(s.id)
	}
	if !s.gone.CompareAndSwap(nil, &answer) {
		return
	}
	if why != nil {
		ss.bury(s.id, why)
	}
	ss.mu.Lock()
	delete(ss.byID, s.id)
	delete(ss.byKey, string(s.Key))
	ss.mu.Unlock()
	s.counters.envs.Sub(float64(s.batch.Options.NumEnvs))
	ss.server.memory.kept.Add(-s.kept.Swap(0))
	ss.server.forget(s.id)
}

func (ss *sessions) bury(id string, why error) {
	ss.mu.Lock()
	defer ss.mu.Unlock()
	ss.epitaphs[id], ss.buried = why, append(ss.buried, id)
	if len(ss.buried) > mostEpitaphs {
		delete(ss.epitaphs, ss.buried[0])
		ss.buried = ss.buried[1:]
	}
}

// expire removes the sessions that are idle. One in the middle of a request is not.
func (ss *sessions) expire() {
	ttl := ss.server.config.SessionTTL
	for _, s := range ss.all() {
		if len(s.turn) == 0 && s.idle() > ttl {
			ss.remove(s, env.Errorf(sessionExpired, "session %s expired after %s without a request (--session-ttl)", s.id, ttl))
			ss.server.log.Info("session expired", "session", s.id)
		}
	}
}

// claim returns the session that the key made. If there is none, the caller may
// make it, and others with the key wait until it calls done.
func (ss *sessions) claim(key string) (made *session, done func()) {
	for {
		ss.mu.Lock()
		made, wait := ss.byKey[key], ss.creating[key]
		if made == nil && wait == nil {
			break
		}
		ss.mu.Unlock()
		if made != nil {
			return made, func() {}
		}
		<-wait
	}
	defer ss.mu.Unlock()
	finished := make(chan struct{})
	ss.creating[key] = finished
	return nil, func() {
		ss.mu.Lock()
		defer ss.mu.Unlock()
		delete(ss.creating, key)
		close(finished)
	}
}
