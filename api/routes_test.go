package api

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/xml"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/transcript"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/games"
	"longline/env/replay"
)

type object = map[string]any

func TestBadCreatesNameTheirCause(t *testing.T) {
	r := serve(t, nil)
	for _, c := range [][3]string{
		{`{"game": "chess"}`, "unknown_game", `"chess": the games are fleet`},
		{``, "invalid_request", "give a game"},
		{`[1]`, "invalid_request", "must be an object"},
		{`{"game": "fleet",}`, "invalid_request", "broken JSON at column 18"},
		{`{"game": "fleet", "game": "fleet"}`, "invalid_request", "twice"},
		{`{"game": "fleet", "envs": 2}`, "invalid_request", `unknown field "envs"`},
		{`{"game": "fleet", "num_envs": 0}`, "invalid_request", "num_envs is 0"},
		{`{"game": "fleet", "num_envs": "2"}`, "invalid_request", `num_envs is "2"`},
		{`{"game": "fleet", "num_envs": 4294967297}`, "limit_exceeded", "num_envs is 4294967297"},
		{`{"game": "fleet", "seed": -1}`, "invalid_request", "seed is -1"},
		{`{"game": "fleet", "seed": 18446744073709551616}`, "invalid_request", "2^64-1"},
		{`{"game": "fleet", "seed": [1, 2]}`, "invalid_request", "seed has 2 entries"},
		{`{"game": "fleet", "config": {"players": 5}}`, "invalid_config", "config.players is 5, but must be a whole number from 2 to 4"},
		{`{"game": "fleet", "config": {"playrs": 2}}`, "invalid_config", `unknown key "playrs": the keys are players`},
		{`{"game": "fleet", "config": {"content": "cards.json"}}`, "invalid_config", "must be an object"},
		{`{"game": "backpack", "config": {"instances": "mine.json"}}`, "invalid_config", "must be an object"},
		{`{"game": "fleet", "opponents": "genius"}`, "unknown_bot", `"genius": fleet has heuristic`},
		{`{"game": "fleet", "opponents": "heuristic:jump=0.5"}`, "unknown_bot", "jump is"},
		{`{"game": "fleet", "opponents": ["random", "random"]}`, "invalid_request", "each of the 3 other seats"},
		{`{"game": "fleet", "config": {"players": 2}, "seat": 2}`, "invalid_request", "seat is 2"},
		{`{"game": "fleet", "autoreset": "never"}`, "invalid_request", "one of next_step"},
		{`{"game": "fleet", "extras": ["optimum"]}`, "invalid_request", "fleet offers winners"},
		{`{"game": "fleet", "snapshot": "AAAA"}`, "invalid_request", "game cannot be given with snapshot"},
		{`{"snapshot": "AAAA"}`, "invalid_snapshot", "does not start as"},
		{`{"transcript": {"game": "fleet"}}`, "invalid_transcript", `no "moves"`},
	} {
		r.refused(r.call("POST /v1/envs", c[0]), c[1], c[2])
	}
	assert.Zero(t, r.sessions.Memory.Reserved())
	r.refused(r.call("GET /nowhere", nil), "unknown_route", "/nowhere")
	r.refused(r.call("PUT /v1/envs", nil), "method_not_allowed", "POST")
	r.refused(r.call("GET /v1/envs/%ff/observe", nil), "unknown_session", `"\xff"`)
}

