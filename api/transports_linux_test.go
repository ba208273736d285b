package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/batch"
	"longline/env/bitset"
	"longline/env/games"
)

func withLinks(c *Config) { c.Links = true }

func pickOne[T any](r *env.Rand, among ...T) T { return among[r.IntN(len(among))] }

func randomOptions(r *env.Rand) map[string]any {
	body := map[string]any{
		"game": pickOne(r, append(games.Names(), "fleet", "fleet")...), "seed": 7, "num_envs": pickOne(r, 1, 2, 5, 5, 70),
		"autoreset":         pickOne(r, batch.NextStep, batch.SameStep, batch.SameStep, batch.Disabled),
		"on_illegal":        pickOne(r, batch.Refuse, batch.Forfeit),
		"max_episode_steps": pickOne(r, 0, 0, 1, 9),
		"record":            pickOne(r, 0, 3),
		"extras":            slices.DeleteFunc([]string{batch.Winners, batch.State, batch.Events}, func(string) bool { return r.IntN(2) == 0 }),
	}
	if game := body["game"]; game == "fleet" || game == "kalapaniikki" || game == "auction" {
		players := 2 + r.IntN(3-int(bitset.Bit(game == "kalapaniikki")))
		opponents := make([]string, pickOne(r, 0, 1, players-1, players-1))
		for i := range opponents {
			opponents[i] = pickOne(r, "random", "heuristic", batch.Guest, batch.Guest)
		}
		config := map[string]any{"players": players}
		if game != "auction" {
			config["reward"] = pickOne(r, "win", "score", "margin")
		}
		body["config"], body["opponents"], body["seat"] = config, opponents, r.IntN(players)*min(len(opponents), 1)
	}
	return body
}

// The points at which a client is interrupted, after which it sends the request again.
const (
	never             = "never"
	beforeTheReply    = "before the reply"
	afterTheReply     = "after the reply"
	whileGuestsThink  = "while the guests think"
	whenTheLinkBreaks = "when the link breaks"
)

// caller plays one session through one transport.
type caller struct {
	*rig
	name, path string
	send       transport
	link       *linkClient
	seq        int
}

// change returns the frame, once the guests have been answered.
func (c *caller) change(verb batch.Verb, body map[string]any, point string) table {
	body = maps.Clone(body)
	body["seq"], c.seq = c.seq, c.seq+1
	send := c.send
	switch {
	case point == afterTheReply:
		send(verb, body)
	case c.link != nil && (point == beforeTheReply || point == whenTheLinkBreaks):
		c.link.send(verb, body)
		c.link.signal(nil)
		c.link.await()
		if point == whenTheLinkBreaks {
			send = c.byMsgpack(c.path)
		}
	}
	return c.answerGuests(send(verb, body), point)
}

func (c *caller) answerGuests(reply table, point string) table {
	delete(reply, "seq")
	rows := len(reply["guests"])
	if rows == 0 {
		return reply
	}
	if point == whileGuestsThink {
		copied := c.create(map[string]any{"snapshot": c.snapshot(c.path)})
		for _, path := range []string{c.path, copied} {
			again := tableOf(decode[any](c.t, []byte(c.observe(path))))
			delete(again, "seq")
			require.Equal(c.t, reply, again, "the guests' rows, %s", c.name)
		}
		c.ok("DELETE "+copied, nil)
	}
	masks, actions := slices.Collect(slices.Chunk(reply["mask"], len(reply["mask"])/rows)), []int(nil)
	for obs := range slices.Chunk(reply["obs"], len(reply["obs"])/rows) {
		actions = append(actions, guestsMove(obs, masks[len(actions)]))
	}
	return c.change(batch.Answer, map[string]any{"actions": actions}, point)
}

