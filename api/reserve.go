package api

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"

	"longline/env"
)

// reserveListener keeps one file descriptor in reserve. When the others have run out, it accepts a
// connection with that one, so that the client can be told. It would else wait until it gave up.
type reserveListener struct {
	net.Listener
	reserve *os.File
}

// Accept is called by one goroutine at a time.
func (l *reserveListener) Accept() (net.Conn, error) {
	if l.reserve == nil {
		l.reserve, _ = os.Open(os.DevNull)
	}
	if l.reserve == nil { // the client that has it is still being told, and the server will try again soon
		return nil, syscall.EMFILE
	}
	conn, err := l.Listener.Accept()
	if !errors.Is(err, syscall.EMFILE) && !errors.Is(err, syscall.ENFILE) {
		return conn, err
	}
	_ = l.reserve.Close()
	conn, err = l.Listener.Accept()
	l.reserve, _ = os.Open(os.DevNull) // others may have been freed while it waited
	return conn, err
}

type unservedKey struct{}

// mark notes in the context of the connection just accepted whether it has the reserve's descriptor.
func (l *reserveListener) mark(ctx context.Context) context.Context {
	if l.reserve == nil {
		return context.WithValue(ctx, unservedKey{}, true)
	}
	return ctx
}

// checkDescriptors refuses the request of such a connection, and has it closed.
func (r *request) checkDescriptors() error {
	if r.Request.Context().Value(unservedKey{}) == nil {
		return nil
	}
	r.Header("Connection", "close")
	return env.Errorf(env.LimitExceeded, "the server has no file descriptors left for another connection: close some envs, or raise its limit (ulimit -n)")
}
