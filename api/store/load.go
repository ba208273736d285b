package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"longline/api/session"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/prose"
)

func (st *Store) restoreAll(clean bool, idle map[string]time.Duration) error {
	files, err := os.ReadDir(st.Dir)
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), sessionSuffix); ok {
			st.restore(id, clean)
		} else if strings.HasSuffix(file.Name(), sessionSuffix+partSuffix) {
			_ = os.Remove(st.path(file.Name())) // a save that was cut short
		}
	}
	for _, s := range st.Sessions.All() { // only now, so that the time spent loading does not count
		s.SetIdle(idle[s.ID])
	}
	st.Log.Info("state folder opened", "sessions", st.Sessions.Count(), "clean_stop", clean)
	return err
}

// restore loads one session. Only a file whose checksum is wrong is set aside. Any
// other stays, for a start with the rights, limits or release that it needs.
func (st *Store) restore(id string, clean bool) {
	path := st.path(id + sessionSuffix)
	data, err := os.ReadFile(path) //nolint:gosec // a file of the operator's state folder
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("its file cannot be read: %w", pathErr.Err)
	} else if data, err = wire.Summed(data); err == nil {
		err = st.load(id, data, clean)
	} else if aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().Unix()); os.Rename(path, aside) == nil {
		path = aside
	}
	if err == nil {
		return
	}
	st.unsure = st.unsure || !clean && strings.HasSuffix(path, sessionSuffix)
	st.Failed()
	st.Log.Error("session not loaded", "session", id, "file", path, "error", err)
	st.Sessions.Explain(id, env.Errorf(session.Failed, "session %s could not be loaded when the server started: %v", prose.Quote(id), err))
}

func (st *Store) load(id string, data []byte, clean bool) error {
	var h head
	rest := bytes.NewReader(data)
	decoder := msgpack.NewDecoder(rest) // which the checksum has vouched for
	decoder.SetCustomStructTag("json")
	err := decoder.Decode(&h)
	if h.Version > version {
		return fmt.Errorf("it is from a newer release: it has version %d, and this release reads versions 1 to %d", h.Version, version)
	}
	if err != nil {
		return err
	}
	if h.Version > 1 {
		h.Snapshot = data[len(data)-rest.Len():]
	}
	plan, err := st.Sessions.Restore(h.Snapshot, nil, st.Limits, nil) // nobody else is being served yet
	if err != nil {
		return err
	}
	current := clean || h.Session.Behind // the file says all that there is to say
	h.Session.Behind = h.Session.Behind || !clean
	s, err := st.Sessions.Open(context.Background(), id, plan, h.Session)
	if err == nil && current {
		st.saved[id] = s.Seq()
	}
	return err
}
