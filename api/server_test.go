package api

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"longline/api/session"
	"longline/encoding/wire"

	"github.com/stretchr/testify/require"
)

// rig is a real server on loopback, and a client of it.
type rig struct {
	*Server
	t      testing.TB
	addr   string
	client *http.Client
	logs   *lockedBuffer
	// stop shuts the server down, as SIGTERM does.
	stop func()
}

type lockedBuffer struct {
	sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

func serve(tb testing.TB, change func(*Config)) *rig {
	tb.Helper()
	config, logs := Defaults(), new(lockedBuffer)
	config.LocalOnly = true
	if change != nil {
		change(&config)
	}
	s, err := New(config, slog.New(slog.NewJSONHandler(logs, nil)))
	require.NoError(tb, err)
	ctx, cancel := context.WithCancel(context.Background())
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	done := make(chan error)
	go func() { done <- s.Serve(ctx, listener) }()
	r := &rig{Server: s, t: tb, addr: listener.Addr().String(), logs: logs, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	r.stop = sync.OnceFunc(func() {
		r.client.CloseIdleConnections()
		cancel()
		require.NoError(tb, <-done)
	})
	tb.Cleanup(r.stop)
	return r
}

type answer struct {
	status int
	header http.Header
	body   []byte
}

// packed is a msgpack body.
type packed []byte

func pack(tb testing.TB, v any) packed {
	tb.Helper()
	data, err := wire.Marshal(wire.Msgpack, v)
	require.NoError(tb, err)
	return data
}

// call sends "METHOD /path". A string body goes as bare curl sends it; any other
// value but packed goes as JSON. Headers are names and values by turns.
func (r *rig) call(route string, body any, headers ...string) answer {
	r.t.Helper()
	data, contentType := []byte(nil), "application/x-www-form-urlencoded"
	switch b := body.(type) {
	case nil:
	case string:
		data = []byte(b)
	case packed:
		data, contentType = b, "application/msgpack"
	default:
		var err error
		data, err = json.Marshal(b)
		require.NoError(r.t, err)
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(context.Background(), method, "http://"+r.addr+path, bytes.NewReader(data))
	require.NoError(r.t, err)
	request.Header.Set("Content-Type", contentType)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := r.client.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return answer{response.StatusCode, response.Header, reply}
}

func (r *rig) ok(route string, body any, headers ...string) []byte {
	r.t.Helper()
	a := r.call(route, body, headers...)
	require.Less(r.t, a.status, 300, "%s: %s", route, a.body)
	return a.body
}

func decode[T any](tb testing.TB, data []byte) (v T) {
	tb.Helper()
	require.NoError(tb, json.Unmarshal(data, &v), "%s", data)
	return v
}

// refused requires an error of that code, whose message has the words.
func (r *rig) refused(a answer, code, words string) {
	r.t.Helper()
	reply := decode[errorReply](r.t, a.body)
	require.NotNil(r.t, reply.Error, "wanted %s: %s", code, words)
	require.Contains(r.t, reply.Error.Message, words)
	require.EqualValues(r.t, code, reply.Error.Code, reply.Error.Message)
	require.Equal(r.t, statuses[reply.Error.Code], a.status)
}

// create returns the new session's path.
func (r *rig) create(body any, headers ...string) string {
	r.t.Helper()
	return "/v1/envs/" + decode[sessionInfo](r.t, r.ok("POST /v1/envs", body, headers...)).ID
}

func (r *rig) session(path string) *session.Session {
	r.t.Helper()
	s, err := r.sessions.Get(strings.TrimPrefix(path, "/v1/envs/"))
	require.NoError(r.t, err)
	return s
}

func (r *rig) suggest(path, bot string) []int {
	r.t.Helper()
	return decode[struct{ Actions []int }](r.t, r.ok("GET "+path+"/suggest?bot="+bot, nil)).Actions
}

// play takes random steps, or answers for the guests, and returns the replies.
func (r *rig) play(path string, steps int) (frames []string) {
	r.t.Helper()
	for range steps {
		route, actions := "/step", r.suggest(path, "random")
		if r.session(path).HasGuests {
			if guests := decode[struct{ Guests []int }](r.t, []byte(r.observe(path))).Guests; guests != nil {
				for i, env := range guests {
					guests[i] = actions[env]
				}
				route, actions = "/guests", guests
			}
		}
		frames = append(frames, string(r.ok("POST "+path+route, map[string]any{"actions": actions})))
	}
	return frames
}

func (r *rig) observe(path string) string {
	r.t.Helper()
	return string(r.ok("GET "+path+"/observe", nil))
}

func (r *rig) snapshot(path string) []byte {
	r.t.Helper()
	return decode[snapshotReply](r.t, r.ok("GET "+path+"/snapshot", nil)).Snapshot
}

func skipUnderRace(t *testing.T) {
	t.Helper()
	if raceDetector {
		t.Skip("it has one client, and would take the race detector long")
	}
}
