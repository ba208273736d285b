// Package sessiontest makes sessions for tests.
package sessiontest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"longline/api/session"
	"longline/encoding/config"
	"longline/env/batch"
	"longline/env/games"
)

type noMeter struct{}

func (noMeter) AddEnvs(int)                                {}
func (noMeter) Changed(batch.Counts, time.Duration, error) {}

// NewManager returns a manager of so many sessions, which expire after an hour.
func NewManager(sessions int) *session.Manager {
	m := session.NewManager(session.Limits{Sessions: sessions, Envs: 64, Memory: 1 << 30, TTL: time.Hour})
	m.Meter = func(string) session.Meter { return noMeter{} }
	return m
}

// Create makes a session of one env of the first game.
func Create(t *testing.T, m *session.Manager) *session.Session {
	t.Helper()
	s, err := m.Create(t.Context(), "", 0, func() (session.Plan, error) {
		g, err := config.Game(games.Names()[0], nil)
		return session.Deal(g, batch.Defaults(), nil), err
	})
	require.NoError(t, err)
	return s
}