func TestEveryTransportGivesTheReferencesFramesForAnyOptions(t *testing.T) {
	server, r := serve(t, withLinks), env.Rand(0)
	socket, cases := server.serveSocket(), 200
	if testing.Short() || raceDetector {
		cases = 24
	}
	for i := range cases {
		options := randomOptions(&r)
		steps := 400 / (options["num_envs"].(int) + 2)
		if i == 0 { // enough for several threads
			options["game"], options["num_envs"], options["config"], options["opponents"], options["seat"] = "fleet", 600, nil, []string{batch.Guest}, 1
			steps = 4
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			described, _ := json.Marshal(options)
			t.Logf("%s", described)
			own := *server
			own.t = t
			compareTransports(t, &own, socket, options, steps, &r)
		})
	}
}

func compareTransports(t *testing.T, server *rig, socket string, options map[string]any, steps int, r *env.Rand) {
	t.Helper()
	callers := []*caller{{name: "JSON"}, {name: "msgpack"}, {name: "shared memory"}}
	for _, c := range callers {
		c.rig, c.path = server, server.create(options)
		defer server.ok("DELETE "+c.path, nil)
	}
	callers[2].link = openLink(t, socket, callers[2].path, "")
	callers[0].send, callers[1].send, callers[2].send = server.byJSON(callers[0].path), server.byMsgpack(callers[1].path), callers[2].link.call

	s, want := server.session(callers[0].path), table{}
	seating, err := batch.NewSeating(s.Game, s.Options)
	require.NoError(t, err)
	envs := make([]reference, s.Options.NumEnvs)
	for i := range envs {
		envs[i] = reference{Match: env.NewMatch(s.Game), options: s.Options, seating: seating}
		envs[i].deal(uint64(7 + i))
		envs[i].stay(want)
	}
	verb, body := batch.Reset, map[string]any{"seed": 7}
	for step := range steps {
		point := pickOne(r, never, never, never, never, beforeTheReply, afterTheReply, whileGuestsThink, whenTheLinkBreaks)
		for k, c := range callers {
			got := c.change(verb, body, point)
			if k == 0 && got[batch.Events] != nil { // the reference has none, and Python's tests check them
				want[batch.Events] = got[batch.Events]
			}
			for column := range want {
				require.True(t, slices.Equal(want[column], got[column]), "%s of step %d by %s, interrupted %s", column, step, c.name, point)
			}
			require.Len(t, got, len(want))
		}
		verb, body, want = randomChange(r, envs)
	}
}

// randomChange makes one in the references, and returns it with their frame.
func randomChange(r *env.Rand, envs []reference) (batch.Verb, map[string]any, table) {
	frame, only, actions, some, resets := table{}, make([]bool, len(envs)), make([]int, len(envs)), r.IntN(4) == 0, r.IntN(40) == 0
	for i := range envs {
		e := &envs[i]
		if only[i] = !some || r.IntN(2) == 0; resets {
			e.reset(frame, only[i])
			continue
		}
		if e.options.OnIllegal == batch.Forfeit && r.IntN(30) == 0 {
			actions[i] = r.IntN(len(e.Game.Actions))
		} else if !e.Over() {
			actions[i] = e.Legal.Pick(r)
		}
		e.step(frame, only[i], actions[i])
	}
	body := map[string]any{}
	if some {
		body["only"] = only
	}
	if resets {
		return batch.Reset, body, frame
	}
	body["actions"] = actions
	return batch.Step, body, frame
}

func TestALinkScalesObservationsByTheirHighestValues(t *testing.T) {
	server := serve(t, withLinks)
	socket := server.serveSocket()
	for _, name := range games.Names() {
		path := server.create(map[string]any{"game": name, "num_envs": 3})
		scaled := openLink(t, socket, path, "?scaled").call(batch.Reset, map[string]any{"seed": 1})
		high, want := server.session(path).Game.High(), table{}
		for i, number := range server.byJSON(path)(batch.Reset, map[string]any{"seed": 1})["obs"] {
			put(want, "obs", float32(number)/high[i%len(high)])
		}
		require.Equal(t, want["obs"], scaled["obs"], name)
	}
}
