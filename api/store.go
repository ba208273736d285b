package api

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"longline/encoding"
	"longline/env"
	"longline/env/batch"
)

// store is the state folder. It holds:
//
//	ID.session  msgpack of a sessionFile, then its CRC-32C, little-endian
//	clean       only while no server runs, and the last one saved everything
//	lock        held by the running server
type store struct {
	dir  string
	lock *flock.Flock
	// mu orders a save's rename against a delete, so that neither revives a session.
	mu sync.Mutex
	// tainted is set if a file that may be behind was left unloaded, and so unmarked.
	tainted bool
}

const (
	sessionSuffix = ".session"
	partSuffix    = ".part"
	cleanMarker   = "clean"
	storeVersion  = 1
)

type sessionFile struct {
	Version  int     `json:"version"`
	Session  durable `json:"session"`
	Snapshot []byte  `json:"snapshot"`
}

func (st *store) path(name string) string { return filepath.Join(st.dir, name) }

func (s *Server) openStore() error {
	st := &store{dir: s.config.StateDir}
	if err := os.MkdirAll(st.dir, 0o700); err != nil {
		return fmt.Errorf("--state-dir: %w", err)
	}
	st.lock = flock.New(st.path("lock"))
	if locked, err := st.lock.TryLock(); err != nil {
		return fmt.Errorf("--state-dir: %w", err)
	} else if !locked {
		return fmt.Errorf("--state-dir: another server is using %s", st.dir)
	}
	s.store = st
	clean := os.Remove(st.path(cleanMarker)) == nil
	st.sync()
	files, err := os.ReadDir(st.dir)
	for _, file := range files {
		if id, ok := strings.CutSuffix(file.Name(), sessionSuffix); ok {
			s.restore(id, clean)
		} else if strings.HasSuffix(file.Name(), sessionSuffix+partSuffix) {
			_ = os.Remove(st.path(file.Name())) // a save that was cut short
		}
	}
	s.log.Info("state folder opened", "sessions", s.sessions.count(), "clean_stop", clean)
	return err
}

// restore loads one session. A file that is damaged is set aside; one that only
// breaks today's limits stays, for a start with higher ones.
func (s *Server) restore(id string, clean bool) {
	path := s.store.path(id + sessionSuffix)
	err := s.load(id, path, clean)
	if err == nil {
		return
	}
	if coded, ok := errors.AsType[*env.Error](err); !ok || coded.Code != env.LimitExceeded {
		aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().Unix())
		if os.Rename(path, aside) == nil {
			path = aside
		}
	} else if !clean {
		s.store.tainted = true
	}
	s.metrics.saveFailures.Inc()
	s.log.Error("session not loaded", "session", id, "file", path, "error", err)
	s.sessions.bury(id, env.Errorf(sessionFailed, "session %s could not be loaded when the server started, as its log explains", env.Quote(id)))
}

func (s *Server) load(id, path string, clean bool) error {
	data, err := os.ReadFile(path) //nolint:gosec // a file of the operator's state folder
	if err != nil {
		return err
	}
	end := len(data) - 4
	if end < 0 || encoding.Checksum(0, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return errors.New("its checksum is wrong: it is damaged or cut off")
	}
	var file sessionFile
	if err := encoding.Unpack(data[:end], &file); err != nil {
		return err
	}
	if file.Version != storeVersion {
		return fmt.Errorf("it has version %d, and this release reads version %d", file.Version, storeVersion)
	}
	p, err := s.planSnapshot(file.Snapshot, func(int64, string) error { return nil }) // nobody else is being served yet
	if err != nil {
		return err
	}
	file.Session.Behind = file.Session.Behind || !clean
	_, err = s.open(context.Background(), id, p, file.Session)
	return err
}

// saveAll saves the sessions that changed. With a patience above 0, it leaves one
// that is busy for longer to the next time.
func (s *Server) saveAll(ctx context.Context, patience time.Duration) error {
	if s.store == nil {
		return nil
	}
	var failures []error
	for _, in := range s.sessions.all() {
		wait, cancel := context.WithTimeout(ctx, cmp.Or(patience, math.MaxInt64))
		if err := s.save(wait, in); err != nil && in.gone.Load() == nil && ctx.Err() == nil {
			s.metrics.saveFailures.Inc()
			s.log.Error("session not saved", "session", in.id, "error", err)
			failures = append(failures, fmt.Errorf("session %s was not saved: %w", in.id, err))
		}
		cancel()
	}
	s.store.sync()
	return errors.Join(failures...)
}

func (s *Server) save(ctx context.Context, in *session) error {
	var b *batch.Batch
	file := sessionFile{Version: storeVersion}
	err := in.with(ctx, func() error {
		if file.Session = in.durable; in.saved == nil || *in.saved != in.batch.Frame.Seq {
			b = in.batch.Clone()
		}
		return nil
	})
	if b == nil {
		return err
	}
	if file.Snapshot, err = encoding.WriteSnapshot(b); err != nil {
		return err
	}
	data, err := encoding.Marshal(encoding.Msgpack, file)
	if err != nil {
		return err
	}
	path := s.store.path(in.id + sessionSuffix)
	defer os.Remove(path + partSuffix)
	if err := writeDurably(path+partSuffix, binary.LittleEndian.AppendUint32(data, encoding.Checksum(0, data))); err != nil {
		return err
	}
	s.store.mu.Lock()
	defer s.store.mu.Unlock()
	if in.gone.Load() != nil {
		return nil
	}
	if err = os.Rename(path+partSuffix, path); err == nil {
		in.saved = new(b.Frame.Seq)
	}
	return err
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
func (st *store) sync() {
	if dir, err := os.Open(st.dir); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

// forget removes an ended session's file.
func (s *Server) forget(id string) {
	if s.store == nil {
		return
	}
	s.store.mu.Lock()
	defer s.store.mu.Unlock()
	if err := os.Remove(s.store.path(id + sessionSuffix)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.log.Error("session file not removed", "session", id, "error", err)
	}
}

func (s *Server) closeStore() error {
	if s.store == nil {
		return nil
	}
	err := s.saveAll(context.Background(), 0)
	if err == nil && !s.store.tainted {
		err = writeDurably(s.store.path(cleanMarker), nil)
		s.store.sync()
	}
	s.log.Info("state folder closed", "sessions", s.sessions.count(), "all_saved", err == nil)
	return errors.Join(err, s.store.lock.Unlock())
}