func TestBadStepsMoveNoEnv(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet", "num_envs": 8, "seed": 0}`)
	before, step := r.observe(path), "POST "+path+"/step"
	with := func(last any) object { return object{"actions": []any{0, 0, 0, 0, 0, 0, 0, last}} }
	for _, c := range []struct {
		body        object
		code, words string
	}{
		{with(33), "illegal_action", "env 7: action 33 (trade) is illegal now; the legal ones are pass, open"},
		{with(-1), "invalid_action", "env 7: action -1 is out of range"},
		{with(80), "invalid_action", "env 7: action 80"},
		{with(1<<32 + 1), "invalid_action", "env 7: action 4294967297"},
		{with(uint64(1) << 63), "invalid_action", "env 7: the action is 9223372036854775808"},
		{with(1.5), "invalid_action", "env 7: the action is 1.5"},
		{with(nil), "invalid_action", "env 7: the action is null"},
		{with("0"), "invalid_action", `env 7: the action is "0"`},
		{with(false), "invalid_action", "env 7: the action is false"},
		{object{"actions": make([]int, 7)}, "invalid_request", "actions has 7 entries, but there are 8 envs"},
		{object{}, "invalid_request", "actions is missing"},
		{object{"actions": make([]int, 8), "only": []bool{true}}, "invalid_request", "only has 1 entries"},
		{object{"actions": make([]int, 8), "speed": 1}, "invalid_request", `unknown field "speed"`},
		{object{"actions": object{"dtype": "float32", "shape": []int{8}, "data": make([]byte, 32)}}, "invalid_request", `dtype "float32"`},
		{object{"actions": object{"dtype": "int16", "shape": []int{8}, "data": make([]byte, 15)}}, "invalid_request", "16 bytes"},
		{object{"actions": object{"dtype": "int8", "shape": []int{8, 1}, "data": make([]byte, 8)}}, "invalid_request", "shape [8]"},
	} {
		r.refused(r.call(step, c.body), c.code, c.words)
		r.refused(r.call(step, pack(t, c.body)), c.code, c.words)
	}
	for body, words := range map[string]string{
		"\x81\xa7actions\xdd\xff\xff\xff\xff": "longer than the body",
		"\x81\xdb\xff\xff\xff\xff":            "longer than the body",
		"\x81\xa7actions":                     "ends in the middle",
		"\x81\xa7actions\xd4\x01\x00":         "extension types",
		"\x80\x00":                            "1 bytes trail",
	} {
		r.refused(r.call(step, packed(body)), "invalid_request", words)
	}
	r.refused(r.call(step+"?mask=words", with(0)), "invalid_request", "bool, bits")
	r.refused(r.call(step+"?speed=1", with(0)), "invalid_request", `unknown query parameter "speed"`)
	assert.Equal(t, before, r.observe(path))
}

// flatten spells a JSON tensor as the bytes that msgpack should carry.
func flatten(tb testing.TB, value any, dtype string) (data []byte) {
	tb.Helper()
	if list, ok := value.([]any); ok {
		for _, item := range list {
			data = append(data, flatten(tb, item, dtype)...)
		}
		return data
	}
	if n, ok := value.(float64); ok {
		value = object{"uint8": uint8(n), "int8": int8(n), "int16": int16(n), "float32": float32(n)}[dtype]
	}
	data, err := binary.Append(nil, binary.LittleEndian, value)
	require.NoError(tb, err)
	return data
}

func TestJSONAndMsgpackCarryTheSameFrames(t *testing.T) {
	r := serve(t, nil)
	for _, game := range games.Names() {
		path := r.create(object{"game": game, "num_envs": 3, "seed": 1, "autoreset": "same_step"})
		text := decode[object](t, []byte(r.play(path, 5)[4]))
		var binaryFrame object
		require.NoError(t, wire.Unpack(r.ok("GET "+path+"/observe", nil, "Accept", "application/msgpack"), &binaryFrame))
		require.Len(t, binaryFrame, 10)
		assert.EqualValues(t, 5, binaryFrame["seq"])
		for name, value := range binaryFrame {
			if tensor, ok := value.(object); ok {
				assert.Equal(t, string(flatten(t, text[name], tensor["dtype"].(string))), string(tensor["data"].([]byte)), name)
			}
		}
	}
}

