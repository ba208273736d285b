package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files/filetest"
	"longline/env"
)

func TestFilesReadAsPeopleSaveThem(t *testing.T) {
	build := func(path string) *env.Game {
		config, err := Read(path)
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
	config, err := Read(path)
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
		config, err := Read(filetest.Save(t, c[0], c[1]))
		if err == nil {
			_, err = Game("backpack", config)
		}
		assert.ErrorContains(t, err, c[2])
	}
}
