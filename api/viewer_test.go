package api

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/api/viewer"
	"longline/env/games"
)

func ofViewer(path string) string { return strings.Replace(path, "/v1/", "/viewer/", 1) }

func (r *rig) scene(path string) viewer.Scene {
	r.t.Helper()
	scene := decode[viewer.Scene](r.t, r.ok("GET "+ofViewer(path)+"/scene", nil))
	scene.Seq, scene.Episode = 0, 0
	return scene
}

func TestUndoGoesBackMoveByMoveEvenFromTheEnd(t *testing.T) {
	skipUnderRace(t)
	r := serve(t, nil)
	for _, game := range games.Names() {
		body := object{"game": game, "seed": 1, "opponents": "random", "record": 1, "extras": "events", "autoreset": "disabled"}
		path := r.create(body)
		scenes := []viewer.Scene{r.scene(path)}
		for scenes[len(scenes)-1].Ending == nil {
			r.play(path, 1)
			scenes = append(scenes, r.scene(path))
		}
		for i := len(scenes) - 2; i >= 0; i-- {
			undo := fmt.Sprintf("POST %s/undo?seq=%d", ofViewer(path), r.session(path).Seq())
			frame := r.ok(undo, nil)
			require.Equal(t, frame, r.ok(undo, nil), "a repeat is applied once")
			require.Equal(t, scenes[i], r.scene(path), game)
		}
		r.refused(r.call("POST "+ofViewer(path)+"/undo", nil), "invalid_request", "no move to take back")
		r.play(path, len(scenes)-1)
		assert.Equal(t, scenes[len(scenes)-1], r.scene(path), game)
	}
}

func TestASceneHoldsNothingThatItsSeatCannotSee(t *testing.T) {
	r := serve(t, nil)
	var seen [2][]string
	for _, bid := range []int{3, 7} {
		path := r.create(object{"game": "auction", "config": object{"players": 3}, "seed": 0, "record": 1, "extras": "events"})
		r.ok("POST "+path+"/step", object{"actions": []int{bid}})
		r.ok("POST "+path+"/step", object{"actions": []int{1}})
		for seat := range seen {
			seen[seat] = append(seen[seat], string(r.ok(fmt.Sprintf("GET %s/scene?player=%d", ofViewer(path), seat), nil)))
		}
	}
	assert.NotEqual(t, seen[0][0], seen[0][1])
	assert.Equal(t, seen[1][0], seen[1][1])
}

func TestThePagesFilesOpenNoOthersAndKeepToTheMemoryLimit(t *testing.T) {
	r := serve(t, func(c *Config) { c.MaxMemory = 64 << 20 })
	r.refused(r.call("POST /viewer/config?game=fleet", "content: viewer_test.go"), "invalid_request", "the name of another file")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err := w.Write(bytes.Repeat([]byte(" "), 20<<20))
	require.NoError(t, err)
	require.NoError(t, w.Close())
	for _, route := range []string{"POST /viewer/config?game=fleet", "POST /viewer/transcripts"} {
		r.refused(r.call(route, zipped.String()), "limit_exceeded", "--max-memory")
	}
	assert.Zero(t, r.sessions.Memory.Reserved())
}