func TestSeeds(t *testing.T) {
	r := serve(t, nil)
	deal := func(n int, seed string) [][]int {
		path := r.create(fmt.Sprintf(`{"game": "kalapaniikki", "num_envs": %d, "seed": %s}`, n, seed))
		return decode[struct{ Obs [][]int }](t, []byte(r.observe(path))).Obs
	}
	assert.Equal(t, slices.Concat(deal(1, "3"), deal(1, "5"), deal(1, "7")), deal(3, "[3, 5, 7]"))
	assert.Equal(t, deal(1, "0")[0], deal(2, "18446744073709551615")[1])
	unseeded := deal(1, "null")
	assert.NotEqual(t, unseeded, deal(1, "null"))
}

func TestSeqAppliesARequestOnce(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet", "seed": 0}`)
	step, reset := "POST "+path+"/step", "POST "+path+"/reset"
	first := r.ok(step, `{"actions": [0], "seq": 0}`)
	assert.Equal(t, first, r.ok(step, pack(t, object{"seq": 0, "actions": []int{0}})))
	r.refused(r.call(step, `{"actions": [1], "seq": 0}`), "seq_conflict", "is at seq 1")
	r.refused(r.call(reset, `{"seq": 0}`), "seq_conflict", "is at seq 1")
	r.refused(r.call(step, `{"actions": [0], "seq": 2}`), "seq_conflict", "for seq 2")
	dealt := r.ok(reset, `{"seq": 1}`)
	assert.Equal(t, dealt, r.ok(reset, `{"seq": 1}`))
	r.refused(r.call(reset, `{"seq": 1, "seed": 4}`), "seq_conflict", "is at seq 2")
}

func TestARequestForOtherEnvsIsNoRepeat(t *testing.T) {
	r := serve(t, nil)
	for route, body := range map[string]object{"/step": {"actions": []int{0, 0}}, "/reset": {}} {
		route = "POST " + r.create(`{"game": "fleet", "num_envs": 2}`) + route
		body["seq"], body["only"] = 0, []bool{true, false}
		r.ok(route, body)
		body["only"] = []bool{false, true}
		r.refused(r.call(route, body), "seq_conflict", "is at seq 1")
	}
}

func TestAnIdempotencyKeyMakesOneSession(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet"}`, "Idempotency-Key", "k")
	assert.Equal(t, path, r.create(`{"game": "fleet"}`, "Idempotency-Key", "k"))
	r.refused(r.call("POST /v1/envs", `{"game": "backpack"}`, "Idempotency-Key", "k"), "idempotency_conflict", "another body")
	assert.Len(t, decode[sessionList](t, r.ok("GET /v1/envs", nil)).Envs, 1)
	r.ok("DELETE "+path, nil)
	r.refused(r.call("GET "+path, nil), "unknown_session", "deleted")
}

func TestLookingChangesNothing(t *testing.T) {
	r := serve(t, nil)
	const body = `{"game": "fleet", "num_envs": 2, "seed": 4, "opponents": "random", "record": 1}`
	watched, alone := r.create(body), r.create(body)
	for _, route := range []string{"", "/observe?player=2", "/suggest?bot=mcts:sims=30", "/render?env=1&format=svg", "/snapshot", "/transcripts"} {
		r.ok("GET "+watched+route, nil)
	}
	assert.Equal(t, r.play(alone, 20), r.play(watched, 20))

	other := decode[struct{ Mask [][]bool }](t, r.ok("GET "+watched+"/observe?player=2", nil)).Mask[0]
	assert.Equal(t, append([]bool{true}, make([]bool, 79)...), other, "the mask of a seat not to move tells nothing")
}

