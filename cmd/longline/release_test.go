package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each file in testdata/v1/printed is a command line, and what it prints. The files that the
// commands read are a release's. The output changes only with a line in CHANGELOG.md.
func TestCommandsPrintWhatIsPinned(t *testing.T) {
	t.Chdir("testdata/v1")
	files, err := filepath.Glob("printed/*")
	require.NoError(t, err)
	require.Len(t, files, 14)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		line, want, _ := strings.Cut(strings.TrimPrefix(string(data), "$ longline "), "\n")
		got := say(t, line)
		if !strings.HasSuffix(line, "--json") {
			assert.Equal(t, want, got, line)
			continue
		}
		var wantTree, gotTree any
		require.NoError(t, json.Unmarshal([]byte(want), &wantTree))
		require.NoError(t, json.Unmarshal([]byte(got), &gotTree))
		assertHolds(t, wantTree, gotTree, file)
	}
}

func TestStoredTranscriptsReplay(t *testing.T) {
	files, err := filepath.Glob("testdata/v1/*.jsonl.gz")
	require.NoError(t, err)
	require.Len(t, files, 8)
	for _, file := range files {
		assert.Contains(t, say(t, "replay --check "+file), "agree with the rules")
	}
}

func TestWhatEachReleasePrintedOfAGameIsAConfig(t *testing.T) {
	fleet := sayJSON[struct{ Config struct{ Players int } }](t, "games fleet --config testdata/v1/games-fleet-1.json.gz")
	assert.Equal(t, 3, fleet.Config.Players)
	const kalapaniikki = "games kalapaniikki --json --"
	printed := say(t, kalapaniikki+"config testdata/v1/games-kalapaniikki-2.json.gz")
	assert.Equal(t, say(t, kalapaniikki+"set players=2 --set content=testdata/v1/games-kalapaniikki-2.json.gz"), printed)
	assert.NotEqual(t, say(t, kalapaniikki+"set players=2"), printed)
}

// assertHolds lets objects gain keys, and numbers differ as processors round them.
func assertHolds(t *testing.T, want, got any, path string) {
	t.Helper()
	require.IsType(t, want, got, path)
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			assertHolds(t, value, got.(map[string]any)[key], path+"."+key)
		}
	case []any:
		require.Len(t, got, len(want), path)
		for i, value := range want {
			assertHolds(t, value, got.([]any)[i], fmt.Sprintf("%s[%d]", path, i))
		}
	case float64:
		assert.InDelta(t, want, got, 1e-9, path)
	default:
		assert.Equal(t, want, got, path)
	}
}
