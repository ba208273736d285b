package api

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env/games"
)

var sample = flag.String("sample", "", "add the missing samples of today's stored formats to this folder")

// Each folder in testdata was written by the first release of its format version,
// and is never changed: "go test ./api -run Stored -sample testdata/vN" adds one.
func TestStoredSamplesGiveTheirRecordedFuture(t *testing.T) {
	if *sample != "" {
		writeSamples(t, *sample)
	}
	folders, err := filepath.Glob("testdata/v*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		r := serve(t, keepingIn(copyOf(t, filepath.Join(folder, "state"))))
		frames, err := filepath.Glob(filepath.Join(folder, "*.frame.json"))
		require.NoError(t, err)
		require.GreaterOrEqual(t, len(frames), 9)
		for _, frame := range frames {
			r.checkSample(strings.TrimSuffix(frame, ".frame.json"))
		}
	}
}

// changedBots are the samples against a bot whose moves have changed since. They go on, but to another future.
var changedBots = []string{"search"}

// frameOf decodes a stored frame. Its state, if it has one, is of Fleet for four, whose version 1 showed every seat what is due.
func (r *rig) frameOf(stored []byte) object {
	const obsSize, due = 186, 35
	frame := decode[object](r.t, stored)
	extras, _ := frame["extras"].(object)
	states, _ := extras["state"].([]any)
	for i, state := range states {
		for seat := range 4 {
			if float64(seat) != frame["player"].([]any)[i] {
				state.([]any)[seat*obsSize+due] = 0.0
			}
		}
	}
	return frame
}

func (r *rig) checkSample(stem string) {
	r.t.Helper()
	read := func(suffix string) []byte {
		data, err := os.ReadFile(stem + suffix)
		require.NoError(r.t, err)
		return data
	}
	games := func(lines []byte) []object {
		games := decodeLines(r.t, laterKeys.ReplaceAll(lines, nil))
		for _, game := range games {
			delete(game, "version") // these are of the release that spells them out
			delete(game, "game_version")
		}
		return games
	}
	recorded := games(read(".jsonl"))
	var futures []string
	for _, path := range []string{string(read(".path")), r.create(object{"snapshot": read(".snapshot")})} {
		assert.Equal(r.t, r.frameOf(read(".frame.json")), decode[object](r.t, []byte(r.observe(path))), stem)
		assert.Equal(r.t, recorded, games(r.ok("GET "+path+"/transcripts", nil)), stem)
		futures = append(futures, r.play(path, 60)[59])
	}
	assert.Equal(r.t, futures[0], futures[1], stem)
	if !slices.Contains(changedBots, filepath.Base(stem)) {
		assert.Equal(r.t, r.frameOf(read(".later.json")), decode[object](r.t, []byte(futures[0])), stem)
	}
	r.create(object{"transcript": recorded[0], "move": len(recorded[0]["moves"].([]any))})
}

func writeSamples(t *testing.T, dir string) {
	t.Helper()
	// Many envs, so that every decision of a game is stored in some.
	samples := map[string]object{
		"sealed": {"game": "fleet", "num_envs": 24, "opponents": nil, "config": object{"players": 2, "auction": "second_price", "reward": "margin"}},
		"search": {"game": "fleet-auction", "opponents": []string{"mcts:sims=8", "Heuristic:jump=3"}, "seat": 1, "config": object{"players": 3}},
		"market": {"game": "kalapaniikki", "num_envs": 16, "autoreset": "next_step", "config": object{"players": 2, "max_days": 9, "finish_order": "random"}},
		"ended":  {"game": "fleet", "autoreset": "disabled", "on_illegal": "forfeit", "config": object{"players": 2}},
		"events": {"game": "fleet", "num_envs": 4, "opponents": nil, "extras": []string{"events", "state"}, "name": "a sample"},
		"guests": {
			"game": "auction", "num_envs": 4, "opponents": []string{"guest", "heuristic"}, "seat": 1, "extras": "events",
			"max_episode_steps": 4, "config": object{"players": 3, "lots": 2, "format": "english"},
		},
		"listed": {"game": "backpack", "extras": "instance", "config": object{"order": "free", "instances": []object{
			{"board": slices.Repeat([]string{"#########"}, 9), "pieces": []object{{"shape": []string{"###", "#.."}, "count": 9, "value": 300}}},
			{"board": []string{"####"}, "pieces": []object{{"shape": []string{"##"}, "count": 3}}},
		}}},
		"common": {"game": "auction", "num_envs": 6, "opponents": nil, "config": object{"players": 3, "lots": 2, "model": "mineral", "reveal": "price", "risk": 0.5}},
		"cargo": {"game": "boxes", "config": object{"goal": "bins", "order": "free", "lookahead": 2, "spaces": 6, "instances": object{
			"container": []int{400, 300}, "items": []object{{"name": "crate", "size": []int{260, 90}, "count": 5}, {"size": []int{70, 70}, "count": 4, "turn": "never"}},
		}}},
		"extras": {"game": "backpack", "num_envs": 12, "extras": "optimum", "config": object{"source": "planted", "width": 4, "height": 3}},
	}
	maps.Copy(samples, networkSamples())
	for _, game := range games.Names() {
		samples[game] = object{"game": game}
	}
	scratch := t.TempDir()
	r := serve(t, keepingIn(scratch))
	r.upload(sampleNetwork(t))
	for name, own := range samples {
		if exists(filepath.Join(dir, name+".snapshot")) {
			continue
		}
		body := object{"num_envs": 2, "seed": 1, "opponents": "heuristic", "record": 1, "autoreset": "same_step"}
		maps.Copy(body, own)
		path := r.create(body)
		r.play(path, 152)
		copied := r.create(object{"snapshot": r.snapshot(path)})
		require.NoError(t, os.MkdirAll(dir, 0o750))
		for suffix, data := range map[string][]byte{
			".path": []byte(path), ".snapshot": r.snapshot(path), ".jsonl": r.ok("GET "+path+"/transcripts", nil),
			".frame.json": []byte(r.observe(path)), ".later.json": []byte(r.play(copied, 60)[59]),
		} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name+suffix), data, 0o600))
		}
		r.ok("DELETE "+copied, nil)
	}
	r.stop()
	sessions, err := filepath.Glob(filepath.Join(scratch, "*"))
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "state"), 0o750))
	for _, file := range sessions {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		if kept := filepath.Join(dir, "state", filepath.Base(file)); !exists(kept) {
			require.NoError(t, os.WriteFile(kept, data, 0o600))
		}
	}
}

// networkSamples are sessions against networks: the experts, and a user's.
func networkSamples() map[string]object {
	return map[string]object{
		"expert-fleet":        {"game": "fleet", "opponents": []string{"expert", "expert:temperature=1", "heuristic"}, "seat": 2},
		"expert-kalapaniikki": {"game": "kalapaniikki", "opponents": "expert", "config": object{"max_days": 9}},
		"expert-search":       {"game": "fleet", "opponents": "mcts:net=expert,sims=6,horizon=4", "config": object{"players": 2}},
		"network":             {"game": "fleet", "opponents": "net-ce7c55a58151600631efeb78:temperature=1", "config": object{"players": 2}},
	}
}
