package api

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"longline/encoding/wire"
	"longline/env/prose"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func keepingIn(dir string) func(*Config) { return func(c *Config) { c.StateDir = dir } }

// copyOf is the folder as a kill at this moment would leave it.
func copyOf(t *testing.T, dir string) string {
	t.Helper()
	other := t.TempDir()
	require.NoError(t, os.CopyFS(other, os.DirFS(dir)))
	return other
}

func TestSessionsSurviveARestart(t *testing.T) {
	const body = `{"game": "fleet", "num_envs": 2, "seed": 1}`
	dir, lone := t.TempDir(), serve(t, nil)
	want := lone.play(lone.create(body), 10)

	r := serve(t, keepingIn(dir))
	path, deleted := r.create(body, "Idempotency-Key", "k"), r.create(body)
	_, err := New(r.config, slog.Default())
	require.ErrorContains(t, err, "another server")
	r.play(path, 4)
	r.store.SaveChanged()
	last := object{"actions": r.suggest(path, "random"), "seq": 4}
	r.ok("POST "+path+"/step", last)
	r.ok("DELETE "+deleted, nil)
	r.stop()

	r = serve(t, keepingIn(dir))
	assert.Equal(t, want[4], string(r.ok("POST "+path+"/step", last)), "the last step can still be asked for again")
	assert.Equal(t, want[5:], r.play(path, 5))
	assert.Equal(t, path, r.create(body, "Idempotency-Key", "k"))
	r.refused(r.call("GET "+deleted, nil), "unknown_session", "deleted")
}

func TestAfterAKillNobodyGoesOnInSilence(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, keepingIn(dir))
	path := r.create(`{"game": "fleet", "seed": 1}`)
	r.play(path, 2)
	r.stop()
	r = serve(t, keepingIn(dir))
	r.play(path, 3)

	killed := copyOf(t, dir)
	serve(t, func(c *Config) { c.StateDir, c.MaxMemory = killed, 100 }).stop() // clean stops do not make it current,
	serve(t, keepingIn(killed)).stop()                                         // whether they had loaded it or not
	r = serve(t, keepingIn(killed))
	r.refused(r.call("POST "+path+"/step", `{"actions": [0], "seq": 5}`), "server_behind", "back at seq 2, not 5")
	r.refused(r.call("GET "+path+"/snapshot?seq=5", nil), "server_behind", "back at seq 2")
	r.refused(r.call("POST "+path+"/reset", nil), "server_behind", "send that seq")
	r.ok("POST "+path+"/reset", `{"seq": 2}`)
	r.play(path, 1)
}

func TestADamagedFileIsSetAside(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, keepingIn(dir))
	damaged, big, sound := r.create(`{"game": "fleet"}`), r.create(`{"game": "fleet", "num_envs": 9}`), r.create(`{"game": "fleet"}`)
	r.stop()
	file := func(path string) string { return sessionFileOf(dir, path) }
	require.NoError(t, os.Truncate(file(damaged), 300))

	r = serve(t, func(c *Config) { c.StateDir, c.MaxEnvs = dir, 8 })
	r.play(sound, 1)
	r.refused(r.call("GET "+damaged, nil), "session_failed", "could not be loaded")
	assert.Contains(t, r.logs.String(), "checksum is wrong")
	aside, err := filepath.Glob(file(damaged) + ".damaged-*")
	require.NoError(t, err)
	assert.Len(t, aside, 1)
	assert.FileExists(t, file(big), "a session that only breaks a limit waits for a higher one")
}

func sessionFileOf(dir, path string) string {
	return filepath.Join(dir, filepath.Base(path)+".session")
}

func TestSessionsAreSavedEverySoOften(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, func(c *Config) { c.StateDir, c.SaveInterval = dir, 10*time.Millisecond })
	path := r.create(`{"game": "fleet"}`)
	var saved []byte
	for range 2 {
		require.Eventually(t, func() bool {
			data, err := os.ReadFile(sessionFileOf(dir, path))
			fresh := err == nil && !bytes.Equal(data, saved)
			saved = data
			return fresh
		}, patience, poll)
		r.play(path, 1)
	}
}

