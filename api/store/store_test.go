package store

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/api/session/sessiontest"
)

func TestASaveDoesNotBringBackASessionDeletedMeanwhile(t *testing.T) {
	st := &Store{Dir: t.TempDir(), Sessions: sessiontest.NewManager(2), Log: slog.New(slog.DiscardHandler)}
	require.NoError(t, st.Open())
	deleted, kept := sessiontest.Create(t, st.Sessions), sessiontest.Create(t, st.Sessions)
	for _, s := range st.Sessions.All() {
		seq, err := st.writePart(t.Context(), s)
		require.NoError(t, err)
		if s == deleted {
			st.Sessions.End(s, nil)
		}
		require.NoError(t, st.commit(s, seq, nil))
	}
	assert.NoFileExists(t, st.path(deleted.ID+sessionSuffix))
	assert.FileExists(t, st.path(kept.ID+sessionSuffix))
}
