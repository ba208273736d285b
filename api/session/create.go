package session

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"sync/atomic"

	"longline/env"
	"longline/env/batch"
	"longline/env/prose"
)

// Create makes a session of what plan returns. If a live session was made with the
// same idempotency key, that one is returned, provided that its body's checksum was the same.
func (m *Manager) Create(ctx context.Context, key string, sum uint32, plan func() (Plan, error)) (*Session, error) {
	if key != "" {
		made, done := m.claim(key)
		defer done()
		if made != nil && made.durable.Created != sum {
			return nil, env.Errorf(KeyConflict, "the Idempotency-Key %s was used for a create with another body", prose.Quote(key))
		}
		if made != nil {
			return made, nil
		}
	}
	if err := m.checkRoom(m.Count()); err != nil {
		return nil, err
	}
	p, err := plan()
	if err != nil {
		return nil, err
	}
	return m.Open(ctx, strings.ToLower(rand.Text()[:16]), p, Durable{Key: []byte(key), Created: sum, Name: p.Name})
}

// claim returns the session that the key made. If there is none, the caller may
// make it, and others with the key wait until it calls done.
func (m *Manager) claim(key string) (made *Session, done func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for m.creating[key] != nil {
		other := m.creating[key]
		m.mu.Unlock()
		<-other
		m.mu.Lock()
	}
	finished := make(chan struct{})
	m.creating[key] = finished
	return m.byKey[key], func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.creating, key)
		close(finished)
	}
}

func (m *Manager) checkRoom(count int) error {
	if count >= m.Limits.Sessions {
		return env.Errorf(env.LimitExceeded, "the server has its limit of %d sessions (--max-sessions): delete one", m.Limits.Sessions)
	}
	return nil
}

// Open makes a session with that id, if the limits allow it.
func (m *Manager) Open(ctx context.Context, id string, p Plan, d Durable) (made *Session, err error) {
	p.options.Threads, p.options.Resources = m.Limits.Threads, m.Limits.Bots
	if p.options.NumEnvs > m.Limits.Envs {
		return nil, env.Errorf(env.LimitExceeded, "num_envs is %d, over the limit of %d (--max-envs)", p.options.NumEnvs, m.Limits.Envs)
	}
	s := &Session{ID: id, Name: d.Name, Game: p.game, manager: m, meter: m.Meter(p.game.Game), lock: make(chan struct{}, 1), durable: d, readers: new(atomic.Int32)}
	defer func() {
		if made == nil {
			s.release()
		}
	}()
	if err := s.fill(ctx, p); err != nil {
		return nil, err
	}
	s.SetIdle(0)
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.checkRoom(len(m.byID)); err != nil {
		return nil, err
	}
	for _, file := range s.networks {
		if m.networks[file.Name] == nil { // it was dropped while the envs were dealt
			return nil, noNetwork(file.Name)
		}
	}
	m.byID[id] = s
	if len(d.Key) > 0 {
		m.byKey[string(d.Key)] = s
	}
	s.meter.AddEnvs(s.Options.NumEnvs)
	return s, nil
}

func (s *Session) fill(ctx context.Context, p Plan) (err error) {
	footprint := batch.Footprint(p.game, p.options)
	what := fmt.Sprintf("a session of %d envs that records %d games", p.options.NumEnvs, p.options.Record)
	if err := s.keep(footprint+p.game.Memory.Rules, what); err != nil {
		return err
	}
	if s.batch, err = batch.New(p.game, p.options); err != nil {
		return err
	}
	s.Threads, s.HasGuests = s.batch.Threads(), s.batch.Guests != 0
	if s.Searches = s.batch.Searches(); s.Searches {
		if err := s.keep(footprint, what); err != nil {
			return err
		}
	}
	s.Options, s.Agents, s.Columns = s.batch.Options, s.batch.Agents, batch.Columns(p.game, s.batch.Options)
	s.networks, s.Bots, s.growing = s.batch.Networks, s.batch.Spelled, s.Options.Record > 0 || s.Options.KeepsHistory()
	if err := p.fill(ctx, s.batch); err != nil {
		return err
	}
	_, tape, _ := s.batch.Stored(0)
	s.taped = tape != nil
	s.seq.Store(s.batch.Frame.Seq)
	return nil
}
