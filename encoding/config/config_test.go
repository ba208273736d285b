package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files"
	"longline/encoding/files/filetest"
	"longline/env"
	"longline/env/backpack"
	"longline/env/fleet"
)

func TestFilesReadAsPeopleSaveThem(t *testing.T) {
	build := func(path string) *env.Game {
		config, err := Read(new(files.Files), "kalapaniikki", path)
		require.NoError(t, err)
		g, err := Game("Kalapaniikki", config)
		require.NoError(t, err)
		return g
	}
	const clean = `{"players": 2, "finish_order": "rotate", "content": {"quests": [{"name": "särki", "vp": 1, "fish": {"roach": 2}}]}}`
	want := build(filetest.Save(t, "clean.json", clean))
	require.Contains(t, want.Actions, "quest särki")
	for name, text := range map[string]string{
		"a.json":  clean + "\n",
		"b.JSON":  "// mine\n" + strings.NewReplacer("players", "Players", "rotate", "ROTATE", "2}}]", "2.0,}, /* x */},]", "roach", "Roach").Replace(clean),
		"c.yml":   "---\nPLAYERS:\u00a02 # two\nfinish_order: rotate\ncontent:\n  quests:\n    - name: särki\n      vp: 1\n      fish: {roach: 2}\n",
		"no-type": clean,
	} {
		for form, saved := range filetest.Forms(t, text) {
			got := build(filetest.Save(t, name, saved))
			assert.Equal(t, want.Actions, got.Actions, "%s as %s", name, form)
			assert.Equal(t, want.Layout, got.Layout, "%s as %s", name, form)
		}
	}
}

func TestAConfigNamesFilesBesideIt(t *testing.T) {
	path := filetest.Save(t, "config.yaml", "Instances: mine.json\n")
	const instances = `{"version": 1, "instances": [{"board": ["##"], "pieces": [{"shape": ["#"], "value": 7}]}]}`
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "mine.json"), []byte(instances), 0o600))
	config, err := Read(new(files.Files), "backpack", path)
	require.NoError(t, err)
	g, err := Game("backpack", config)
	require.NoError(t, err)
	assert.Equal(t, 7, g.MaxScore)
}

func TestUnclearFilesSayWhy(t *testing.T) {
	for _, c := range [][3]string{
		{"a.json", "{\n  \"source\": day\n}", "a.json: broken JSON at line 2, column 13"},
		{"a.json", `{"width": "3"}`, "without quotes"},
		{"a.json", "", "the file is empty"},
		{"a.json", `{"width": 2, "width": 3}`, `"width" stands twice`},
		{"a.json", `{"width": 2, "Width": 3}`, `both "Width" and "width"`},
		{"a.yaml", "width: 2\nwidth: 3\n", "already defined"},
		{"a.yaml", "width: 2\n---\nwidth: 3\n", "more than one document"},
		{"a.yaml", "instances:\n  board:\n    - ##\n    - .#\n  pieces: []\n", "put shapes in quotes"},
		{"a.yaml", "instances: {version: 2, instances: []}", "version is 2, but must be 1"},
		{"a.yaml", "instances: gone.json", "gone.json"},
	} {
		config, err := Read(new(files.Files), "backpack", filetest.Save(t, c[0], c[1]))
		if err == nil {
			_, err = Game("backpack", config)
		}
		assert.ErrorContains(t, err, c[2])
	}
}

func read(t *testing.T, game, name, text string) (g *env.Game, warnings []string, err error) {
	t.Helper()
	tree, err := Read(&files.Files{Warn: func(w string) { warnings = append(warnings, w) }}, game, filetest.Save(t, name, text))
	if err == nil {
		g, err = Game(game, tree)
	}
	return g, warnings, err
}

func TestYAMLsWordsMeanWhatTheirKeyNeeds(t *testing.T) {
	g, _, err := read(t, "backpack", "a.yaml", `%YAML 1.2
---
lookahead: 01
instances:
  - name: 007
    board: ["###"]
    pieces:
      - &first {name: 1, shape: ["#"], value: 010, arrow: yes, required: Off, count: 0x2}
      - <<: *first
      - name: no
        shape: ["#"]
        value: !!int 09
        arrow: TRUE
      - name: |-
          5
        shape: ["#"]
        value: 1_0
`)
	require.NoError(t, err)
	got, err := json.Marshal(g.Config)
	require.NoError(t, err)
	const first = `{"name": "1", "shape": ["#"], "value": 10, "arrow": true, "count": 2}`
	assert.JSONEq(t, `{"source": "day", "width": 5, "height": 5, "lookahead": 1, "order": "given", "split": "all", "instances": [{"name": "007", "board": ["###"],
		"pieces": [`+first+`, `+first+`, {"name": "no", "shape": ["#"], "value": 9, "arrow": true}, {"name": "5", "shape": ["#"], "value": 10}]}]}`, string(got))
}

func TestAFileOfCommentsAloneIsRefusedAsEmpty(t *testing.T) {
	for name, text := range map[string]string{"a.yaml": "# later\n", "a.json": "// later\n", "a": "/* later */"} {
		for game, key := range map[string]string{"backpack": "instances", "fleet": "content"} {
			err := Inline(new(files.Files), game, map[string]any{key: filetest.Save(t, name, text)}, ".")
			assert.ErrorContains(t, err, "the file is empty", name)
		}
	}
}

