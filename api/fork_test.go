package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env/batch"

	"longline/env/games"
)

func (r *rig) fork(path string, body any, headers ...string) string {
	r.t.Helper()
	return "/v1/envs/" + decode[sessionInfo](r.t, r.ok("POST "+path+"/fork", body, headers...)).ID
}

func TestAForkIsASessionOfItsOwn(t *testing.T) {
	r := serve(t, nil)
	path := r.create(object{"game": "fleet", "num_envs": 2, "seed": 0, "opponents": "heuristic:jump=3", "extras": "events", "name": "first"})
	r.play(path, 20)
	before, twin := r.observe(path), r.fork(path, nil)
	info := decode[object](t, r.ok("POST "+path+"/fork?seq=20", object{"envs": []int{1, 1, 0}, "opponents": []string{}, "name": "<b>"}))
	assert.Equal(t, []any{3.0, "<b>", []any{}, []any{"events"}}, []any{info["num_envs"], info["name"], info["opponents"], info["extras"]})
	assert.Contains(t, info, "spec")
	assert.NotContains(t, decode[object](t, r.ok("POST "+path+"/fork?spec=false", nil)), "spec")
	later := r.play(twin, 30)[29]
	assert.Equal(t, before, r.observe(path))
	assert.Equal(t, strings.Replace(later, `"seq":30`, `"seq":50`, 1), r.play(path, 30)[29])
	once := r.fork(path, nil, "Idempotency-Key", "k")
	assert.Equal(t, once, r.fork(path, nil, "Idempotency-Key", "k"))
	r.refused(r.call("POST "+twin+"/fork", nil, "Idempotency-Key", "k"), "idempotency_conflict", "another body")
}

func TestAForkOfATranscriptKeepsItsCards(t *testing.T) {
	r := serve(t, nil)
	path := r.create(object{"game": "kalapaniikki", "seed": 0, "record": 1, "config": object{"max_days": 3}})
	r.play(path, 120)
	resumed := r.create(object{"transcript": decodeLines(t, r.ok("GET "+path+"/transcripts", nil))[0], "move": 3, "seed": 5})
	assert.Equal(t, r.play(r.fork(resumed, nil), 40), r.play(resumed, 40))
}

func TestForksKeepToTheLimits(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxSessions, c.MaxEnvs, c.MaxMemory = 2, 5000, 32<<20 })
	path := r.create(object{"game": "fleet", "num_envs": 2})
	for _, c := range []struct {
		body        object
		code, words string
	}{
		{object{"envs": make([]int, 5001)}, "limit_exceeded", "--max-envs"},
		{object{"envs": make([]int, 5000), "extras": "events"}, "limit_exceeded", "--max-memory"},
		{object{"envs": []int{}}, "invalid_request", "one or more"},
		{object{"envs": []int{0, 2}}, "invalid_request", "envs[1] must be a whole number from 0 to 1"},
		{object{"seed": 1}, "invalid_request", "needs redraw"},
		{object{"redraw": true, "seed": []int{1}}, "invalid_request", "seed has 1 entries"},
		{object{"opponents": "nobody"}, "unknown_bot", "nobody"},
		{object{"name": "two\nlines"}, "invalid_request", "one line"},
		{object{"record": 1}, "invalid_request", "record"},
	} {
		r.refused(r.call("POST "+path+"/fork", c.body), c.code, c.words)
	}
	r.refused(r.call("POST "+path+"/fork?seq=1", nil), "seq_conflict", "is at seq 0")
	r.refused(r.call("POST /v1/envs", object{"game": "auction", "num_envs": 5001, "extras": "events"}), "limit_exceeded", "--max-envs")
	reserved := r.sessions.Memory.Reserved()
	twin := r.fork(path, nil)
	r.refused(r.call("POST "+path+"/fork", nil), "limit_exceeded", "--max-sessions")
	r.ok("DELETE "+twin, nil)
	assert.Equal(t, reserved, r.sessions.Memory.Reserved())
}

func TestARestartOrARetryLosesAndRepeatsNoEvent(t *testing.T) {
	for _, game := range games.Names() {
		dir, body := t.TempDir(), object{"game": game, "num_envs": 2, "seed": 0, "extras": []string{"events", "state"}, "autoreset": "same_step", "name": "kept"}
		plain, r := serve(t, nil), serve(t, keepingIn(dir))
		want, path := plain.play(plain.create(body), 24), r.create(body)
		require.True(t, slices.ContainsFunc(want, func(frame string) bool { return strings.Contains(frame, `"events":[[`) }))
		for step, frame := range want {
			asked := object{"actions": r.suggest(path, "random"), "seq": step}
			require.Equal(t, frame, string(r.ok("POST "+path+"/step", asked)), game)
			if step%5 == 0 {
				r.stop()
				r = serve(t, keepingIn(dir))
			}
			require.Equal(t, frame, string(r.ok("POST "+path+"/step", asked)), game)
		}
		assert.Equal(t, "kept", decode[sessionInfo](t, r.ok("GET "+path, nil)).Name)
	}
}

func TestEventsInWords(t *testing.T) {
	r := serve(t, nil)
	body := object{"game": "auction", "seed": 0, "num_envs": 2}
	unwatched := r.create(body)
	body["extras"] = "events"
	path := r.create(body)
	told := func(path, query string) batch.Story {
		return decode[batch.Story](t, r.ok("GET "+path+"/events?env=1"+query, nil))
	}
	value := decode[struct{ Obs [][]int }](t, []byte(r.observe(path))).Obs[1][0]
	assert.Equal(t, []string{fmt.Sprintf("Seat 0 (you) values a lot at %d.", value), "Lot 1 is for sale."}, told(path, "").Events)
	assert.Equal(t, batch.Story{Events: []string{}, Before: []string{}}, told(unwatched, ""))
	for _, p := range []string{path, unwatched} {
		r.ok("POST "+p+"/step", object{"actions": []int{0, 4}})
	}
	assert.Equal(t, []string{"Seat 0 seals an answer."}, told(path, "&since=2").Events)
	assert.Equal(t, []string{"Seat 0 (you) seals a bid of 3."}, told(unwatched, "&player=0").Events)
	assert.Empty(t, told(path, "&since=99").Events)
	r.ok("POST "+unwatched+"/reset", nil)
	assert.Equal(t, 1, told(unwatched, "").Episode)
	assert.Len(t, told(unwatched, "").Events, 2)
}
