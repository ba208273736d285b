package api

import (
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/prometheus/client_golang/prometheus"

	"longline/api/local"
	"longline/api/session"
	"longline/encoding/wire"
	"longline/env/batch"
)

// A link holds four frames and three of its client's descriptors, and may hold one of the server's threads.
const (
	mostLinks   = 32
	largestLink = 1 << 30
)

// roomForLinks is the most memory that all links may take. At a control group's limit the
// system does not refuse shared memory, but kills a process, so links stay far below it.
var roomForLinks = sync.OnceValue(func() int64 {
	const share = 16
	limit, err := memlimit.FromCgroup()
	if err != nil { // there is none
		return math.MaxInt64
	}
	return int64(limit / share)
})

// linkRoute is private to the Python package, which comes with its own server.
var linkRoute = route{method: http.MethodPost, path: "/v1/envs/:id/link", name: "link", query: []string{"scaled"}, handle: (*request).link}

// link serves the session through shared memory until the client lets go. If it
// cannot, it answers with no content, and the client goes on with HTTP.
func (r *request) link() error {
	defer r.server.links.Add(-1)
	layout := local.NewLayout(r.session.Game, r.session.Options, r.session.HasGuests, r.query.Has("scaled"))
	_, nearby := r.Request.Context().Value(http.LocalAddrContextKey).(*net.UnixAddr)
	r.Status(http.StatusNoContent)
	// A search gains nothing here, and only HTTP stops one when its client goes.
	if r.server.links.Add(1) > mostLinks || !nearby || r.session.Searches || layout.Size > largestLink {
		return nil
	}
	if err := r.serveLink(layout); !errors.Is(err, io.EOF) {
		r.server.log.Info("no more shared memory", "session", r.session.ID, "cause", err)
	}
	return nil
}

func (r *request) serveLink(layout *local.Layout) error {
	defer r.server.linkedBytes.Add(-int64(layout.Size))
	if r.server.linkedBytes.Add(int64(layout.Size)) > roomForLinks() {
		return errors.New("the memory limit of the control group leaves no room")
	}
	if err := r.call.Loan.Take(int64(layout.Size), "shared memory"); err != nil {
		return err
	}
	link, err := local.Open(layout, r.session.Threads > 1)
	if err != nil {
		return err
	}
	defer link.Close()
	conn, _, err := r.Writer.Hijack()
	if err != nil {
		return err
	}
	err = link.Offer(conn.(*net.UnixConn), "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")
	if err := errors.Join(err, conn.Close()); err != nil {
		return err
	}
	return link.Serve(r.server.linkHandler(r))
}

// linkHandler does for a link what [Server.handler] does for a route.
func (s *Server) linkHandler(opened *request) local.Handler {
	names := [...]string{batch.Step: "step", batch.Reset: "reset", batch.Answer: "answer"}
	var seconds [len(names)]prometheus.Observer
	for verb, name := range names {
		seconds[verb] = s.metrics.requestSeconds.WithLabelValues(name)
	}
	r, ctx := new(request), opened.Request.Context()
	var reply session.Reply
	return func(e *local.Exchange) (failure []byte) {
		start := time.Now()
		r.exchange = exchange{server: s, session: opened.session, call: session.Request{Loan: s.sessions.Memory.Loan()}, job: s.sessions.Processor.Begin(ctx)}
		body, err := wire.ParseBody(e.Body, wire.Msgpack, s.config.bodyLimits())
		defer func() {
			if cause := recover(); cause != nil {
				err = r.contain(cause, names[e.Verb])
			}
			if err != nil {
				failure, _ = wire.Marshal(wire.JSON, s.counted(err)) // two strings always encode
			}
			r.finish()
			s.metrics.sentBytes.Add(float64(e.Sent + len(failure)))
			seconds[e.Verb].Observe(time.Since(start).Seconds())
		}()
		if reply.Sink == nil { // a link has one exchange for all its requests
			reply = session.Reply{Sink: e, Encode: e.Encode}
		}
		if err == nil {
			err = r.apply(e.Verb, body, reply)
		}
		return nil
	}
}
