package config

import (
	"encoding/json"
	"maps"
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

func TestAnEditAnywhereInWhatGamesPrintedCounts(t *testing.T) {
	type keys = map[string]any
	const days, reward = "max_days", "reward"
	for _, c := range []struct {
		printed, top, first, second, want keys
		unsummed                          bool // as the first release printed it
		warning, refusal                  string
	}{
		{top: keys{days: 9}, want: keys{days: 9}},
		{first: keys{days: 9}, want: keys{days: 9}},
		{second: keys{days: 9}, want: keys{days: 9}},
		{top: keys{"Players": 2}, first: keys{reward: "score"}, second: keys{days: 9}, want: keys{"players": 2, reward: "score", days: 9}},
		{printed: keys{days: 20}, first: keys{days: 9}, want: keys{days: 9}},
		{printed: keys{days: 20}, second: keys{days: 60}, want: keys{days: 60}},
		{printed: keys{days: 20}, first: keys{days: 60}, want: keys{days: 60}},
		{second: keys{reward: "score"}, want: keys{reward: "score"}},
		{printed: keys{reward: "score"}, first: keys{reward: "margin"}, want: keys{reward: "margin"}},
		{printed: keys{reward: "score"}, first: keys{reward: "win"}, want: keys{reward: "win"}},
		{printed: keys{reward: "score"}, second: keys{reward: "win"}, want: keys{reward: "win"}},
		{printed: keys{days: 20}, top: keys{days: 9}, want: keys{days: 9}},
		{unsummed: true, first: keys{days: 9}, want: keys{days: 9}},
		{unsummed: true, printed: keys{days: 20}, top: keys{days: 9}, want: keys{days: 9}},
		{unsummed: true, second: keys{days: 9}, want: keys{days: 60}, warning: "spec.config.max_days is 9; the first is used"},
		{top: keys{"max_day": 9}, want: keys{days: 60}, warning: `"max_day" is no key`},
		{top: keys{days: 9}, first: keys{days: 8}, refusal: "max_days is 9, but config.max_days is 8"},
		{first: keys{days: 9}, second: keys{days: 8}, refusal: "config.max_days is 9, but spec.config.max_days is 8"},
	} {
		g, err := Game("kalapaniikki", plain(c.printed))
		require.NoError(t, err)
		document := plain(keys{"name": g.Game, "config": g.Config, "spec": g.Spec}).(keys)
		if !c.unsummed {
			document[checksumsKey] = Checksums(g.Config)
		}
		maps.Copy(document, c.top)
		maps.Copy(document["config"].(keys), c.first)
		maps.Copy(document["spec"].(keys)["config"].(keys), c.second)
		text, err := json.Marshal(document)
		require.NoError(t, err)

		g, warnings, err := read(t, "kalapaniikki", "printed.json", string(text))
		if c.refusal != "" {
			assert.ErrorContains(t, err, c.refusal)
			continue
		}
		require.NoError(t, err, c)
		assert.Subset(t, plain(g.Config), plain(c.want), c)
		assert.Equal(t, c.warning != "", len(warnings) > 0, "%v: %v", c, warnings)
		assert.Contains(t, strings.Join(warnings, ""), c.warning)
	}
}

func TestEditsToDifferentEntriesOfTheTwoCopiesAreJoined(t *testing.T) {
	merged, err := merge("config.lakes", []any{"mine", "b", "c"}, []any{"a", "b", "yours"}, []any{"a", "b", "c"})
	require.NoError(t, err)
	assert.Equal(t, []any{"mine", "b", "yours"}, merged)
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
