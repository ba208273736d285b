package session_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/api/session"
	"longline/api/session/sessiontest"
	"longline/env/batch"
)

func TestOnlyAnAbandonedSessionExpiresAndFreesItsRoom(t *testing.T) {
	m := sessiontest.NewManager(3)
	abandoned, active, busy := sessiontest.Create(t, m), sessiontest.Create(t, m), sessiontest.Create(t, m)
	for _, s := range m.All() {
		s.SetIdle(2 * time.Hour)
	}
	require.NoError(t, active.Look(t.Context(), new(session.Request), func(*batch.Batch) error { return nil }))
	require.NoError(t, busy.Look(t.Context(), new(session.Request), func(*batch.Batch) error {
		assert.Equal(t, []string{abandoned.ID}, m.Expire(time.Now()))
		return nil
	}))
	_, err := m.Get(abandoned.ID)
	require.ErrorContains(t, err, "expired after 1h")
	sessiontest.Create(t, m)
}
