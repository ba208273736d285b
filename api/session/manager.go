package session

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"longline/encoding/experts"
	"longline/encoding/images"
	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
	"longline/env/pace"
	"longline/env/prose"
)

// Limits are what a manager holds its sessions to.
type Limits struct {
	Sessions, Envs, Threads int
	Memory, UnusedNetworks  Size
	Bots                    bot.Resources
	// TTL is the idle time after which a session expires. 0 is never.
	TTL time.Duration
}

// Meter is told what the sessions of one game do.
type Meter interface {
	// AddEnvs is told of envs that come or, below 0, go.
	AddEnvs(n int)
	// Changed is told of each reset and step that reached the batch.
	Changed(counts batch.Counts, took time.Duration, err error)
}

// Manager holds the live sessions, and why the last few that vanished did so.
type Manager struct {
	Limits Limits
	Memory Memory
	// Processor is shared by the jobs of all requests.
	Processor *pace.Budget
	// Meter returns a game's meter. It must be set before the first session.
	Meter func(game string) Meter
	// OnEnd, if set, is told of each session that ends.
	OnEnd func(id string)

	// canvases has an entry for each image being drawn. The others wait, and hold no memory meanwhile.
	canvases chan struct{}

	mu       sync.Mutex
	byID     map[string]*Session
	byKey    map[string]*Session
	networks map[string]*heldNetwork
	// creating has the idempotency keys of creates under way.
	creating map[string]chan struct{}
	// whyGone answers for the ids in gone, which has the oldest first.
	whyGone map[string]error
	gone    []string
}

// NewManager returns a manager without sessions.
func NewManager(limits Limits) *Manager {
	cores := runtime.GOMAXPROCS(0)
	// Images may fill half of the quarter that sessions leave free.
	canvases := min(cores, max(int(int64(limits.Memory)/8/images.MemoryFor("png")), 1))
	m := &Manager{
		networks:  map[string]*heldNetwork{},
		Processor: pace.NewBudget(cores), canvases: make(chan struct{}, canvases),
		Limits: limits, Memory: Memory{limit: int64(limits.Memory)},
		byID: map[string]*Session{}, byKey: map[string]*Session{}, creating: map[string]chan struct{}{}, whyGone: map[string]error{},
	}
	m.Limits.Bots.Networks, m.Limits.Bots.Experts = m.findNetwork, experts.Find
	return m
}

// Get returns a session, or says why there is none.
func (m *Manager) Get(id string) (*Session, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.byID[id]; s != nil {
		return s, nil
	}
	if why := m.whyGone[id]; why != nil {
		return nil, why
	}
	return nil, unknown(id)
}

func unknown(id string) error {
	return env.Errorf(Unknown, "there is no session %s: it was deleted, or the server restarted without it", prose.Quote(id))
}

// All returns the sessions, by id.
func (m *Manager) All() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.SortedFunc(maps.Values(m.byID), func(a, b *Session) int { return strings.Compare(a.ID, b.ID) })
}

// Count is the number of sessions.
func (m *Manager) Count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.byID)
}

// End ends a session. If why is set, its id answers with that for a while.
func (m *Manager) End(s *Session, why error) {
	if !s.ended.CompareAndSwap(nil, new(cmp.Or(why, unknown(s.ID)))) {
		return
	}
	if why != nil {
		m.Explain(s.ID, why)
	}
	m.mu.Lock()
	delete(m.byID, s.ID)
	delete(m.byKey, string(s.durable.Key))
	m.mu.Unlock()
	s.meter.AddEnvs(-s.Options.NumEnvs)
	s.release()
	if m.OnEnd != nil {
		m.OnEnd(s.ID)
	}
}

// Explain makes an id that has no session answer with why, for a while.
func (m *Manager) Explain(id string, why error) {
	const remembered = 10_000
	m.mu.Lock()
	defer m.mu.Unlock()
	m.whyGone[id], m.gone = why, append(m.gone, id)
	if len(m.gone) > remembered {
		delete(m.whyGone, m.gone[0])
		m.gone = m.gone[1:]
	}
}

// Expire ends the sessions that have been idle too long at that time, and returns their ids. It drops unused networks too.
func (m *Manager) Expire(now time.Time) (ids []string) {
	m.expireNetworks(now)
	for _, s := range m.All() {
		if m.Limits.TTL > 0 && !s.Busy() && s.Idle()+time.Until(now) > m.Limits.TTL {
			m.End(s, env.Errorf(Expired, "session %s expired after %s without a request (--session-ttl)", s.ID, m.Limits.TTL))
			ids = append(ids, s.ID)
		}
	}
	return ids
}
