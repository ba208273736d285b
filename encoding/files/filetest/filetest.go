// Package filetest saves and reads files for tests.
package filetest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// Save writes a file in a folder of its own, and returns its path.
func Save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Read returns a file's text.
func Read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path) //nolint:gosec // a test's own file
	require.NoError(t, err)
	return string(data)
}

// Forms is the text as different tools would save it.
func Forms(t *testing.T, text string) map[string]string {
	t.Helper()
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	little, err1 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	big, err2 := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, err3 := io.WriteString(w, "\uFEFF"+windows)
	require.NoError(t, errors.Join(err1, err2, err3, w.Close()))
	return map[string]string{
		"plain": text, "marked": "\uFEFF" + windows, "UTF-16": little, "big-endian": big,
		"old Mac": strings.ReplaceAll(text, "\n", "\r"), "blank lines": "\n\n" + text + "\n \n", "DOS": windows + "\x1a", "gzip": zipped.String(),
	}
}
