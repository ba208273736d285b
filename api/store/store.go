// Package store keeps sessions in a state folder, so that they outlive the server. It holds:
//
//	ID.session  msgpack of a sessionFile, then its CRC-32C, little-endian
//	clean       only while no server runs, and the last one saved everything
//	lock        held by the running server
package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"longline/api/session"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/prose"
)

const (
	sessionSuffix = ".session"
	partSuffix    = ".part"
	cleanMarker   = "clean"
	version       = 1
)

type sessionFile struct {
	Version  int             `json:"version"`
	Session  session.Durable `json:"session"`
	Snapshot []byte          `json:"snapshot"`
}

// Store is an open state folder.
type Store struct {
	Dir      string
	Sessions *session.Manager
	Limits   wire.Limits
	Log      *slog.Logger
	// Failed is called for each session that could not be saved or loaded.
	Failed func()

	lock *flock.Flock
	// mu guards saved. It also orders a save's rename against a delete, so that neither revives a session.
	mu sync.Mutex
	// saved has each session's seq in the folder.
	saved map[string]uint64
	// unsure is set if a file that may be behind was left unloaded, and so unmarked.
	unsure bool
}

func (st *Store) path(name string) string { return filepath.Join(st.Dir, name) }

// Open takes the folder, and gives its sessions to the manager.
func (st *Store) Open() error {
	if err := os.MkdirAll(st.Dir, 0o700); err != nil {
		return err
	}
	st.lock, st.saved = flock.New(st.path("lock")), map[string]uint64{}
	if locked, err := st.lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("another server is using %s", st.Dir)
	}
	st.Sessions.OnEnd = st.forget
	clean := os.Remove(st.path(cleanMarker)) == nil
	st.sync()
	files, err := os.ReadDir(st.Dir)
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), sessionSuffix); ok {
			st.restore(id, clean)
		} else if strings.HasSuffix(file.Name(), sessionSuffix+partSuffix) {
			_ = os.Remove(st.path(file.Name())) // a save that was cut short
		}
	}
	st.Log.Info("state folder opened", "sessions", st.Sessions.Count(), "clean_stop", clean)
	return err
}

// Close saves every session, and lets go of the folder. A nil store has none.
func (st *Store) Close() error {
	if st == nil {
		return nil
	}
	err := st.SaveAll(context.Background(), 0)
	if err == nil && !st.unsure {
		err = writeDurably(st.path(cleanMarker), nil)
		st.sync()
	}
	st.Log.Info("state folder closed", "sessions", st.Sessions.Count(), "all_saved", err == nil)
	return errors.Join(err, st.lock.Unlock())
}

// restore loads one session. A file that is damaged is set aside; one that only
// breaks today's limits stays, for a start with higher ones.
func (st *Store) restore(id string, clean bool) {
	path := st.path(id + sessionSuffix)
	err := st.load(id, path, clean)
	if err == nil {
		return
	}
	if coded, ok := errors.AsType[*env.Error](err); !ok || coded.Code != env.LimitExceeded {
		aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().Unix())
		if os.Rename(path, aside) == nil {
			path = aside
		}
	} else if !clean {
		st.unsure = true
	}
	st.Failed()
	st.Log.Error("session not loaded", "session", id, "file", path, "error", err)
	st.Sessions.Explain(id, env.Errorf(session.Failed, "session %s could not be loaded when the server started, as its log explains", prose.Quote(id)))
}

func (st *Store) load(id, path string, clean bool) error {
	data, err := os.ReadFile(path) //nolint:gosec // a file of the operator's state folder
	if err != nil {
		return err
	}
	end := len(data) - 4
	if end < 0 || wire.Checksum(0, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return errors.New("its checksum is wrong: it is damaged or cut off")
	}
	var file sessionFile
	if err := wire.Unpack(data[:end], &file); err != nil {
		return err
	}
	if file.Version != version {
		return fmt.Errorf("it has version %d, and this release reads version %d", file.Version, version)
	}
	plan, err := session.Restore(file.Snapshot, st.Limits, nil) // nobody else is being served yet
	if err != nil {
		return err
	}
	file.Session.Behind = file.Session.Behind || !clean
	_, err = st.Sessions.Open(context.Background(), id, plan, file.Session)
	return err
}
