package api

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// waiting returns a session in which a guest is to move in some envs, and those.
func (r *rig) waiting(options object) (path string, envs []int) {
	r.t.Helper()
	options["game"], options["num_envs"], options["opponents"] = "fleet", 8, "Guest"
	path = r.create(options)
	a := r.call("POST "+path+"/reset", object{"seed": 0})
	require.Equal(r.t, http.StatusAccepted, a.status)
	return path, decode[struct{ Guests []int }](r.t, a.body).Guests
}

func TestAWrongRequestWhileGuestsAreToMoveChangesNothing(t *testing.T) {
	r := serve(t, nil)
	path, envs := r.waiting(object{"on_illegal": "forfeit"})
	before, actions := r.observe(path), make([]int, len(envs))
	require.Less(t, len(envs), 8)

	r.refused(r.call("POST "+path+"/step", object{"actions": make([]int, 8)}), "invalid_request", "guests are to move")
	r.refused(r.call("POST "+path+"/guests", object{"actions": make([]int, 8)}), "invalid_request", "actions has 8 entries")
	r.refused(r.call("POST "+path+"/guests", object{"actions": actions, "seq": 0}), "seq_conflict", "seq")
	actions[len(envs)-1] = 33
	r.refused(r.call("POST "+path+"/guests", object{"actions": actions}), "illegal_action", "on an opponent's move, action 33 (trade) is illegal")
	actions[len(envs)-1] = -1
	r.refused(r.call("POST "+path+"/guests", object{"actions": actions}), "invalid_action", "out of range")
	assert.Equal(t, before, r.observe(path))

	r.refused(r.call("POST "+r.create(object{"game": "fleet"})+"/guests", object{"actions": []int{0}}), "invalid_request", "guests are to move in 0 envs")
}

func TestGuestsAreStillAskedAfterARestartAndInAFork(t *testing.T) {
	folder := t.TempDir()
	r := serve(t, keepingIn(folder))
	path, _ := r.waiting(object{"extras": "events", "max_episode_steps": 3})
	rows, fork := decode[object](t, []byte(r.observe(path))), r.fork(path, nil)
	twin := r.create(object{"snapshot": r.snapshot(path)})
	assert.Equal(t, rows["obs"], decode[object](t, []byte(r.observe(fork)))["obs"])
	future := r.play(twin, 80)
	r.stop()

	r = serve(t, keepingIn(folder))
	assert.Equal(t, rows, decode[object](t, []byte(r.observe(path))))
	assert.Equal(t, future, r.play(path, 80))
}

func TestAResetThatLeavesAnEnvOutLosesNoEndingOfIt(t *testing.T) {
	r := serve(t, nil)
	path := r.create(object{"game": "fleet", "config": object{"players": 2}, "opponents": "guest", "autoreset": "same_step", "seed": 0})
	type reply struct {
		First, Terminated []bool
		Reward            [][]float32
	}
	next := func() reply { return decode[reply](t, []byte(r.play(path, 1)[0])) }
	r.play(path, 10)
	for !slices.Contains(next().First, true) { // until a game has ended, and the guest begins the next
		require.Less(t, r.session(path).Seq(), uint64(10_000))
	}
	r.ok("POST "+path+"/reset", object{"only": []bool{false}})
	frame := next()
	for frame.First != nil {
		frame = next()
	}
	assert.Equal(t, []bool{true}, frame.Terminated)
	assert.ElementsMatch(t, []float32{1, -1}, frame.Reward[0])
}

func TestANewSessionIsDrawnFromTheCallersSeatWhileAGuestIsToMove(t *testing.T) {
	r := serve(t, nil)
	path := r.create(object{"game": "fleet", "opponents": "guest", "seat": 1, "seed": 0})
	require.Equal(t, http.StatusAccepted, r.call("GET "+path+"/observe", nil).status)
	assert.Equal(t, r.ok("GET "+path+"/render?player=1", nil), r.ok("GET "+path+"/render", nil))
}
