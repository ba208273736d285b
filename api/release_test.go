package api

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pin = flag.Bool("pin", false, "add the digests of new runs to testdata/frames.json")

// run is a session to make, and the bot whose moves the caller takes.
type run struct {
	create object
	bot    string
	steps  int
}

// pinnedRuns covers every game, autoreset mode, bot, reward and auction format.
func pinnedRuns(t *testing.T) map[string]run {
	t.Helper()
	runs := map[string]run{}
	add := func(game, config, bot string, steps int, options object) {
		create := object{"game": game, "config": decode[object](t, []byte(config)), "num_envs": 6, "seed": uint64(1<<64 - 3), "record": 4}
		maps.Copy(create, options)
		if own := create["config"].(object); game == "kalapaniikki" && own["content"] == nil {
			own["content"] = "first"
		}
		runs[fmt.Sprintf("%s %s %v as %s", game, config, options, bot)] = run{create, bot, steps}
	}
	for _, game := range []string{"fleet", "fleet-auction", "kalapaniikki", "backpack"} {
		for _, mode := range []string{"next_step", "same_step", "disabled"} {
			add(game, `{}`, "heuristic", 400, object{"autoreset": mode})
			add(game, `{}`, "random", 300, object{"autoreset": mode, "opponents": "heuristic"})
			add(game, `{}`, "reckless", 60, object{"autoreset": mode, "opponents": "random", "on_illegal": "forfeit"})
		}
		add(game, `{}`, "mcts:sims=40", 40, object{"num_envs": 2, "opponents": "mcts:sims=12,horizon=20,doubt=0"})
		add(game, `{}`, "mcts", 6, object{"num_envs": 1})
	}
	for _, game := range []string{"fleet", "fleet-auction"} {
		for _, auction := range []string{"english", "first_price", "second_price"} {
			add(game, `{"players":2,"reward":"score","auction":"`+auction+`"}`, "random", 300, object{"opponents": "heuristic", "seat": 1})
			add(game, `{"players":3,"reward":"margin","setup":"expert","auction":"`+auction+`"}`, "heuristic", 300,
				object{"opponents": []string{"heuristic:jump=3,shade=0.25,tuna=2", "random"}, "seat": 2})
			add(game, `{"players":2,"auction":"`+auction+`"}`, "mcts:sims=60", 60, object{"num_envs": 2})
		}
	}
	add("fleet", `{"content":{"boats":{"tuna":{"cash":9}},"licenses":{"tuna":{"copies":8,"min_bid":1}}}}`, "heuristic:value=2", 400, nil)
	add("kalapaniikki", `{"content":{}}`, "heuristic", 400, object{"opponents": "expert"})
	add("kalapaniikki", `{"players":1,"max_days":12}`, "heuristic:shop=0", 300, nil)
	add("kalapaniikki", `{"players":2,"gear_first":false,"finish_order":"rotate","reward":"score"}`, "heuristic", 300, nil)
	add("kalapaniikki", `{"finish_order":"random","reward":"margin","max_days":5}`, "random", 300, object{"autoreset": "same_step"})
	add("kalapaniikki", `{"players":2,"target_vp":1}`, "mcts:sims=60", 80, object{"num_envs": 2})
	for _, config := range []string{
		`{"split":"test"}`, `{"source":"planted","width":6,"height":3,"split":"train"}`, `{"source":"random","lookahead":1}`,
		`{"instances":[{"board":["..#","###","###"],"pieces":[{"shape":["#","#","#"],"required":true},{"shape":["##",".#"],"arrow":true,"value":7}]},` +
			`{"board":["#####"],"pieces":[{"shape":["#","#"],"count":3}]}]}`,
	} {
		for _, bot := range []string{"heuristic", "bottom-left", "optimal"} {
			add("backpack", config, bot, 60, object{"extras": "optimum", "autoreset": "same_step"})
		}
	}
	add("backpack", `{"source":"random","width":8,"height":8,"lookahead":0}`, "heuristic", 100, nil)
	for _, config := range []string{`{"source":"planted","width":11,"height":9,"order":"free"}`, `{"source":"random","width":10,"height":10,"lookahead":0,"split":"test"}`} {
		for _, bot := range []string{"heuristic", "bottom-left", "best-fit", "contact", "optimal:nodes=100000", "mcts:sims=16"} {
			add("backpack", config, bot, 70, object{"num_envs": 1})
		}
	}
	for _, config := range []string{`{}`, `{"goal":"bins","items":30,"order":"free","lookahead":"all","container":[900,700]}`, `{"goal":"strip","source":"cut","items":12,"support":0.5}`} {
		add("boxes", config, "heuristic", 70, object{"num_envs": 2, "autoreset": "same_step"})
		add("boxes", config, "mcts:sims=8", 12, object{"num_envs": 1})
	}
	for _, format := range []string{"first_price", "second_price", "all_pay", "english"} {
		add("auction", `{"players":4,"lots":3,"reserve":2,"format":"`+format+`"}`, "random", 40, object{"opponents": []string{"heuristic", "truthful", "mcts:sims=30"}})
		add("auction", `{"players":3,"overbid":false,"format":"`+format+`"}`, "random", 40, object{"extras": "events"})
	}
	for _, game := range []string{"fleet", "kalapaniikki", "backpack"} {
		add(game, `{}`, "heuristic", 200, object{"num_envs": 2, "extras": []string{"events", "state"}, "autoreset": "same_step"})
	}
	return runs
}

