package main

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/cmd/longline/bench"
	"longline/encoding/files/filetest"
	"longline/env/arena"
	"longline/env/games"
	"longline/env/report"
)

func try(t *testing.T, stdin, line string) (string, error) {
	t.Helper()
	var out strings.Builder
	err := run(t.Context(), strings.NewReader(stdin), &out, io.Discard, strings.Fields(line))
	return out.String(), err
}

func say(t *testing.T, line string) string {
	t.Helper()
	out, err := try(t, "", line)
	require.NoError(t, err)
	return out
}

func sayJSON[T any](t *testing.T, line string) (v T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(say(t, line+" --json")), &v))
	return v
}

func write(t *testing.T, name, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
}

func TestFromArenaToReport(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, game := range games.Names() {
		write(t, "defaults.json", say(t, "games --json "+game))
		result := sayJSON[arena.Result](t, "arena "+game+" heuristic random --games 24 --config defaults.json --out games.jsonl.gz")
		assert.Greater(t, result.Bots[0].MeanScore, result.Bots[1].MeanScore)
		assert.Contains(t, say(t, "replay --check games.jsonl.gz"), "ok: 24 games")
		assert.Contains(t, say(t, "replay --game 2 games.jsonl.gz"), "Game over")
		assert.Contains(t, say(t, "report games.jsonl.gz --rows --csv out --plots out"), "seats by agent")
		assert.FileExists(t, "out/seats_by_agent.png")

		table, err := os.ReadFile("out/seats_by_agent.csv")
		require.NoError(t, err)
		score, _ := json.Marshal(result.Bots[0].MeanScore)
		assert.Contains(t, strings.Split(string(table), "\n")[1], ","+string(score)+",", "the report and the arena agree")
	}
}

func TestAReportsIntervalDoesNotShrinkWhenTheSameInstancesComeAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "three.yaml", "instances:\n"+
		"- {board: ['##'], pieces: [{shape: ['##'], value: 1}]}\n"+
		"- {board: ['##'], pieces: [{shape: ['##'], value: 5}]}\n"+
		"- {board: ['##'], pieces: [{shape: ['##'], value: 20}]}\n")
	say(t, "arena backpack heuristic --config three.yaml --out once.jsonl")
	write(t, "often.jsonl", strings.Repeat(filetest.Read(t, "once.jsonl"), 30))
	interval := func(file string) report.Interval {
		summaries := sayJSON[struct{ Summaries []report.Summary }](t, "report "+file).Summaries
		return summaries[len(summaries)-1].Groups[0].Means["score"].CI95
	}
	once, often := interval("once.jsonl"), interval("often.jsonl")
	assert.Greater(t, once[1], 20.0)
	assert.InDeltaSlice(t, once[:], often[:], 1e-9)
}

func TestGamesPrintsTheConfigOnce(t *testing.T) {
	printed := say(t, "games kalapaniikki --json --set max_days=1234")
	assert.Equal(t, 1, strings.Count(printed, `"max_days": 1234`))
	assert.NotContains(t, printed, "checksum")
}

func TestAReportHasARowForEachLot(t *testing.T) {
	t.Chdir(t.TempDir())
	say(t, "arena fleet random random --games 40 --set auction=second_price --out games.jsonl")
	report := sayJSON[struct{ Tables []struct{ Rows [][]any } }](t, "report games.jsonl --rows")
	lines, err := os.ReadFile("games.jsonl")
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(report.Tables[0].Rows), strings.Count(string(lines), `"open `))
	for _, lot := range report.Tables[0].Rows {
		license, bids, price, lost := lot[2], strings.Fields(lot[4].(string)), lot[6].(float64), lot[7].(float64)
		assert.Less(t, lost, 3.0, "no card is worth more than $3")
		if license == "cod" && (len(bids) == 1 || strings.HasSuffix(bids[1], "pass")) {
			assert.InDelta(t, 4, price, 0)
		}
	}
}

