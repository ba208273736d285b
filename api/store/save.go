package store

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"time"

	"longline/api/session"
	"longline/encoding/snapshot"
	"longline/encoding/wire"
)

// SaveAll saves the sessions that changed. With a patience above 0, it leaves one
// that is busy for longer to the next time.
func (st *Store) SaveAll(ctx context.Context, patience time.Duration) error {
	var failures []error
	for _, s := range st.Sessions.All() {
		wait, cancel := context.WithTimeout(ctx, cmp.Or(patience, math.MaxInt64))
		if err := st.save(wait, s); err != nil && !s.Ended() && ctx.Err() == nil {
			st.Failed()
			st.Log.Error("session not saved", "session", s.ID, "error", err)
			failures = append(failures, fmt.Errorf("session %s was not saved: %w", s.ID, err))
		}
		cancel()
	}
	st.sync()
	return errors.Join(failures...)
}

func (st *Store) save(ctx context.Context, s *session.Session) error {
	st.mu.Lock()
	seq, saved := st.saved[s.ID]
	st.mu.Unlock()
	if saved && seq == s.Seq() && !s.Busy() {
		return nil
	}
	defer os.Remove(st.path(s.ID + sessionSuffix + partSuffix))
	seq, err := st.writePart(ctx, s)
	if err != nil {
		return err
	}
	return st.commit(s, seq)
}

// writePart writes the session beside its file, and returns the seq that it was at.
func (st *Store) writePart(ctx context.Context, s *session.Session) (seq uint64, err error) {
	b, durable, err := s.Copy(ctx)
	if err != nil {
		return 0, err
	}
	file := sessionFile{Version: version, Session: durable}
	if file.Snapshot, err = snapshot.Write(b); err != nil {
		return 0, err
	}
	data, err := wire.Marshal(wire.Msgpack, file)
	if err != nil {
		return 0, err
	}
	return b.Frame.Seq, writeDurably(st.path(s.ID+sessionSuffix+partSuffix), binary.LittleEndian.AppendUint32(data, wire.Checksum(0, data)))
}

// commit makes the part the session's file, unless the session has ended meanwhile.
func (st *Store) commit(s *session.Session, seq uint64) error {
	st.mu.Lock()
	defer st.mu.Unlock()
	if s.Ended() {
		return nil
	}
	path := st.path(s.ID + sessionSuffix)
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

func writeDurably(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) //nolint:gosec // a file of the operator's state folder
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}

// sync makes the folder's renames and removals durable, where the system can.
func (st *Store) sync() {
	if dir, err := os.Open(st.Dir); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
