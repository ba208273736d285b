package encoding

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"longline/env"
)

func save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// savedForms is the text as different tools would save it.
func savedForms(t *testing.T, text string) map[string]string {
	t.Helper()
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, err1 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, err2 := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	ansi, err3 := charmap.Windows1252.NewEncoder().String(windows)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err4 := io.WriteString(w, "\uFEFF"+windows)
	require.NoError(t, errors.Join(err1, err2, err3, err4, w.Close()))
	return map[string]string{
		"plain": text, "marked": "\uFEFF" + windows, "UTF-16": little, "unmarked UTF-16": little[2:], "big-endian": big, "ANSI": ansi,
		"old Mac": strings.ReplaceAll(text, "\n", "\r"), "blank lines": "\n\n" + text + "\n \n", "DOS": windows + "\x1a", "gzip": zipped.String(),
	}
}

func TestFilesReadAsPeopleSaveThem(t *testing.T) {
	build := func(path string) *env.Game {
		config, err := ReadConfig(path)
		require.NoError(t, err)
		g, err := NewGame("Kalapaniikki", config)
		require.NoError(t, err)
		return g
	}
	const clean = `{"players": 2, "finish_order": "rotate", "content": {"quests": [{"name": "särki", "vp": 1, "fish": {"roach": 2}}]}}`
	want := build(save(t, "clean.json", clean))
	require.Contains(t, want.Actions, "quest särki")
	for name, text := range map[string]string{
		"a.json":  clean + "\n",
		"b.JSON":  "// mine\n" + strings.NewReplacer("players", "Players", "rotate", "ROTATE", "2}}]", "2.0,}, /* x */},]", "roach", "Roach").Replace(clean),
		"c.yml":   "---\nPLAYERS:\u00a02 # two\nfinish_order: rotate\ncontent:\n  quests:\n    - name: särki\n      vp: 1\n      fish: {roach: 2}\n",
		"no-type": clean,
	} {
		for form, saved := range savedForms(t, text) {
			got := build(save(t, name, saved))
			assert.Equal(t, want.Actions, got.Actions, "%s as %s", name, form)
			assert.Equal(t, want.Layout, got.Layout, "%s as %s", name, form)
		}
	}
}

func TestAConfigNamesFilesBesideIt(t *testing.T) {
	path := save(t, "config.yaml", "Instances: mine.json\n")
	const instances = `{"version": 1, "instances": [{"board": ["##"], "pieces": [{"shape": ["#"], "value": 7}]}]}`
	require.NoError(t, os.WriteFile(filepath.Join(filepath.Dir(path), "mine.json"), []byte(instances), 0o600))
	config, err := ReadConfig(path)
	require.NoError(t, err)
	g, err := NewGame("backpack", config)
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
		config, err := ReadConfig(save(t, c[0], c[1]))
		if err == nil {
			_, err = NewGame("backpack", config)
		}
		assert.ErrorContains(t, err, c[2])
	}
}

func TestCreateLosesNothingOnFailure(t *testing.T) {
	path := save(t, "games.jsonl", "earlier")
	require.Error(t, Create(path, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrUnexpectedEOF
	}))
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(data))
}

func TestNamesStayTextInCSV(t *testing.T) {
	var b strings.Builder
	require.NoError(t, WriteCSV(&b, env.Table{Columns: []string{"name", "n"}, Rows: [][]any{{"=1+1", -1}, {"@a,\"b\"", nil}, {"pike", 0.5}}}))
	assert.Equal(t, "name,n\n'=1+1,-1\n\"'@a,\"\"b\"\"\",\npike,0.5\n", b.String())
}
