package api

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/wire"
	"longline/env"
)

// patience is how long a test waits for what must happen. It measures nothing.
const patience, poll = 30 * time.Second, 5 * time.Millisecond

func TestTheTokenGuardsAllButHealthAndThePage(t *testing.T) {
	const token = "s3cret-token"
	r := serve(t, func(c *Config) { c.Token, c.Pprof = token, true })
	for _, rt := range append(routes(), route{method: http.MethodGet, path: "/debug/pprof/"}) {
		if rt.path == "/healthz" {
			r.ok("GET /healthz", nil)
			continue
		}
		r.refused(r.call(rt.method+" "+rt.path, nil), "unauthorized", "Bearer")
		r.refused(r.call(rt.method+" "+rt.path, nil, "Authorization", "Bearer "+token+"x"), "unauthorized", "wrong")
	}
	r.ok("GET /", nil)
	r.ok("GET /debug/pprof/heap", nil, "Authorization", "bearer "+token)
	r.stop()
	assert.NotContains(t, r.logs.String(), token)
	r = serve(t, nil)
	r.refused(r.call("GET /debug/pprof/", nil), "unknown_route", "pprof")
}

func TestThePageRunsOnlyItsOwnScriptsAndCannotBeFramed(t *testing.T) {
	assert.Equal(t, "default-src 'self'; frame-ancestors 'none'", serve(t, nil).call("GET /", nil).header.Get("Content-Security-Policy"))
}

func TestOtherOriginsAreTurnedAway(t *testing.T) {
	r := serve(t, nil)
	const body = `{"game": "fleet"}`
	r.refused(r.call("POST /v1/envs", body, "Origin", "http://other.example"), "forbidden_origin", "other origins")
	r.refused(r.call("POST /v1/envs", body, "Origin", "null"), "forbidden_origin", "other origins")
	r.refused(r.call("GET /v1/envs", nil, "Sec-Fetch-Site", "same-site"), "forbidden_origin", "other origins")
	r.refused(r.call("POST /v1/envs", body, "Host", "rebound.example", "Sec-Fetch-Site", "same-origin"), "forbidden_origin", "rebound.example")
	r.create(body, "Origin", "http://"+r.addr)
	r.create(body, "Host", "localhost:8642")
}

func TestEachLimitIsNamed(t *testing.T) {
	r := serve(t, func(c *Config) {
		c.MaxSessions, c.MaxMemory, c.MaxBody, c.MaxValues, c.MaxEnvs = 3, 64<<20, 1<<20, 1000, 200_000
	})
	neighbour, big := r.create(`{"game": "fleet"}`), r.create(`{"game": "kalapaniikki", "num_envs": 30000, "on_illegal": "forfeit"}`)
	for flag, a := range map[string]answer{
		"--max-body":   r.call("POST /v1/envs", strings.Repeat(" ", 1<<20+1)),
		"--max-depth":  r.call("POST /v1/envs", strings.Repeat("[", 100_000)),
		"32 deep":      r.call("POST /v1/envs", packed(strings.Repeat("\x91", 100_000))),
		"--max-values": r.call("POST /v1/envs", object{"game": "fleet", "config": make([]int, 1000)}),
		"--max-envs":   r.call("POST /v1/envs", `{"game": "fleet", "num_envs": 200001}`),
		"--max-memory": r.call("POST /v1/envs", `{"game": "fleet", "num_envs": 200000}`),
		"records 1000": r.call("POST /v1/envs", `{"game": "fleet", "record": 1000000}`),
		"--max-sims":   r.call("POST /v1/envs", `{"game": "fleet", "opponents": "mcts:sims=100001"}`),
		"over the lim": r.call("GET "+neighbour+"/suggest?bot=mcts:sims=100001", nil),
		"--max-nodes":  r.call("POST /v1/envs", `{"game": "backpack", "opponents": "optimal:nodes=5000001"}`),
		"bytes an env": r.call("POST "+neighbour+"/step", strings.Repeat(" ", 70_000)),
		"the reply":    r.call("POST "+big+"/step", object{"actions": make([]int, 30000)}),
		"the snapshot": r.call("GET "+big+"/snapshot", nil),
	} {
		r.refused(a, "limit_exceeded", flag)
	}
	assert.Zero(t, r.session(big).Seq(), "a reply that is refused steps nothing")
	r.ok("GET "+big+"/observe", nil, "Accept", "application/msgpack")
	r.create(`{"game": "fleet"}`)
	r.refused(r.call("POST /v1/envs", `{"game": "fleet"}`), "limit_exceeded", "--max-sessions")
	r.play(neighbour, 3)
}

