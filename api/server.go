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

// Config is how a server runs. Its tags make it the flags of "longline serve".
type Config struct {
	Token   string `help:"Secret that clients must send as 'Authorization: Bearer'."`
	Threads int    `help:"Most threads that one step uses; 0 is one per core." default:"0"`
	Pprof   bool   `help:"Serve Go's profiles under /debug/pprof/."`

	StateDir     string        `help:"Folder in which sessions outlive the server." placeholder:"DIR"`
	SaveInterval time.Duration `help:"Time between saves to the state folder; 0 saves on shutdown only." default:"1m"`

	SessionTTL    time.Duration `help:"Idle time after which a session expires; 0 is never." default:"24h"`
	ClientTimeout time.Duration `help:"Time that a client has to send a request, and to read a reply." default:"1m"`
	MaxSessions   int           `help:"Most sessions at once." default:"4096"`
	MaxEnvs       int           `help:"Most envs in one session." default:"262144"`
	MaxMemory     Size          `help:"Most memory for sessions, requests and replies." default:"1GiB"`
	MaxBody       Size          `help:"Largest request body." default:"128MiB"`
	MaxDepth      int           `help:"Deepest nesting in a request body." default:"32"`
	MaxValues     int           `help:"Most values in the body of a create." default:"500000"`
	MaxSims       int           `help:"Most simulations a move that a bot may ask for." default:"100000"`
	MaxNodes      int           `help:"Most nodes that a solver may search." default:"5000000"`

	// LocalOnly refuses requests whose Host is not this machine. A web page can
	// point its own name at 127.0.0.1, and would then pass for the same origin.
	LocalOnly bool `kong:"-"`
}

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
			_ = s.saveAll(false) // it logs, and the next save tries again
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
