package api

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"

	"longline/api/session"
	"longline/encoding/frame"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/batch"
	"longline/env/pace"
	"longline/env/prose"
)

// request is one call, and buffers that outlive it so that the next need no new ones.
type request struct {
	exchange

	body    []byte
	actions []int64
	only    []bool
	view    batch.Frame
	reply   frame.Reply
}

type exchange struct {
	*gin.Context
	server *Server
	format wire.Format // of the reply
	query  url.Values
	// session is the one that the route names, if any.
	session *session.Session
	call    session.Request
	// job is the context of what the request makes the games do.
	job pace.Job
}

var requests = sync.Pool{New: func() any { return new(request) }}

var protocolHeader, noStore = []string{protocol}, []string{"no-store"}

func (s *Server) newRequest(c *gin.Context) *request {
	r := requests.Get().(*request)
	r.exchange = exchange{Context: c, server: s, format: formatOf(c.GetHeader("Accept")), call: session.Request{Loan: s.sessions.Memory.Loan()}}
	c.Writer.Header()["Longline-Protocol"] = protocolHeader
	c.Writer.Header()["Cache-Control"] = noStore
	r.job = s.sessions.Processor.Begin(c.Request.Context())
	return r
}

func (r *request) finish() {
	r.call.Finish()
	r.job.End()
	r.exchange = exchange{}
}

func (r *request) release() {
	const mostPooled = 32 << 20
	r.finish()
	if cap(r.body)+r.reply.Cap()+cap(r.view.Obs)+cap(r.view.FinalObs) <= mostPooled {
		requests.Put(r)
	}
}

// formatOf reads a Content-Type or Accept. All that is not msgpack is JSON, since
// bare curl calls its body a form. Of equal choices a named one goes before a wildcard, and then the first.
func formatOf(header string) wire.Format {
	best, most := wire.JSON, 0.0
	for choice := range strings.SplitSeq(strings.ToLower(header), ",") {
		media, params, _ := strings.Cut(choice, ";")
		format, weight := wire.JSON, quality(params)
		switch media := strings.TrimSpace(media); {
		case strings.HasSuffix(media, "msgpack"):
			format = wire.Msgpack
		case media == "*/*" || media == "application/*":
			weight -= 1e-6 // qualities have three decimals
		case media != "application/json":
			continue
		}
		if weight > most {
			best, most = format, weight
		}
	}
	return best
}

func quality(params string) float64 {
	for param := range strings.SplitSeq(params, ";") {
		if text, found := strings.CutPrefix(strings.TrimSpace(param), "q="); found {
			if q, err := strconv.ParseFloat(text, 64); err == nil {
				return q
			}
		}
	}
	return 1
}

// readBody reads and checks a body of at most limit bytes. An empty one is null.
func (r *request) readBody(limit session.Size, why string) (wire.Value, error) {
	if err := r.readBytes(limit, why); err != nil {
		return wire.Value{}, err
	}
	return wire.ParseBody(r.body, formatOf(r.GetHeader("Content-Type")), r.server.config.bodyLimits())
}

func (r *request) readBytes(limit session.Size, why string) error {
	if err := r.receive(limit, why); err != nil {
		return err
	}
	coding := r.GetHeader("Content-Encoding")
	if bytes.HasPrefix(r.body, []byte("\x1f\x8b\x08")) || len(r.body) > 0 && slices.Contains([]string{"gzip", "x-gzip", "deflate", "br", "zstd", "compress"}, strings.ToLower(coding)) {
		r.Header("Accept-Encoding", "identity")
		return env.Errorf(compressedBody, "the body is compressed, but must be sent as it is")
	}
	return nil
}

// receive reads a body of at most limit bytes, whatever they are.
func (r *request) receive(limit session.Size, why string) error {
	if most := r.server.config.MaxBody; most <= limit {
		limit, why = most, "--max-body"
	}
	r.body = r.body[:0]
	for err := error(nil); !errors.Is(err, io.EOF); {
		switch {
		case max(r.Request.ContentLength, int64(len(r.body))) > int64(limit):
			r.Header("Connection", "close")
			return env.Errorf(env.LimitExceeded, "the body is over the limit of %s (%s)", limit, why)
		case errors.Is(err, os.ErrDeadlineExceeded):
			return env.Errorf(timeout, "the body did not arrive within %s (--client-timeout)", r.server.config.ClientTimeout)
		case err != nil:
			return fmt.Errorf("the body is cut off: %w", err)
		case len(r.body) == cap(r.body):
			// Room follows the bytes that came, not the length that was promised.
			more := min(max(len(r.body), 16<<10), int(limit)+1-len(r.body))
			if err := r.call.Loan.Take(2*int64(more), "the body"); err != nil {
				return err
			}
			r.body = slices.Grow(r.body, more)
		}
		var n int
		n, err = r.Request.Body.Read(r.body[len(r.body):min(cap(r.body), int(limit)+1)])
		r.body = r.body[:len(r.body)+n]
		if len(r.body) > int(limit) {
			err = nil
		}
	}
	return nil
}

func (r *request) readQuery(allowed []string) (err error) {
	if r.Request.URL.RawQuery == "" {
		return nil
	}
	if r.query, err = url.ParseQuery(r.Request.URL.RawQuery); err != nil {
		return fmt.Errorf("the query is broken: %w", err)
	}
	for name, values := range r.query {
		if !slices.Contains(allowed, name) {
			return fmt.Errorf("unknown query parameter %s: this route takes %s", prose.Quote(name), prose.List(allowed))
		}
		if len(values) > 1 {
			return fmt.Errorf("the query has %s twice", name)
		}
	}
	return nil
}

// index reads a query parameter that must be below limit. It is -1 if absent.
func (r *request) index(name string, limit int) (int, error) {
	text := r.query.Get(name)
	if text == "" {
		return -1, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n >= limit {
		return 0, fmt.Errorf("%s is %s, but must be a whole number from 0 to %d", name, prose.Quote(text), limit-1)
	}
	return n, nil
}

// choice reads a query parameter that must be one of the words; the first is the default.
func (r *request) choice(name string, words ...string) (string, error) {
	text := r.query.Get(name)
	if text == "" {
		return words[0], nil
	}
	if at := prose.Find(words, text); at >= 0 {
		return words[at], nil
	}
	return "", fmt.Errorf("%s is %s, but must be one of %s", name, prose.Quote(text), prose.List(words))
}

func (r *request) send(status int, v any) error {
	data, err := wire.Marshal(r.format, v)
	if err != nil {
		return env.WithCode(env.Internal, err)
	}
	r.sendBytes(status, r.format.MediaType(), data)
	return nil
}

// A failed write means that the client has gone, so there is nobody to tell.
func (r *request) sendBytes(status int, mediaType string, data []byte) {
	r.Header("X-Content-Type-Options", "nosniff")
	r.beginReply(status, mediaType, len(data))
	_, _ = r.Writer.Write(data)
}

func (r *request) sendReply(status int) {
	r.beginReply(status, r.format.MediaType(), r.reply.Len())
	_, _ = r.reply.WriteTo(r.Writer)
}

func (r *request) beginReply(status int, mediaType string, size int) {
	r.startClock()
	r.Header("Content-Type", mediaType)
	r.Header("Content-Length", strconv.Itoa(size))
	r.Status(status)
}

// startClock gives the client its time to read, from now and not from before a search.
func (r *request) startClock() {
	_ = http.NewResponseController(r.Writer).SetWriteDeadline(time.Now().Add(r.server.config.ClientTimeout))
}