func TestSessionsInLongSearchesHoldUpNoOthersSave(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, func(c *Config) { c.StateDir, c.MaxSims, c.SaveInterval = dir, 1e8, 0 })
	for range 6 {
		r.startSlowStep()
	}
	busy, conn := r.startSlowStep()
	path := r.create(`{"game": "fleet"}`)
	r.store.SaveChanged()
	assert.FileExists(t, sessionFileOf(dir, path))
	assert.NoFileExists(t, sessionFileOf(dir, busy))
	require.NoError(t, conn.Close())
	assert.Eventually(t, func() bool { return exists(sessionFileOf(dir, busy)) }, patience, poll, "it is saved as it finishes")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestAStoppingServerSavesFirstAndLeavesOnlyTheState(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, keepingIn(dir))
	path := r.create(`{"game": "fleet", "seed": 0}`)
	halfSent := r.dial("POST " + path + "/step HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 15\r\n\r\n")
	awaitReply(t, halfSent)
	go r.stop()
	require.Eventually(t, func() bool { return exists(sessionFileOf(dir, path)) }, 10*time.Second, poll, "well within its patience")
	_, err := io.WriteString(halfSent, `{"actions":[0]}`)
	require.NoError(t, err)
	r.stop()

	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"clean", "idle", filepath.Base(path) + ".session"}, prose.Each(entries, fs.DirEntry.Name))
	assert.EqualValues(t, 1, serve(t, keepingIn(dir)).session(path).Seq())
}

func TestIdleTimeCarriesOverARestartButTimeStoppedDoesNot(t *testing.T) {
	dir := t.TempDir()
	r := serve(t, keepingIn(dir))
	path := r.create(`{"game": "fleet"}`)
	r.store.SaveChanged()
	r.session(path).SetIdle(5 * time.Hour)
	r.stop()
	lastYear := time.Now().AddDate(-1, 0, 0)
	require.NoError(t, errors.Join(os.Chtimes(filepath.Join(dir, "idle"), lastYear, lastYear), os.Chtimes(sessionFileOf(dir, path), lastYear, lastYear)))
	assert.InDelta(t, 5, serve(t, keepingIn(dir)).session(path).Idle().Hours(), 0.1)
}

func TestAnIntactFileThatCannotBeLoadedStaysAndIsNamedForWhatItIs(t *testing.T) {
	dir := t.TempDir()
	var newer bytes.Buffer
	require.NoError(t, wire.WriteSummed(&newer, func(w *bufio.Writer) error { return wire.NewPacker(w).Encode(object{"version": 99, "novel": 1}) }))
	require.NoError(t, os.WriteFile(sessionFileOf(dir, "newer"), newer.Bytes(), 0o600))
	require.NoError(t, os.Mkdir(sessionFileOf(dir, "unreadable"), 0o700)) // which not even root can read
	r := serve(t, keepingIn(dir))
	for id, words := range map[string]string{"newer": "from a newer release", "unreadable": "its file cannot be read"} {
		r.refused(r.call("GET /v1/envs/"+id, nil), "session_failed", words)
		assert.True(t, exists(sessionFileOf(dir, id)))
	}
}

func TestASaveIsNeverRefusedForMemory(t *testing.T) {
	dir := t.TempDir()
	tight := func(c *Config) { c.StateDir, c.MaxMemory = dir, 16<<20 }
	r := serve(t, tight)
	path := r.create(`{"game": "fleet", "num_envs": 12000}`)
	r.refused(r.call("GET "+path+"/snapshot", nil), "limit_exceeded", "the snapshot")
	r.stop()
	serve(t, tight).ok("GET "+path, nil)
}