func TestSolve(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "a.json", `{"board": [".....", "#####", "#####", "#####", "#####"], "pieces": [{"shape": ["###"], "count": 0}, {"shape": ["##"], "count": 10}]}`)
	assert.Contains(t, say(t, "solve a.json --count"), "95 ways")
	best := sayJSON[solution](t, "solve a.json")
	assert.Equal(t, 20, *best.Value)
	assert.True(t, best.Proved)
	assert.Equal(t, placement{Piece: 1, Label: "A", Orientation: best.Placements[0].Orientation, Row: 1}, best.Placements[0])
	assert.Contains(t, say(t, "solve a.json --budget 3"), "NOT proved")
	stopped := sayJSON[solution](t, "solve a.json --budget 3")
	assert.Equal(t, []int{6, 20}, []int{*stopped.Value, *stopped.Bound})
}

func TestSolveTakesOneProblemOfAnORLibraryFile(t *testing.T) {
	t.Chdir(t.TempDir())
	// The first must take a piece of no worth, the second's sheet is past the limit, and the third's pieces may not be turned.
	write(t, "a.txt", "4\n2 10 9\n10 5 1 1 0\n5 3 0 9 7\n1 40 70\n1 1 0 1 1\n1 12 8\n8 12 0 1 5\n1 9 9\n5 5 2 2 1\n")
	assert.Equal(t, 14, *sayJSON[solution](t, "solve a.txt --instance 1").Value)
	write(t, "b.txt", "1  1  4 2  2 1 2 4 3")
	assert.Regexp(t, "^1 ways", say(t, "solve b.txt --count"))
	assert.Empty(t, sayJSON[solution](t, "solve a.txt --instance 3").Placements)
	for line, want := range map[string]string{
		"solve a.txt":                          "holds 4 instances",
		"solve a.txt --instance 0":             "must be 1 to 4",
		"solve a.txt --instance 2":             "problem 2: its bounding box is 70 by 40, over the limit of 1024",
		"games backpack --set instances=a.txt": "over the limit of 1024",
	} {
		_, err := try(t, "", line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestThatNoPackingExistsIsAResult(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "squares.txt", "1  1  9 9  5 5 2 2 1")
	write(t, "small.yaml", `{board: ["###"], pieces: [{shape: ["##"], count: 2, required: true}]}`)
	for _, file := range []string{"squares.txt", "small.yaml"} {
		assert.Regexp(t, "^no packing exists.*: proved", say(t, "solve "+file))
		none := sayJSON[solution](t, "solve "+file)
		assert.Equal(t, solution{Placements: []placement{}, Board: none.Board, Proved: true, Nodes: none.Nodes}, none)
	}
	write(t, "long.yaml", `{board: ["######"], pieces: [{shape: ["##"], count: 3, required: true}]}`)
	assert.Contains(t, say(t, "solve long.yaml --budget 1"), "one may exist")
	assert.False(t, sayJSON[solution](t, "solve long.yaml --budget 1").Proved)
}

func TestSolveReadsTheFilesOfOneCuttingProblem(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]int{
		" 2 \n 6 4 \n 3 2 3 10 \n 1 2 9 2 \n": 36, // three of the first kind, and three of the second
		"12\n6 4\n3 2 3 10\n1 2 9 2\n":        36, // the first number counts copies
		"2\n6 4\n3 2 10\n1 2 2\n":             40, // there are as many as fit
	} {
		write(t, "a.txt", text)
		best := sayJSON[solution](t, "solve a.txt")
		assert.Equal(t, []any{want, true}, []any{*best.Value, best.Proved}, text)
	}
	for text, want := range map[string]string{
		"3\n6 4\n3 2 3 10\n1 2 9 2\n": "line 1 says 3, but the file has 2 kinds of piece, in 12 copies",
		"2\n6 4\n3 2 3 10\n1 2 9\n":   "cut off after line 4, before the value of piece 2",
		"1\n40 70\n3 2 3 10\n":        "over the limit of 1024",
		"1\n250 250\n3 2 10\n":        "over the limit of 1024",
	} {
		write(t, "a.txt", text)
		_, err := try(t, "", "solve a.txt")
		assert.ErrorContains(t, err, want)
	}
}

func TestPlayInTheTerminal(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, game := range games.Names() {
		out, err := try(t, "dance\n"+strings.Repeat("\n", 500), "play "+game+" --seed 1 --out game.jsonl")
		require.NoError(t, err)
		assert.Contains(t, out, `"dance" is not legal now`)
		assert.Regexp(t, `(?s)\n\* (Seat|Piece|Item) .*Game over.*\nscore +-?\d`, out)
		assert.NotRegexp(t, `Seat [1-3] (draws a \w+ card|values|goes to)`, out)
		assert.Contains(t, say(t, "replay --check game.jsonl"), "ok: 1 games")
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		"games chess":                          `unknown game "chess"`,
		"games fleet --set players":            "must be KEY=VALUE",
		"arena fleet random --set players=5":   "players is 5",
		"arena fleet mcts:depth=3":             `no parameter "depth"`,
		"arena fleet random --out no/such/dir": "cannot write no/such/dir",
		"replay absent.jsonl":                  "absent.jsonl",
		"replay main.go --arrays ./main.go":    "is also the input",
		"solve main.go":                        "main.go: ",
		"play fleet --seat 4":                  "seat is 4",
		"bench --envs 0":                       "must be above 0",
		"serve --addr 0.0.0.0:0":               "give a --token",
		"serve --addr :0":                      "give a --token",
		"serve --max-memory lots":              "not a size",
		"serve --tls-cert a.pem":               "--tls-key",
	} {
		_, err := try(t, "", line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestServeAndBench(t *testing.T) {
	t.Setenv("LONGLINE_TOKEN", "from-a-variable")
	dir, err := os.MkdirTemp("", "ll") //nolint:usetesting // a socket's path must be short
	require.NoError(t, err)
	defer os.RemoveAll(dir)
	for _, addr := range []string{"127.0.0.1:0", "unix:" + filepath.Join(dir, "s")} {
		ctx, stop := context.WithCancel(t.Context())
		stdout, printed := io.Pipe()
		done := make(chan error)
		go func() { done <- run(ctx, nil, printed, io.Discard, []string{"serve", "--addr", addr}) }()
		line, err := bufio.NewReader(stdout).ReadString('\n')
		require.NoError(t, err)
		url := strings.TrimPrefix(line, "listening on ")

		assert.Equal(t, "ok\n", say(t, "health --addr "+url))
		assert.Contains(t, say(t, "bench backpack --envs 2 --seconds 0.01 --url "+url), "http")
		_, err = try(t, "", "bench backpack --token wrong --url "+url)
		require.ErrorContains(t, err, "token is missing or wrong")
		stop()
		require.NoError(t, <-done)
	}
	assert.Len(t, sayJSON[struct{ Results []any }](t, "bench fleet --envs 2 --threads 1 --seconds 0.01").Results, 4)
}

func TestSetReplacesAKeyOfTheFileInAnyLetterCase(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "config.yaml", "Players: 3")
	assert.Equal(t, 2, sayJSON[arena.Result](t, "arena fleet random --games 2 --config config.yaml --set players=2").Players)
}

func TestBenchCountsTheBytesOfAStep(t *testing.T) {
	results := sayJSON[struct{ Results []bench.Result }](t, "bench fleet --layers batch --envs 4 --threads 1 --seconds 0.01").Results
	assert.InDelta(t, 186+80/8, results[0].BytesPerStep, 0, "an observation and a packed mask")
}

func TestANetworksPathStandsForABot(t *testing.T) {
	const path = "../../encoding/networks/testdata/v1/fleet.safetensors"
	assert.Contains(t, say(t, "arena fleet random "+path+":temperature=1 --games 4"), "fleet.safetensors:temperature=1")
	_, err := try(t, "", "arena kalapaniikki random "+path)
	require.ErrorContains(t, err, `it is for "fleet"`)
	_, err = try(t, "", "play fleet --opponents none.safetensors")
	require.ErrorContains(t, err, "none.safetensors")
}

func TestTrainSaysWhatToInstall(t *testing.T) {
	for _, line := range []string{"train", "train --game auction --minutes 1", "train --help"} {
		_, err := try(t, "", line)
		assert.ErrorContains(t, err, "install the extra longline[train]", line)
	}
}
