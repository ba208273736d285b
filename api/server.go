// Package api serves sessions over HTTP. docs/http.md describes the routes, and
// docs/server.md the limits, the guards and what survives a restart.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"longline/api/session"
	"longline/api/store"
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
	config      Config
	log         *slog.Logger
	metrics     *metrics
	sessions    *session.Manager
	store       *store.Store // nil without a state folder
	links       atomic.Int32
	linkedBytes atomic.Int64
	// watchPage opens a second server of the same sessions, which is watchOnly.
	watchPage func() (watchPage, error)
	watchOnly bool
}

// New returns a server that holds the sessions of its state folder, if it has one.
func New(c Config, log *slog.Logger) (*Server, error) {
	s := &Server{config: c, log: log, sessions: session.NewManager(c.sessionLimits())}
	s.metrics = newMetrics(s.sessions)
	s.Handler, s.watchPage = s.router(c.routes()), sync.OnceValues(s.openWatchPage)
	if c.StateDir == "" {
		return s, nil
	}
	if c.Links {
		return nil, errors.New("--links cannot be used with --state-dir, since a link's steps go on while a server stops")
	}
	s.store = &store.Store{Dir: c.StateDir, Sessions: s.sessions, Limits: c.bodyLimits(), Log: log, Failed: s.metrics.saveFailures.Inc}
	if err := s.store.Open(); err != nil {
		return nil, fmt.Errorf("--state-dir: %w", err)
	}
	return s, nil
}

func (s *Server) httpServer() *http.Server {
	const headerTimeout, idleTimeout = 10 * time.Second, time.Hour
	return &http.Server{
		Handler:           s,
		ReadHeaderTimeout: min(headerTimeout, s.config.ClientTimeout),
		ReadTimeout:       s.config.ClientTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
}

// Serve answers until ctx ends, finishes the requests in flight, and saves.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	server, failed := s.httpServer(), make(chan error, 1)
	listener := &reserveListener{Listener: l}
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context { return listener.mark(widen(ctx, conn)) }
	go func() { failed <- server.Serve(listener) }()

	expire, save := time.Tick(min(cmp.Or(s.config.SessionTTL/4, time.Minute), time.Minute)), time.Tick(s.config.SaveInterval)
	for {
		select {
		case now := <-expire:
			for _, id := range s.sessions.Expire(now) {
				s.log.Info("session expired", "session", id)
			}
		case <-save:
			s.store.SaveChanged()
		case err := <-failed:
			return errors.Join(err, s.store.Close())
		case <-ctx.Done():
			return s.stop(context.WithoutCancel(ctx), server)
		}
	}
}

// stop saves while it waits for the requests in flight, since whoever stops a server may not wait as long.
func (s *Server) stop(ctx context.Context, server *http.Server) error {
	const patience, savePause = 20 * time.Second, 200 * time.Millisecond
	drain, done := context.WithTimeout(ctx, patience)
	drained := make(chan error)
	go func() { drained <- server.Shutdown(drain) }()
	defer done()
	for {
		s.store.SaveChanged()
		select {
		case <-time.After(savePause):
		case err := <-drained:
			if err != nil {
				s.log.Warn("cutting off requests that did not finish", "waited", patience)
				_ = server.Close()
			}
			return s.store.Close()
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