// A transcript is written as today's release does, with its versions and with the defaults of keys that came later.
var (
	versions  = regexp.MustCompile(`("version"|"kalapaniikki","game_version"):2`)
	laterKeys = regexp.MustCompile(`,"model":"private","ranges":null,"risk":1,"reveal":"bids"`)
)

// digest sums up, byte for byte, all the frames of a run in both formats, and its recorded games.
func (r *rig) digest(p run) string {
	r.t.Helper()
	info := decode[struct {
		ID   string
		Spec struct {
			Actions []string
			Fields  []struct {
				Name        string
				Offset, Max int
				Shape       []int
			}
		}
	}](r.t, r.ok("POST /v1/envs", p.create))
	path, sum := "/v1/envs/"+info.ID, sha256.New()
	fmt.Fprint(sum, info.Spec)
	for step := range p.steps {
		actions := r.suggest(path, strings.Replace(p.bot, "reckless", "random", 1))
		if p.bot == "reckless" {
			actions[step%len(actions)] = step % len(info.Spec.Actions)
		}
		body, some := object{"actions": actions}, make([]bool, len(actions))
		for i := range some {
			some[i] = (i+step)%3 == 0
		}
		if step%7 == 6 {
			body["only"] = some
		}
		sum.Write(r.ok("POST "+path+"/step?mask=bits", body, "Accept", "application/msgpack"))
		if step%20 == 0 {
			sum.Write(r.ok("GET "+path+"/observe", nil))
			sum.Write(r.ok("GET "+path+"/observe?player=0&mask=bits", nil))
			sum.Write(r.ok("GET "+path+"/observe?player=0", nil, "Accept", "application/msgpack"))
		}
		if step == p.steps*3/4 {
			sum.Write(r.ok("POST "+path+"/reset", object{"only": some}))
		}
	}
	sum.Write(versions.ReplaceAll(laterKeys.ReplaceAll(r.ok("GET "+path+"/transcripts", nil), nil), []byte(`$1:1`)))
	return fmt.Sprintf("%x", sum.Sum(nil)[:12])
}

// A digest changes only with a line in CHANGELOG.md: when a game's version rises, or a bot of its run changes.
func TestSeedsGiveTheFramesOfTheirRelease(t *testing.T) {
	skipUnderRace(t)
	const file = "testdata/frames.json"
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	pinned, got, r := decode[map[string]string](t, data), map[string]string{}, serve(t, nil)
	for name, p := range pinnedRuns(t) {
		got[name] = r.digest(p)
		if *pin && pinned[name] == "" {
			pinned[name] = got[name]
		}
	}
	assert.Equal(t, pinned, got)
	if *pin {
		data, err = json.MarshalIndent(pinned, "", "  ")
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, append(data, '\n'), 0o600))
	}
}