func TestATildeIsTheHomeFolder(t *testing.T) {
	home := filepath.Dir(filetest.Save(t, "x.json", `{"boats": {"cod": {"vp": 9}}}`))
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	g, _, err := read(t, "fleet", "config.yaml", "content: ~/x.json")
	require.NoError(t, err)
	assert.Equal(t, 9, g.Config.(fleet.Config).Content.Boats.Cod.VP)
}

func TestNoEditInWhatGamesPrintedIsDropped(t *testing.T) {
	for text, refusal := range map[string]string{
		`{"config": {"players": 2}, "spec": {"players": 4}}`:                           "",
		`{"config": {"players": 2}, "spec": {"config": {"Players": 2.0}}}`:             "",
		`{"config": {"players": 2}, "players": 2}`:                                     "",
		`{"config": {"players": 2}, "spec": {"config": {"players": 4}}}`:               "config.players differs from spec.config.players",
		`{"config": {"players": 2}, "spec": {"config": {"players": 2, "setup": "x"}}}`: "config.setup differs from spec.config.setup",
		`{"config": {"players": 4}, "spec": {"players": 2}}`:                           "config.players differs from spec.players",
		`{"config": {"players": 2}, "Players": 3}`:                                     "config.players differs from the players at the top",
	} {
		g, warnings, err := read(t, "fleet", "printed.json", text)
		if refusal != "" {
			assert.ErrorContains(t, err, refusal)
			continue
		}
		require.NoError(t, err, text)
		assert.Equal(t, 2, g.Players)
		assert.Empty(t, warnings)
	}
	_, warnings, err := read(t, "fleet", "printed.json", `{"config": {}, "playres": 2}`)
	require.NoError(t, err)
	assert.Contains(t, strings.Join(warnings, ""), `"playres" is no key`)
}

func TestAFileThatIsNotUTF8NamesTheLine(t *testing.T) {
	for text, line := range map[string]string{
		"players: 2\r\n# s\xe4rki\r\n":         "line 2",
		"\uFEFFplayers: 2\r\r# s\xe4rki":       "line 3",
		strings.Repeat("#\n", 9000) + "# \xe4": "line 9001",
		"p\x00l\x00":                           "line 1",
	} {
		_, _, err := read(t, "fleet", "a.yaml", text)
		assert.ErrorContains(t, err, "a.yaml: "+line+" is not UTF-8 text: save the file as UTF-8")
	}
}

func TestOnlyAFileNamedJSONMustBeJSON(t *testing.T) {
	g, _, err := read(t, "fleet", "a.json5", "# mine\n{players: 2, reward: 'win',}")
	require.NoError(t, err)
	assert.Equal(t, 2, g.Players)
}

func TestAnORLibraryFileReadsAsInstances(t *testing.T) {
	build := func(text string) (*env.Game, error) {
		config := map[string]any{"instances": filetest.Save(t, "cut.txt", text)}
		if err := Inline(new(files.Files), "backpack", config, ""); err != nil {
			return nil, err
		}
		return Game("backpack", config)
	}
	const want = `[{"name": "problem 1", "board": ["###", "###"], "pieces": [{"shape": ["##"], "count": 3, "turn": false, "value": 300}]}]`
	for _, text := range []string{" 1 \n 1 \n 3 2 \n 2 1 0 3 300 \n", "# by 2\n1 1 3 2 2 1 0 3 300", "1,,\n1,,\n3,2\n2\t1;0,3,300 # one kind\n"} {
		for form, saved := range filetest.Forms(t, text) {
			g, err := build(saved)
			require.NoError(t, err, form)
			got, err := json.Marshal(g.Config.(backpack.Config).Instances)
			require.NoError(t, err)
			assert.JSONEq(t, want, string(got), form)
		}
	}
	for text, want := range map[string]string{
		"1\n2\n3 2\n2 1 0 3 300\n2 1\n":         "cut off after line 5, before the least copies of piece 2 of 2 in problem 1",
		"2000000000 1 3 2 2 1 0 3 300":          "before the number of kinds of piece in problem 2",
		"1 2000000000 3 2":                      "before the length of piece 1 of 2000000000",
		"1\n1\n3 2\n2 1.5 0 3 300":              `line 4: the width of piece 1 of 1 in problem 1 is "1.5"`,
		"1 1 3 2 2 1 0 3 300\n7":                `line 2: "7" follows the last of its 1 problems`,
		"1 1 2000000000 2000000000 2 1 0 3 300": "over the limit of 1024 squares",
		"1 1 3 2 2 0 0 3 300":                   "piece 1 of problem 1: it has a side of 0",
		"1 1 3 2 2 1 1 3 300":                   `("problem 1"): pieces[0] has a least number of copies`,
		"1 2 3 2 2 1 0 100 300 1 1 0 28 100":    "add up to 32800, over the limit of 32767",
	} {
		_, err := build(text)
		assert.ErrorContains(t, err, want)
	}
}