func TestSnapshotsAndTranscriptsRecreateGames(t *testing.T) {
	r, elsewhere := serve(t, nil), serve(t, nil)
	for _, game := range games.Names() {
		path := r.create(object{"game": game, "num_envs": 2, "seed": 2, "opponents": "heuristic", "record": 3, "autoreset": "same_step"})
		r.play(path, 90)
		copied := elsewhere.create(object{"snapshot": r.snapshot(path)})
		assert.Equal(t, r.observe(path), elsewhere.observe(copied))
		assert.Equal(t, r.play(path, 90), elsewhere.play(copied, 90))
		lines := r.ok("GET "+path+"/transcripts", nil)
		assert.Equal(t, decodeLines(t, lines), decodeLines(t, elsewhere.ok("GET "+copied+"/transcripts", nil)))
		require.NoError(t, transcript.Read(bytes.NewReader(lines), func(g *env.Game, recorded *replay.Transcript) error {
			played, err := replay.New(g, recorded)
			require.NoError(t, err)
			return played.Finish(nil)
		}))

		// From any point, the moves left lead to the recorded end.
		recorded := decodeLines(t, lines)[0]
		moves := recorded["moves"].([]any)
		info := decode[sessionInfo](t, r.ok("POST /v1/envs", object{"transcript": recorded, "move": len(moves) / 2}))
		var last object
		for _, move := range moves[len(moves)/2:] {
			last = decode[object](t, r.ok("POST /v1/envs/"+info.ID+"/step", object{"actions": []int{slices.Index(info.Spec.Actions, move.(string))}}))
		}
		assert.Equal(t, []any{recorded["scores"]}, last["score"])
		assert.Equal(t, []any{true}, last["terminated"])
	}
}

func decodeLines(tb testing.TB, data []byte) (lines []object) {
	tb.Helper()
	for line := range bytes.Lines(data) {
		lines = append(lines, decode[object](tb, line))
	}
	return lines
}

func TestRenderingsKeepNamesAsText(t *testing.T) {
	const name = "<script>alert(1)</script>"
	r := serve(t, nil)
	info := r.ok("GET /v1/games", nil)
	config := decode[GameList](t, bytes.ReplaceAll(info, []byte(`"roach"`), []byte(`"`+name+`"`))).Games[2].Config
	path := r.create(object{"game": "kalapaniikki", "config": config, "seed": 0})
	r.play(path, 8)

	var svg struct {
		Texts []string `xml:"text"`
	}
	data := r.ok("GET "+path+"/render?format=svg", nil)
	require.NoError(t, xml.Unmarshal(data, &svg))
	assert.Contains(t, strings.Join(svg.Texts, " "), "<script>") // a long name is cut short
	assert.NotContains(t, string(data), "<script")
	image, err := png.Decode(bytes.NewReader(r.ok("GET "+path+"/render?format=png&player=1", nil)))
	require.NoError(t, err)
	assert.Equal(t, 1000, image.Bounds().Dx())
	assert.Contains(t, string(r.ok("GET "+path+"/render", nil)), "Kalapaniikki, day 1")
	r.refused(r.call("GET "+path+"/render?env=1", nil), "invalid_request", "from 0 to 0")
}

