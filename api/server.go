// Package api serves batches over HTTP. docs/http.md describes the routes, and
// docs/server.md the limits, the guards and what survives a restart.
package api

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"longline/encoding"
)

const (
	// Version is the release.
	Version = "0.1.0"
	// protocol rises only if a client of an earlier release could no longer work.
	protocol = "1"
)

// Server is an http.Handler and the sessions behind it.
type Server struct {
	http.Handler
	config   Config
	log      *slog.Logger
	metrics  *metrics
	memory   *memory
	sessions *sessions
	store    *store // nil without a state folder
}

// New returns a server that holds the sessions of its state folder, if it has one.
func New(c Config, log *slog.Logger) (*Server, error) {
	s := &Server{config: c, log: log, memory: &memory{limit: int64(c.MaxMemory)}}
	s.sessions = newSessions(s)
	s.metrics = newMetrics(s)
	s.Handler = s.router()
	if c.StateDir == "" {
		return s, nil
	}
	return s, s.openStore()
}

func (s *Server) limits() encoding.Limits {
	return encoding.Limits{Depth: s.config.MaxDepth, Values: s.config.MaxValues}
}

// Serve answers until ctx ends, finishes the requests in flight, and saves.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	const headerTimeout, idleTimeout, drainTimeout = 10 * time.Second, time.Hour, 20 * time.Second
	server := &http.Server{
		Handler:           s,
		ReadHeaderTimeout: min(headerTimeout, s.config.ClientTimeout),
		ReadTimeout:       s.config.ClientTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    64 << 10,
		ConnContext:       widen,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()

	expire, save := time.Tick(min(s.config.SessionTTL/4, time.Minute)), time.Tick(s.config.SaveInterval)
	for {
		select {
		case <-expire:
			s.sessions.expire()
		case <-save:
			_ = s.saveAll(ctx, s.config.SaveInterval) // it logs, and the next save tries again
		case err := <-failed:
			return errors.Join(err, s.closeStore())
		case <-ctx.Done():
			drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
			if server.Shutdown(drain) != nil {
				s.log.Warn("cutting off requests that did not finish", "waited", drainTimeout)
				_ = server.Close()
			}
			cancel()
			return s.closeStore()
		}
	}
}

// widen lets a whole frame fit in a Unix socket, whose buffer does not grow by
// itself as TCP's does. Each refill would else cost both sides a wake-up.
func widen(ctx context.Context, conn net.Conn) context.Context {
	if unix, ok := conn.(*net.UnixConn); ok {
		_ = unix.SetWriteBuffer(4 << 20) // the system may allow less
	}
	return ctx
}
