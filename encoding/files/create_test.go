package files

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files/filetest"
	"longline/env/prose"
)

func write(f *Files, path string, content func(io.Writer) error) error {
	out, err := f.Create(path)
	if err != nil {
		return err
	}
	defer out.Discard()
	if err := content(out); err != nil {
		return err
	}
	return out.Commit()
}

func says(words string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, words)
		return err
	}
}

func names(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	return prose.Each(entries, fs.DirEntry.Name)
}

func TestAFailureLosesNothingAndLeavesNothingEvenThroughALink(t *testing.T) {
	path := filetest.Save(t, "games.jsonl", "earlier")
	link := filepath.Join(filepath.Dir(path), "latest")
	require.NoError(t, os.Symlink("games.jsonl", link))
	for _, name := range []string{path, link} {
		require.Error(t, write(new(Files), name, func(w io.Writer) error {
			return cmp.Or(says(strings.Repeat("half", 1<<16))(w), io.ErrUnexpectedEOF)
		}))
		assert.Equal(t, "earlier", filetest.Read(t, path))
	}
	assert.Equal(t, []string{"games.jsonl", "latest"}, names(t, filepath.Dir(path)))
}

func TestALinkIsFollowedAndAModeIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Symlink("target", "link"))
	require.NoError(t, write(new(Files), "link", says("first")))
	for _, mode := range []fs.FileMode{0o600, 0o666} {
		require.NoError(t, os.Chmod("target", mode))
		require.NoError(t, write(new(Files), "link", says("second")))
		info, err := os.Lstat("target")
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode())
	}
	assert.Equal(t, "second", filetest.Read(t, "target"))
}

func TestNoOutputReplacesAnInputWhicheverComesFirst(t *testing.T) {
	path, ignore := filetest.Save(t, "mine.json", "{}"), func(io.Reader) error { return nil }
	require.NoError(t, os.Link(path, path+".too"))
	stdin, err := os.Open(path)
	require.NoError(t, err)
	defer stdin.Close()
	for _, input := range []string{path, path + ".too", "-"} {
		f := &Files{Stdin: stdin}
		require.NoError(t, f.Open(input, ignore))
		require.ErrorIs(t, write(f, path, says("lost")), errAlsoInput)

		f = &Files{Stdin: stdin}
		out, err := f.Create(path)
		require.NoError(t, err)
		require.ErrorIs(t, f.Open(input, ignore), errAlsoInput)
		out.Discard()
	}
	assert.Equal(t, "{}", filetest.Read(t, path))
}

func TestAFullDiskIsReportedUnderTheFilesName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	assert.EqualError(t, write(new(Files), "/dev/full", says("lost")), "cannot write /dev/full: no space left on device")
}

func TestAnOpenDescriptorIsWrittenInPlace(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs /dev/fd")
	}
	held, err := os.CreateTemp(t.TempDir(), "")
	require.NoError(t, err)
	defer held.Close()
	require.NoError(t, write(new(Files), fmt.Sprint("/dev/fd/", held.Fd()), says("games")))
	data, err := io.ReadAll(io.NewSectionReader(held, 0, 100))
	require.NoError(t, err)
	assert.Equal(t, "games", string(data))
}