func TestMetricsCountTheCallersSteps(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "backpack", "num_envs": 4}`)
	r.call("POST "+path+"/step", `{"actions": [0, 0, 0, 0]}`)
	r.play(path, 6) // five pieces, and one step that only deals again
	metrics := string(r.ok("GET /metrics", nil))
	for _, line := range []string{
		`longline_steps_total{game="backpack"} 20`, `longline_episodes_total{game="backpack"} 4`, `longline_envs{game="backpack"} 4`,
		`longline_illegal_actions_total{game="backpack"} 1`, `longline_sessions 1`, `longline_errors_total{code="illegal_action"} 1`,
		`longline_engine_seconds_count{game="backpack"} 6`, `longline_request_seconds_count{route="step"} 7`,
	} {
		assert.Contains(t, metrics, line+"\n")
	}
	r.ok("DELETE "+path, nil)
	assert.Contains(t, string(r.ok("GET /metrics", nil)), `longline_envs{game="backpack"} 0`)
}

type nowhere struct{ header http.Header }

func (n nowhere) Header() http.Header       { return n.header }
func (nowhere) Write(p []byte) (int, error) { return len(p), nil }
func (nowhere) WriteHeader(int)             {}

func TestAllocationsDoNotGrowWithTheBatch(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector empties pools at random")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // and so does a collection
	r := serve(t, nil)
	for _, format := range []wire.Format{wire.JSON, wire.Msgpack} {
		allocations := func(n int) float64 {
			path := r.create(object{"game": "fleet", "num_envs": n, "on_illegal": "forfeit"})
			body, err := wire.Marshal(format, object{"actions": make([]int, n), "only": slices.Repeat([]bool{true}, n)})
			require.NoError(t, err)
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost"+path+"/step", nil)
			request.Header = http.Header{"Content-Type": {format.MediaType()}, "Accept": {format.MediaType()}}
			count := testing.AllocsPerRun(100, func() {
				request.Body = io.NopCloser(bytes.NewReader(body))
				r.ServeHTTP(nowhere{http.Header{}}, request)
			})
			require.EqualValues(t, 101, r.session(path).Seq())
			return count
		}
		assert.LessOrEqual(t, allocations(4096), allocations(16))
	}
}

func TestAnEnvAtTheEndOfATranscriptPaysAndGoesOn(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet", "seed": 3, "record": 1, "config": {"players": 2}}`)
	r.play(path, 200)
	recorded := decodeLines(t, r.ok("GET "+path+"/transcripts", nil))[0]
	seats := recorded["seats"].([]any)
	type frame struct {
		Reward     [][]float32
		Terminated []bool
	}
	for _, body := range []object{
		{"transcript": recorded, "move": len(seats), "autoreset": "same_step"},
		{"transcript": recorded, "move": len(seats) - 1, "opponents": "random", "seat": 1 - seats[len(seats)-1].(float64), "seed": 0},
	} {
		frames := r.play(r.create(body), 2)
		assert.Contains(t, decode[frame](t, []byte(frames[0])).Reward[0], float32(1))
		assert.Equal(t, []bool{false}, decode[frame](t, []byte(frames[1])).Terminated)
	}
}

func TestHTTPsOwnRulesAreKept(t *testing.T) {
	r := serve(t, nil)
	assert.Equal(t, http.StatusOK, r.call("HEAD /healthz", nil).status)
	for accept, want := range map[string]string{
		"application/msgpack;q=0.1, application/json": "json", "application/json; q=0.5, application/x-msgpack": "msgpack",
		"*/*, application/msgpack": "msgpack", "application/msgpack;q=0.5, */*": "json", "application/msgpack;q=0": "json", "text/html": "json",
	} {
		assert.Equal(t, "application/"+want, r.call("GET /healthz", nil, "Accept", accept).header.Get("Content-Type"), accept)
	}
	var zipped strings.Builder
	w := gzip.NewWriter(&zipped)
	_, _ = io.WriteString(w, `{"game": "fleet"}`)
	require.NoError(t, w.Close())
	r.refused(r.call("POST /v1/envs", zipped.String(), "Content-Encoding", "gzip"), "unsupported_encoding", "compressed")
	assert.Equal(t, http.StatusUnsupportedMediaType, r.call("POST /v1/envs", zipped.String()).status)
	assert.Equal(t, "no-store", r.call("GET "+r.create(`{"game": "fleet"}`)+"/observe", nil).header.Get("Cache-Control"))
}

func TestTheExtraWinnersNamesWhoWonUnderAnyReward(t *testing.T) {
	r := serve(t, nil)
	path := r.create(`{"game": "fleet", "seed": 0, "record": 1, "extras": "winners", "autoreset": "disabled", "config": {"reward": "score"}}`)
	frames := r.play(path, 400)
	winner := decodeLines(t, r.ok("GET "+path+"/transcripts", nil))[0]["winners"].([]any)[0].(float64)
	assert.Contains(t, frames[0], `"winners":[0]`)
	assert.Contains(t, frames[399], fmt.Sprintf(`"winners":[%d]`, 1<<int(winner)))
}
