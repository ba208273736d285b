package store

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"longline/api/session"
	"longline/encoding/snapshot"
	"longline/encoding/wire"
	"longline/env/batch"
)

// SaveChanged saves the sessions that have changed. Each busy one is saved when it
// is done, without the others or the caller waiting for it.
func (st *Store) SaveChanged() {
	if st == nil {
		return
	}
	notWaiting, cancel := context.WithCancel(context.Background())
	cancel()
	for _, s := range st.Sessions.All() {
		if !st.claim(s) {
			continue
		}
		// A save logs its failure, and the next tries again.
		if errors.Is(st.write(notWaiting, s), context.Canceled) {
			st.waiters.Go(func() { _ = st.write(context.Background(), s) })
		}
	}
	st.saveIdleTimes()
}

func (st *Store) saveIdleTimes() {
	idle := idleTimes{version, map[string]time.Duration{}}
	for _, s := range st.Sessions.All() {
		idle.ByID[s.ID] = s.Idle()
	}
	if err := st.replace(idleFile, func(w io.Writer) error { return wire.NewPacker(w).Encode(idle) }); err != nil {
		st.Log.Error("idle times not saved", "error", err)
	}
	st.sync()
}

// claim reports whether the session needs a save that none is under way for, and notes it as under way.
func (st *Store) claim(s *session.Session) bool {
	st.mu.Lock()
	defer st.mu.Unlock()
	if seq, saved := st.saved[s.ID]; st.saving[s.ID] || saved && !s.Busy() && seq == s.Seq() {
		return false
	}
	st.saving[s.ID] = true
	return true
}

// write saves a session that has been claimed. If ctx ends the wait for its lock, it stays claimed.
func (st *Store) write(ctx context.Context, s *session.Session) error {
	seq, err := st.writePart(ctx, s)
	if errors.Is(err, context.Canceled) {
		return err
	}
	err = st.commit(s, seq, err)
	if err == nil || s.Ended() {
		return nil
	}
	st.Failed()
	st.Log.Error("session not saved", "session", s.ID, "error", err)
	return fmt.Errorf("session %s was not saved: %w", s.ID, err)
}

// writePart writes the session beside its file, and returns the seq that it was at.
// The session is locked while its bytes stream out, but not while the disk catches up.
func (st *Store) writePart(ctx context.Context, s *session.Session) (seq uint64, err error) {
	var file *os.File
	err = s.Save(ctx, func(b *batch.Batch, d session.Durable) (err error) {
		if file, err = createPrivate(st.path(s.ID + sessionSuffix + partSuffix)); err != nil {
			return err
		}
		seq = b.Frame.Seq
		return wire.WriteSummed(file, func(out *bufio.Writer) error {
			return cmp.Or(wire.NewPacker(out).Encode(head{Version: version, Session: d}), snapshot.Write(out, b))
		})
	})
	if file == nil {
		return 0, err
	}
	return seq, cmp.Or(err, file.Sync(), file.Close())
}

// commit makes the part the session's file, unless it failed or the session has ended meanwhile.
func (st *Store) commit(s *session.Session, seq uint64, failed error) error {
	path := st.path(s.ID + sessionSuffix)
	st.mu.Lock()
	defer st.mu.Unlock()
	defer os.Remove(path + partSuffix)
	delete(st.saving, s.ID)
	if failed != nil || s.Ended() {
		return failed
	}
	if err := os.Rename(path+partSuffix, path); err != nil {
		return err
	}
	st.saved[s.ID] = seq
	return nil
}

// forget removes an ended session's file.
func (st *Store) forget(id string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	delete(st.saved, id)
	if err := os.Remove(st.path(id + sessionSuffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		st.Log.Error("session file not removed", "session", id, "error", err)
	}
}

func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) //nolint:gosec // a file of the operator's state folder
}

// replace writes one of the folder's small files in one step.
func (st *Store) replace(name string, write func(io.Writer) error) error {
	file, err := createPrivate(st.path(name + partSuffix))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := cmp.Or(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), st.path(name))
}

// sync makes the folder's renames and removals durable, where the system can.
func (st *Store) sync() {
	if dir, err := os.Open(st.Dir); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