func TestLongGamesCountAsMemoryUntilTheyAreReset(t *testing.T) {
	for _, keeps := range []string{`"record": 1`, `"extras": "events"`} {
		r := serve(t, func(c *Config) { c.MaxMemory = 256 << 10 })
		path := r.create(`{"game": "kalapaniikki", "num_envs": 4, ` + keeps + `, "config": {"players": 1, "max_days": 10000, "target_vp": 200}}`)
		var a answer
		for i := 0; i < 20_000 && a.status < 300; i++ {
			a = r.call("POST "+path+"/step", object{"actions": r.suggest(path, "random")}, "Accept", "application/json")
		}
		r.refused(a, "limit_exceeded", "recording these long games")
		r.ok("POST "+path+"/reset", nil)
		r.play(path, 130)
		r.ok("DELETE "+path, nil)
		assert.Zero(t, r.sessions.Memory.Reserved())
	}
}

func TestIdleSessionsExpire(t *testing.T) {
	r := serve(t, func(c *Config) { c.SessionTTL = 20 * time.Millisecond })
	path := r.create(`{"game": "fleet"}`)
	assert.Eventually(t, func() bool { return r.sessions.Memory.Reserved() == 0 }, patience, poll)
	r.refused(r.call("GET "+path+"/observe", nil), "session_expired", "expired after 20ms")
}

func TestEveryReadCountsAsAUseUnlessItIsPassive(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet"}`)
	s := r.session(path)
	for _, route := range []string{"", "/observe", "/suggest", "/render", "/snapshot", "/transcripts"} {
		s.SetIdle(time.Hour)
		r.ok("GET "+path+route+"?passive=true", nil)
		assert.GreaterOrEqual(t, s.Idle(), time.Hour, route)
		r.ok("GET "+path+route, nil)
		assert.Eventually(t, func() bool { return s.Idle() < time.Hour }, patience, poll, route)
	}
}

func (r *rig) dial(request string) net.Conn {
	r.t.Helper()
	conn, err := new(net.Dialer).DialContext(context.Background(), "tcp", r.addr)
	require.NoError(r.t, err)
	r.t.Cleanup(func() { _ = conn.Close() })
	require.NoError(r.t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = io.WriteString(conn, request)
	require.NoError(r.t, err)
	return conn
}

// awaitReply reads the first byte of a reply, and no more.
func awaitReply(t *testing.T, conn net.Conn) {
	t.Helper()
	_, err := conn.Read(make([]byte, 1))
	require.NoError(t, err)
}

func TestAClientThatStopsSendingTimesOut(t *testing.T) {
	r := serve(t, func(c *Config) { c.ClientTimeout = 200 * time.Millisecond })
	silent, halfway := r.dial("GET /heal"), r.dial("POST /v1/envs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000000\r\n\r\n{")
	reply, err := io.ReadAll(halfway)
	require.NoError(t, err)
	assert.Contains(t, string(reply), "--client-timeout")
	_, err = io.ReadAll(silent)
	assert.NoError(t, err, "the server hangs up")
}

func TestAClientThatStopsReadingHoldsUpNobody(t *testing.T) {
	r := serve(t, nil)
	const envs = 60_000 // more than the sockets' buffers hold
	path := r.create(object{"game": "kalapaniikki", "num_envs": envs, "seed": 0})
	before := r.ok("GET "+path+"/observe?mask=bits", nil, "Accept", "application/msgpack")
	stalled := r.dial("GET " + path + "/observe?mask=bits HTTP/1.1\r\nHost: localhost\r\nAccept: application/msgpack\r\nConnection: close\r\n\r\n")
	awaitReply(t, stalled)

	r.ok("POST "+path+"/reset?mask=bits", nil, "Accept", "application/msgpack")
	late, err := io.ReadAll(stalled)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(string(late), string(before)), "the slow reader still gets the frame that it asked for")
}

// slowStep makes a session whose caller starts, and whose opponent then thinks for hours.
var slowStep = object{"game": "fleet", "seed": 0, "seat": 0, "opponents": "mcts:sims=100000000", "config": object{"players": 2}}

func TestASearchStopsWhenItsClientGoes(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxSims = 1e8 })
	before := r.observe(r.create(slowStep))
	slow, conn := r.startSlowStep()
	require.NoError(t, conn.Close())
	assert.Equal(t, before, r.observe(slow))
}

func TestAPanicEndsOnlyItsSession(t *testing.T) {
	r := serve(t, nil)
	broken, sound := r.create(`{"game": "fleet"}`), r.create(`{"game": "fleet"}`)
	r.session(broken).Game.Autopilot = func(env.State, env.Mask) (int, bool) { panic("a broken rule") }
	r.refused(r.call("POST "+broken+"/reset", nil), "internal", "fault of its own")
	r.refused(r.call("GET "+broken, nil), "session_failed", "fault")
	r.play(sound, 3)
	assert.Contains(t, r.logs.String(), "a broken rule")
	assert.Contains(t, string(r.ok("GET /metrics", nil)), "longline_panics_total 1\n")
}

