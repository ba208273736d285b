package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"longline/api"
)

type serveCommand struct {
	Addr           string `default:"127.0.0.1:8642" help:"HOST:PORT, where port 0 is any free one, or unix:PATH; unix: alone is a socket in a new private folder."`
	AllowAnonymous bool   `help:"Listen beyond loopback without a token."`
	TLSCert        string `help:"Certificate for HTTPS, as PEM." placeholder:"FILE" and:"tls"`
	TLSKey         string `help:"Its private key, as PEM." placeholder:"FILE" and:"tls"`
	ExitWithParent bool   `help:"Stop when standard input closes or the parent process ends."`
	LogLevel       string `default:"info" enum:"debug,info,warn,error" help:"Least severe log lines to write: ${enum}."`

	api.Config `embed:""`
}

// nameVariables gives each flag of serve its LONGLINE_* variable.
func nameVariables(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		for _, flag := range command.Flags {
			if command.Name == "serve" {
				flag.Envs = []string{"LONGLINE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))}
				flag.Tag.Envs = flag.Envs
			}
		}
	}
	return nil
}

func (s *serveCommand) Validate() error {
	for flag, n := range map[string]int{
		"max-sessions": s.MaxSessions, "max-envs": s.MaxEnvs, "max-depth": s.MaxDepth, "max-values": s.MaxValues,
		"max-sims": s.MaxSims, "max-nodes": s.MaxNodes, "client-timeout": int(s.ClientTimeout),
	} {
		if n <= 0 {
			return fmt.Errorf("--%s must be above 0", flag)
		}
	}
	if s.Threads < 0 || s.SessionTTL < 0 || s.SaveInterval < 0 {
		return errors.New("--threads, --session-ttl and --save-interval cannot be negative")
	}
	s.Token = strings.TrimSpace(s.Token)
	return nil
}

func (s *serveCommand) Run(c *console) error {
	var level slog.Level
	if err := level.UnmarshalText([]byte(s.LogLevel)); err != nil {
		return err
	}
	log := slog.New(slog.NewJSONHandler(c.err, &slog.HandlerOptions{Level: level}))
	listener, url, err := s.listen(c.ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	if os.Getenv("GOMEMLIMIT") == "" {
		// Garbage may not double what --max-memory allows.
		debug.SetMemoryLimit(int64(s.MaxMemory) + 256<<20)
	}
	if os.Getenv("GOGC") == "" {
		// Batches are large and steps make little garbage, so collecting early costs little.
		debug.SetGCPercent(20)
		// In a small heap that would be twice for each fork. These pages count as heap, but are never touched.
		defer runtime.KeepAlive(make([]byte, 96<<20))
	}
	server, err := api.New(s.Config, log)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(c.ctx)
	defer stop()
	if s.ExitWithParent {
		watchParent(ctx, c.in, stop)
	}
	log.Info("listening", "url", url, "version", api.Version, "token_required", s.Token != "")
	fmt.Fprintln(c.out, "listening on", url)
	return server.Serve(ctx, listener)
}

// watchParent calls stop when the parent is gone. End-of-file alone would miss a
// parent whose forked child holds the pipe, so the parent's id is polled too.
func watchParent(ctx context.Context, stdin io.Reader, stop func()) {
	parent := os.Getppid()
	go func() {
		_, _ = io.Copy(io.Discard, stdin)
		stop()
	}()
	go func() {
		for tick := time.Tick(500 * time.Millisecond); os.Getppid() == parent && ctx.Err() == nil; {
			<-tick
		}
		stop()
	}()
}
