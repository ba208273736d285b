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
	events := r.session.Options.Has(batch.Events) // whose rows have no bound
	layout := local.NewLayout(r.session.Game, r.session.Options.NumEnvs, r.session.Columns, r.query.Has("scaled"))
	_, nearby := r.Request.Context().Value(http.LocalAddrContextKey).(*net.UnixAddr)
	r.Status(http.StatusNoContent)
	// A search gains nothing here, and only HTTP stops one when its client goes.
	if r.server.links.Add(1) > mostLinks || !nearby || r.session.Searches || events || layout.Size > largestLink {
		return nil
	}
	if err := r.serveLink(layout); !errors.Is(err, io.EOF) {
		r.server.log.Info("no more shared memory", "session", r.session.ID, "cause", err)
	}
	return nil
}

func (r *request) serveLink(layout local.Layout) error {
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
	r.job.End() // each signal is a job of its own
	return link.Serve(r.server.sessions.Processor, r.server.linkHandler(r, layout.FrameSize()))
}

// linkHandler does for a link what [Server.handler] does for a route.
func (s *Server) linkHandler(opened *request, frameSize int) local.Handler {
	verbs := [...]struct {
		name    string
		observe func(float64)
	}{local.Step: {name: "step"}, local.Reset: {name: "reset"}, local.PlainStep: {name: "step"}}
	for i := range verbs {
		verbs[i].observe = s.metrics.requestSeconds.WithLabelValues(verbs[i].name).Observe
	}
	r, rows, ctx := new(request), 0, opened.Request.Context()
	noteRows := func(f *batch.Frame) { rows = f.Finished }
	return func(asked *local.Request) (finished int, failure []byte) {
		start, verb := time.Now(), &verbs[asked.Verb]
		r.exchange = exchange{server: s, session: opened.session, call: session.Request{Loan: s.sessions.Memory.Loan()}, job: s.sessions.Processor.Begin(ctx)}
		r.job.Relay = asked.Relay
		var err error
		defer func() {
			if cause := recover(); cause != nil {
				err = r.contain(cause, verb.name)
			}
			sent := frameSize
			if err != nil {
				failure, _ = wire.Marshal(wire.JSON, s.counted(err)) // two strings always encode
				sent = len(failure)
			}
			r.finish()
			s.metrics.sentBytes.Add(float64(sent))
			verb.observe(time.Since(start).Seconds())
		}()
		err = r.applyLinked(asked, session.Reply{Mirror: asked.Mirror, Encode: noteRows})
		return rows, nil
	}
}

func (r *request) applyLinked(asked *local.Request, reply session.Reply) error {
	if asked.Verb == local.PlainStep {
		r.call.Seq, r.call.HasSeq = asked.Seq, true
		return r.session.Step(&r.job, &r.call, asked.Actions, nil, reply)
	}
	body, err := wire.ParseBody(asked.Body, wire.Msgpack, r.server.config.bodyLimits())
	switch {
	case err != nil:
		return err
	case asked.Verb == local.Reset:
		return r.applyReset(body, reply)
	default:
		return r.applyStep(body, reply)
	}
}
