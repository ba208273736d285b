package api

import (
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var forRollouts = object{"game": "fleet", "num_envs": 3, "seed": 0, "autoreset": "same_step", "opponents": "heuristic", "record": 4, "extras": []string{"events", "state"}}

func TestARolloutLeavesTheEnvsAsItsStepsWould(t *testing.T) {
	r := serve(t, nil)
	path, twin := r.create(forRollouts), r.create(forRollouts)
	rollout := decode[struct {
		Played [][]int
		Obs    [][]any
	}](t, r.ok("POST "+path+"/rollout", object{"player": "expert", "steps": 240}))
	require.Len(t, rollout.Played, 240)
	for step, actions := range rollout.Played {
		require.Equal(t, rollout.Obs[step+1], decode[object](t, r.ok("POST "+twin+"/step", object{"actions": actions}))["obs"])
	}
	assert.Equal(t, r.observe(twin), r.observe(path))
	assert.Len(t, decodeLines(t, r.ok("GET "+path+"/transcripts", nil)), 4)
	assert.Equal(t, r.ok("GET "+twin+"/transcripts", nil), r.ok("GET "+path+"/transcripts", nil))
	assert.Equal(t, r.session(twin).Steps(), r.session(path).Steps())
}

func TestARolloutIsPlayedOnceAndHoldsItsMemoryUntilTheNextChange(t *testing.T) {
	r := serve(t, nil)
	path, body := r.create(forRollouts), object{"player": "random", "steps": 9, "seq": 0}
	reserved := r.sessions.Memory.Reserved()
	first := r.ok("POST "+path+"/rollout", body)
	r.ok("POST "+path+"/rollout", object{"player": "heuristic", "steps": 0})
	assert.Equal(t, first, r.ok("POST "+path+"/rollout", body))
	assert.EqualValues(t, 9, r.session(path).Seq())
	r.refused(r.call("POST "+path+"/rollout", object{"player": "heuristic", "steps": 9, "seq": 0}), "seq_conflict", "at seq 9")
	assert.Greater(t, r.sessions.Memory.Reserved(), reserved)
	r.play(path, 1)
	assert.Equal(t, reserved, r.sessions.Memory.Reserved())
}

func TestARefusedRolloutChangesNothing(t *testing.T) {
	r := serve(t, nil)
	for words, c := range map[string]struct {
		code          string
		options, body object
	}{
		"needs autoreset same_step":  {"invalid_request", object{"autoreset": "next_step"}, nil},
		"take the cut for an ending": {"invalid_request", object{"max_episode_steps": 50}, nil},
		"cannot stop for guests":     {"invalid_request", object{"opponents": "guest"}, nil},
		"over the limit of 1.0 GiB":  {"limit_exceeded", nil, object{"steps": 1_000_000}},
		"steps is -1":                {"invalid_request", nil, object{"steps": -1}},
		"only a network has a":       {"invalid_request", nil, object{"temperature": 0}},
		"not in the player's name":   {"invalid_request", nil, object{"player": "expert:temperature=2"}},
		"a number from 0 to 1000":    {"invalid_request", nil, object{"player": "expert", "temperature": -0.5}},
		"heuristc":                   {"unknown_bot", nil, object{"teacher": "heuristc"}},
	} {
		options, body := maps.Clone(forRollouts), object{"player": "random", "steps": 5}
		maps.Copy(options, c.options)
		maps.Copy(body, c.body)
		path := r.create(options)
		before := r.observe(path)
		r.refused(r.call("POST "+path+"/rollout", body), c.code, words)
		assert.Equal(t, before, r.observe(path), words)
	}
}

func TestARolloutsEventsCountAgainstTheMemory(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxMemory = 4 << 20 })
	options := object{"game": "auction", "num_envs": 32, "config": object{"players": 4}, "opponents": "random", "autoreset": "same_step"}
	body := pack(t, object{"player": "random", "steps": 500})
	plain := r.create(options)
	r.ok("POST "+plain+"/rollout", body, "Accept", "application/msgpack")
	r.ok("DELETE "+plain, nil)
	options["extras"] = "events"
	path := r.create(options)
	before, reserved := r.observe(path), r.sessions.Memory.Reserved()
	assert.Equal(t, http.StatusRequestEntityTooLarge, r.call("POST "+path+"/rollout", body, "Accept", "application/msgpack").status)
	assert.Equal(t, before, r.observe(path))
	assert.InDelta(t, reserved, r.sessions.Memory.Reserved(), 64<<10, "only the envs' own events have grown")
}
