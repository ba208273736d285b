package api

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/debug"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sampleNetwork(t *testing.T) string {
	t.Helper()
	file, err := os.ReadFile("../encoding/networks/testdata/v1/fleet.safetensors")
	require.NoError(t, err)
	return string(file)
}

func (r *rig) upload(file string) string {
	r.t.Helper()
	return decode[networkReply](r.t, r.ok("POST /v1/networks", file)).Name
}

func against(bot string, n int) object {
	return object{"game": "fleet", "config": object{"players": 2}, "num_envs": n, "seed": 1, "opponents": bot, "on_illegal": "forfeit"}
}

func TestAStoredNetworkKeepsItsNameAndItsMoves(t *testing.T) {
	r := serve(t, nil)
	name := r.upload(sampleNetwork(t))
	assert.Equal(t, "net-ce7c55a58151600631efeb78", name)
	path := r.create(against(name+":temperature=1", 8))
	r.play(path, 12)
	assert.Equal(t, []int{36, 0, 11, 38, 12, 0, 0, 18}, r.suggest(path, name))
}

func TestAStoredNetworkKnowsItsContent(t *testing.T) {
	file, err := os.ReadFile("../encoding/networks/testdata/v2/fleet.safetensors")
	require.NoError(t, err)
	r := serve(t, nil)
	body := against(r.upload(string(file)), 1)
	r.create(body)
	body["config"] = object{"players": 2, "content": object{"boats": object{"cod": object{"vp": 3}}}}
	r.refused(r.call("POST /v1/envs", body), "invalid_network", "trained on other content")
	body["opponents"] = r.upload(sampleNetwork(t)) // of version 1, which names none
	r.create(body)
}

func TestSnapshotsAndStateFoldersCarryTheirNetworks(t *testing.T) {
	dir := t.TempDir()
	r, other := serve(t, keepingIn(dir)), serve(t, nil)
	path := r.create(against(r.upload(sampleNetwork(t))+":temperature=0.5", 4))
	r.play(path, 5)
	twin := other.create(object{"snapshot": r.snapshot(path)})
	r.stop()
	assert.Equal(t, other.play(twin, 20), serve(t, keepingIn(dir)).play(path, 20))
}

func TestNetworksCountAgainstMemoryUntilTheyExpireUnused(t *testing.T) {
	r, file := serve(t, func(c *Config) { c.SessionTTL = 0 }), sampleNetwork(t)
	name := r.upload(file)
	assert.Equal(t, name, r.upload(file))
	path := r.create(against(name, 1))
	r.sessions.Expire(time.Now().Add(time.Hour))
	r.suggest(path, name)

	r.ok("DELETE "+path, nil)
	r.sessions.Expire(time.Now().Add(9 * time.Minute))
	assert.Greater(t, r.sessions.Memory.Reserved(), 2*int64(len(file)))
	r.sessions.Expire(time.Now().Add(11 * time.Minute))
	r.refused(r.call("POST /v1/envs", against(name, 1)), "unknown_bot", "POST /v1/networks")
	assert.Eventually(t, func() bool { return r.sessions.Memory.Reserved() == 0 }, time.Minute, time.Millisecond)
}

func TestMistakesWithNetworksAreNamed(t *testing.T) {
	r := serve(t, nil)
	name := r.upload(sampleNetwork(t))
	r.refused(r.call("POST /v1/networks", `{"game": "fleet"}`), "invalid_network", "not a safetensors file")
	r.refused(r.call("POST /v1/envs", object{"game": "fleet", "config": object{"players": 4}, "opponents": name}), "invalid_network", "takes 212 inputs")
	r.refused(r.call("POST /v1/envs", against("../encoding/networks/testdata/v1/fleet.safetensors", 1)), "unknown_bot", "POST /v1/networks")
}

func TestAStepAgainstANetworkAllocatesNoMoreThanOneAgainstABot(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // and so does a collection
	r := serve(t, nil)
	allocations := func(bot string) float64 {
		path, body := r.create(against(bot, 16)), pack(t, object{"actions": make([]int, 16)})
		request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost"+path+"/step", nil)
		request.Header = http.Header{"Content-Type": {"application/msgpack"}}
		count := testing.AllocsPerRun(100, func() {
			request.Body = io.NopCloser(bytes.NewReader(body))
			r.ServeHTTP(nowhere{http.Header{}}, request)
		})
		require.EqualValues(t, 101, r.session(path).Seq())
		return count
	}
	assert.LessOrEqual(t, allocations(r.upload(sampleNetwork(t))+":temperature=1"), allocations("random"))
}

func TestASearchCarriesItsNetworkAndTheExpertNeedsNone(t *testing.T) {
	r, other := serve(t, nil), serve(t, nil)
	for _, bot := range []string{"mcts:net=" + r.upload(sampleNetwork(t)) + ",sims=4", "MCTS: sims=4, Net = Expert", "expert:temperature=1"} {
		path := r.create(against(bot, 2))
		r.play(path, 3)
		twin := other.create(object{"snapshot": r.snapshot(path)})
		assert.Equal(t, r.play(path, 6), other.play(twin, 6), bot)
	}
}

func TestMistakesWithExpertsAndSearchesAreNamed(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxSims = 50 })
	r.refused(r.call("POST /v1/envs", object{"game": "backpack", "opponents": "expert"}), "unknown_bot", "longline train")
	r.refused(r.call("POST /v1/envs", against("mcts:net=expert", 1)), "limit_exceeded", "--max-sims")
	r.refused(r.call("POST /v1/envs", against("mcts:net=heuristic", 1)), "unknown_bot", "must be expert or a network")
	r.refused(r.call("POST /v1/envs", against("mcts:net=mine.safetensors,sims=9", 1)), "unknown_bot", "POST /v1/networks")
	r.refused(r.call("GET "+r.create(against("random", 1))+"/menu", nil), "invalid_request", "fleet has no menu")
}