func TestManyClientsAtOnce(t *testing.T) {
	r := serve(t, func(c *Config) { c.StateDir, c.SaveInterval = t.TempDir(), 20*time.Millisecond })
	body := func(i int) object { return object{"game": "fleet", "num_envs": 3, "seed": i % 4, "record": 2} }
	var lone [4][]string
	for i := range lone {
		lone[i] = r.play(r.create(body(i)), 20)
	}
	shared := r.create(`{"game": "backpack", "num_envs": 600, "config": {"source": "random"}}`)
	var clients sync.WaitGroup
	for i := range 32 {
		clients.Go(func() {
			own := r.create(body(i))
			frames := r.play(own, 10)
			moved := r.create(object{"snapshot": r.snapshot(own)})
			r.ok("DELETE "+own, nil)
			r.ok("POST "+shared+"/step", object{"actions": make([]int, 600)}, "Accept", "application/msgpack")
			r.ok("GET "+shared+[]string{"/snapshot", "/observe?player=0", "/render", ""}[i%4], nil, "Accept", "application/msgpack")
			keyed := r.call("POST /v1/envs", body(0), "Idempotency-Key", fmt.Sprint(i/4))
			assert.Contains(t, []int{204, 404}, r.call("DELETE /v1/envs/"+decode[sessionInfo](t, keyed.body).ID, nil).status)
			assert.Equal(t, lone[i%4], append(frames, r.play(moved, 10)...))
		})
	}
	clients.Wait()
	assert.EqualValues(t, 32, r.session(shared).Seq())
}

func TestCreateAndDeleteLeaveNothingBehind(t *testing.T) {
	skipUnderRace(t)
	r := serve(t, nil)
	after := func(cycles int) (heap float64, goroutines int) {
		for i := range cycles {
			r.ok("DELETE "+r.create(`{"game": "fleet", "num_envs": 4}`, "Idempotency-Key", fmt.Sprint(i)), nil)
		}
		runtime.GC()
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapObjects), runtime.NumGoroutine()
	}
	heap, goroutines := after(100)
	laterHeap, laterGoroutines := after(4000)
	assert.Less(t, laterHeap, heap+2000, "objects")
	assert.LessOrEqual(t, laterGoroutines, goroutines+2)
	assert.Zero(t, r.sessions.Memory.Reserved())
}

func TestStalledReadersCannotTakeAllTheMemory(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxMemory = 128 << 20 })
	const body = `{"game": "fleet", "num_envs": 16384}`
	watched, other := r.create(body), r.create(body)
	awaitReply(t, r.dial("GET "+watched+"/observe HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	r.refused(r.call("GET "+watched+"/observe", nil), "limit_exceeded", "still being read")
	r.ok("POST "+other+"/reset", nil)
	r.ok("POST "+watched+"/reset", nil)
}

func TestMemoryIsReservedForWhatIsReallyHeld(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxMemory, c.MaxSims = 64<<20, 20 })
	r.refused(r.call("POST /v1/envs", `{"game": "backpack", "record": 50000}`), "limit_exceeded", "records 50000")
	r.refused(r.call("POST /v1/envs", `{"game": "fleet", "opponents": "mcts"}`), "limit_exceeded", "ask for mcts:sims=20")
	roomy := r.create(`{"game": "fleet", "record": 15000}`)
	r.ok("GET "+roomy+"/transcripts", nil)
	r.create(object{"snapshot": r.snapshot(r.create(`{"game": "fleet", "num_envs": 2048}`))})

	// Two million empty lists in place of none.
	data := r.snapshot(roomy)
	at := bytes.LastIndex(data, []byte("records\xc0")) + len("records")
	data = slices.Concat(data[:at], []byte("\xdd\x00\x20\x00\x00"), bytes.Repeat([]byte{0xc0}, 2<<20), data[at+1:len(data)-4])
	data = binary.LittleEndian.AppendUint32(data, wire.Checksum(0, data))
	r.refused(r.call("POST /v1/envs", object{"snapshot": data}), "limit_exceeded", "loading the snapshot")
}

func TestPicturesWaitTheirTurnWithinTheMemoryLimit(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxMemory = 12 << 20 })
	path := r.create(`{"game": "backpack"}`)
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() { r.ok("GET "+path+"/render?format=png", nil) })
	}
	clients.Wait()
	tight := serve(t, func(c *Config) { c.MaxMemory = 4 << 20 })
	tight.refused(tight.call("GET "+tight.create(`{"game": "backpack"}`)+"/render?format=png", nil), "limit_exceeded", "the picture needs")
}

func TestEndlessSearchesLetAShortOneThrough(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxSims = 1e8 })
	for range 2 * runtime.GOMAXPROCS(0) {
		r.startSlowStep()
	}
	assert.Len(t, r.suggest(r.create(`{"game": "fleet", "num_envs": 3}`), "mcts:sims=50"), 3)
}

// startSlowStep leaves a session searching until the connection is closed.
func (r *rig) startSlowStep() (path string, conn net.Conn) {
	r.t.Helper()
	path = r.create(slowStep)
	conn = r.dial("POST " + path + "/step HTTP/1.1\r\nHost: localhost\r\nContent-Length: 15\r\n\r\n{\"actions\":[0]}")
	require.Eventually(r.t, r.session(path).Busy, patience, time.Millisecond)
	return path, conn
}
