// Package store keeps sessions in a state folder, so that they outlive the server. It holds:
//
//	ID.session  a head as msgpack, the session's snapshot, and a CRC-32C of both
//	idle        msgpack of how long each session had been idle at the last save
//	clean       only while no server runs, and the last one saved everything
//	lock        held by the running server
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"longline/api/session"
	"longline/encoding/wire"
)

const (
	sessionSuffix = ".session"
	partSuffix    = ".part"
	cleanMarker   = "clean"
	idleFile      = "idle"
	lockFile      = "lock"
	version       = 2
)

// head starts a session's file.
type head struct {
	Version int             `json:"version"`
	Session session.Durable `json:"session"`
	// Snapshot is where version 1 has it. Later versions have it after the head, so that it can stream.
	Snapshot []byte `json:"snapshot,omitempty"`
}

// idleTimes is the file of that name.
type idleTimes struct {
	Version int                      `json:"version"`
	ByID    map[string]time.Duration `json:"nanoseconds"`
}

// Store is a state folder.
type Store struct {
	Dir      string
	Sessions *session.Manager
	Limits   wire.Limits
	Log      *slog.Logger
	// Failed is called for each session that could not be saved or loaded.
	Failed func()

	lock *flock.Flock
	// waiters are the saves that wait for a busy session.
	waiters sync.WaitGroup
	// unsure is set if a file that may be behind was left unloaded, and so unmarked.
	unsure bool

	// mu guards the rest. It also orders a save's rename against a delete, so that neither revives a session.
	mu sync.Mutex
	// saved has each session's seq in the folder, and saving those with a save under way.
	saved  map[string]uint64
	saving map[string]bool
}

func (st *Store) path(name string) string { return filepath.Join(st.Dir, name) }

// Open takes the folder, and gives its sessions to the manager.
func (st *Store) Open() error {
	if err := st.take(); err != nil {
		return err
	}
	st.saved, st.saving, st.Sessions.OnEnd = map[string]uint64{}, map[string]bool{}, st.forget
	var idle idleTimes
	if data, err := os.ReadFile(st.path(idleFile)); err == nil {
		_ = wire.Unpack(data, &idle) // without it, sessions only live longer
	}
	// A server that could not save would leave the next one to take the old state for current.
	err := st.replace(idleFile, func(io.Writer) error { return nil })
	marker := os.Remove(st.path(cleanMarker))
	if clean := marker == nil; err == nil && (clean || errors.Is(marker, fs.ErrNotExist)) {
		st.sync()
		return st.restoreAll(clean, idle.ByID)
	}
	return errors.Join(fmt.Errorf("the folder cannot be written to: %w", cmp.Or(err, marker)), st.release())
}

func (st *Store) take() error {
	if err := os.MkdirAll(st.Dir, 0o700); err != nil {
		return err
	}
	st.lock = flock.New(st.path(lockFile))
	locked, err := st.lock.TryLock()
	if err != nil {
		return fmt.Errorf("the folder cannot be written to: %w", err)
	}
	if locked {
		// A stopping server removes the file, and may have done so after it was opened here.
		held, _ := st.lock.Stat()
		if named, err := os.Stat(st.path(lockFile)); err == nil && os.SameFile(held, named) {
			return nil
		}
		_ = st.lock.Unlock()
	}
	return fmt.Errorf("another server is using %s", st.Dir)
}

func (st *Store) release() error {
	_ = os.Remove(st.path(lockFile)) // Windows keeps a file that is open
	return st.lock.Unlock()
}

// Close saves every session, and lets go of the folder. A nil store has none.
func (st *Store) Close() error {
	if st == nil {
		return nil
	}
	st.waiters.Wait()
	var failures []error
	for _, s := range st.Sessions.All() {
		if st.claim(s) {
			failures = append(failures, st.write(context.Background(), s))
		}
	}
	st.saveIdleTimes()
	err := errors.Join(failures...)
	if err == nil && !st.unsure {
		err = st.replace(cleanMarker, func(io.Writer) error { return nil })
		st.sync()
	}
	st.Log.Info("state folder closed", "sessions", st.Sessions.Count(), "all_saved", err == nil)
	return errors.Join(err, st.release())
}
