package transcript

import (
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"longline/encoding/files"
	"longline/encoding/files/filetest"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/replay"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func check(path string) (games int, err error) {
	err = new(files.Files).Open(path, func(r io.Reader) error {
		return Read(r, func(g *env.Game, recorded *replay.Transcript) error {
			games++
			played, err := replay.New(g, recorded)
			if err != nil {
				return err
			}
			return played.Finish(nil)
		})
	})
	return games, err
}

// These games were recorded by separate implementations of the rules, with the
// legal actions of every decision.
func TestRecordedGamesAgree(t *testing.T) {
	for file, want := range map[string]int{"fleet": 146, "kalapaniikki": 60} {
		games, err := check("../../testdata/" + file + ".jsonl.gz")
		require.NoError(t, err)
		assert.Equal(t, want, games)
	}
}

func firstGame(t *testing.T) (line string) {
	t.Helper()
	require.NoError(t, new(files.Files).Open("../../testdata/fleet.jsonl.gz", func(r io.Reader) error {
		data, err := io.ReadAll(r)
		line, _, _ = strings.Cut(string(data), "\n")
		return err
	}))
	return line
}

func TestTranscriptsReadAsPeopleSaveThem(t *testing.T) {
	line := firstGame(t)
	for form, text := range filetest.Forms(t, "// two games\n"+line+"\n"+strings.TrimSuffix(strings.ToUpper(line), "}")+",}\n") {
		games, err := check(filetest.Save(t, "games.txt", text))
		require.NoError(t, err, form)
		assert.Equal(t, 2, games, form)
	}
}

func TestTheFirstDisagreementIsNamed(t *testing.T) {
	line := firstGame(t)
	for want, spoil := range map[string]func(*replay.Transcript){
		`move 2 ("trade"): it is not legal`:      func(t *replay.Transcript) { t.Moves[1] = "trade" },
		"but the transcript says [0]":            func(t *replay.Transcript) { t.Legal[3] = []int{0} },
		"is to move, but the transcript says 7":  func(t *replay.Transcript) { t.Seats[2] = 7 },
		"the scores are":                         func(t *replay.Transcript) { t.Scores[0]++ },
		"the winners are":                        func(t *replay.Transcript) { t.Winners = []int{} },
		"the game is not over":                   func(t *replay.Transcript) { t.Moves, t.Seats, t.Legal = t.Moves[:9], nil, nil },
		"the game is already over":               func(t *replay.Transcript) { t.Moves, t.Seats, t.Legal = append(t.Moves, "pass"), nil, nil },
		"chance.boats runs out after 2 entries":  func(t *replay.Transcript) { t.Chance["boats"] = t.Chance["boats"][:2] },
		"were drawn":                             func(t *replay.Transcript) { t.Chance["boats"] = append(t.Chance["boats"], "cod") },
		`entry 1 of chance.licenses is "pub", w`: func(t *replay.Transcript) { t.Chance["licenses"][0] = "pub" },
		"the transcript says truncated":          func(t *replay.Transcript) { t.End = "truncated" },
		"it is from version 99 of fleet":         func(t *replay.Transcript) { t.GameVersion, t.Scores = 99, []int{} },
		"version is 3, but must be":              func(t *replay.Transcript) { t.Version = 3 },
	} {
		tree, err := files.Parse([]byte(line), nil, true)
		require.NoError(t, err)
		transcript, err := Bind(tree)
		require.NoError(t, err)
		spoil(transcript)
		spoiled, err := wire.Marshal(wire.JSON, transcript)
		require.NoError(t, err)
		_, err = check(filetest.Save(t, "games.jsonl", line+"\n\n"+string(spoiled)))
		require.ErrorContains(t, err, "games.jsonl: line 3, game 2: ")
		assert.ErrorContains(t, err, want)
	}
}

func TestACutFileIsReportedByLine(t *testing.T) {
	line := firstGame(t)
	_, err := check(filetest.Save(t, "cut.jsonl", line+"\n"+line[:100]))
	require.ErrorContains(t, err, "line 2, game 2: the file is cut off in the middle of this game")

	zipped, err := os.ReadFile("../../testdata/fleet.jsonl.gz")
	require.NoError(t, err)
	games, err := check(filetest.Save(t, "cut.jsonl.gz", string(zipped[:len(zipped)/2])))
	require.Positive(t, games)
	assert.ErrorContains(t, err, "line "+strconv.Itoa(games+1)+": the file is cut off")
}
