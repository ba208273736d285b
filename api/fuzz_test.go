package api

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzRequests sends any body to create, reset, step and fork, in both formats.
func FuzzRequests(f *testing.F) {
	for route, body := range []object{
		{"game": "fleet", "num_envs": 2, "seed": []int{1, 2}, "opponents": "heuristic:jump=2", "config": object{"players": 2}, "record": 1},
		{"seed": 5, "only": []bool{true, false}, "seq": 0},
		{"actions": object{"dtype": "int16", "shape": []int{2}, "data": make([]byte, 4)}, "only": nil},
		{"envs": []int{1, 1}, "redraw": true, "seed": 1, "opponents": "random", "extras": "events", "name": "x"},
	} {
		f.Add(uint8(route), true, []byte(pack(f, body)))
	}
	f.Add(uint8(0), false, []byte(`{"game": "backpack", "extras": "optimum", "config": {"source": "planted", "lookahead": 1}}`))
	f.Add(uint8(2), false, []byte(`{"actions": [0, 0], "seq": 0, "only": [true, false]}`))
	config := Defaults()
	config.MaxEnvs, config.MaxSims, config.MaxNodes, config.MaxMemory = 8, 4, 1000, 16<<20
	s, err := New(config, slog.Default())
	require.NoError(f, err)
	post := func(path, contentType string, body []byte) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequestWithContext(context.Background(), http.MethodPost, path, bytes.NewReader(body)), httptest.NewRecorder()
		request.Header.Set("Content-Type", contentType)
		s.ServeHTTP(reply, request)
		return reply
	}
	f.Fuzz(func(t *testing.T, route uint8, msgpack bool, body []byte) {
		post("/v1/envs", "", []byte(`{"game": "fleet", "num_envs": 2, "seed": 0}`))
		target := s.sessions.All()[0]
		path := []string{"/v1/envs", "/v1/envs/" + target.ID + "/reset", "/v1/envs/" + target.ID + "/step", "/v1/envs/" + target.ID + "/fork"}[route%4]
		reply := post(path, map[bool]string{true: "application/msgpack"}[msgpack], body)
		require.Less(t, reply.Code, 500, reply.Body)
		if refusal := decode[errorReply](t, reply.Body.Bytes()).Error; reply.Code >= 400 {
			require.Equal(t, statuses[refusal.Code], reply.Code)
			require.Zero(t, target.Seq())
		}
		for _, made := range s.sessions.All() {
			s.sessions.End(made, nil)
		}
		require.Zero(t, s.sessions.Memory.Reserved())
	})
}
