package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/encoding/files/filetest"
	"longline/env/arena"
)

// both runs a command, and returns what it printed on each stream.
func both(ctx context.Context, line string) (stdout, stderr string, err error) {
	var out, complaints strings.Builder
	err = run(ctx, strings.NewReader(""), &out, &complaints, strings.Fields(line))
	return out.String(), complaints.String(), err
}

func TestOneBotAloneGetsGamesThatDiffer(t *testing.T) {
	for _, bots := range []string{"heuristic", "heuristic Heuristic:jump=1"} {
		games, standings, err := both(t.Context(), "arena fleet "+bots+" --games 400 --out -")
		require.NoError(t, err)
		assert.Contains(t, standings, "400 games on 400 deals")
		seen := map[string]bool{}
		for line := range strings.Lines(games) {
			_, played, _ := strings.Cut(line, `"chance"`)
			seen[played] = true
		}
		assert.Len(t, seen, 400)
	}
	assert.NoFileExists(t, "-")
	assert.Contains(t, say(t, "arena fleet random --games 400"), "400 games on 200 deals", "their luck tells these apart")
}

// stopper ends a context when it is first written to.
type stopper struct {
	strings.Builder
	stop func()
}

func (s *stopper) Write(p []byte) (int, error) {
	s.stop()
	return s.Builder.Write(p)
}

func TestAnInterruptedArenaReportsAndKeepsItsWholeDeals(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	games, standings := &stopper{stop: stop}, new(strings.Builder)
	err := run(ctx, nil, games, standings, strings.Fields("arena fleet heuristic random --games 100000000 --json --out -"))
	require.EqualError(t, err, "interrupted")
	var result arena.Result
	require.NoError(t, json.Unmarshal([]byte(standings.String()), &result))
	whole, _, err := both(t.Context(), fmt.Sprint("arena fleet heuristic random --out - --games ", result.Games))
	require.NoError(t, err)
	assert.True(t, whole == games.String(), "they are the first games of an undisturbed run") //nolint:testifylint // too long to print
}

func TestNoOutputReplacesAFileThatAConfigNames(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, "mine.json", "{}")
	write(t, "config.yaml", "content: mine.json")
	say(t, "arena fleet random --games 2 --out seats.csv")
	for _, line := range []string{
		"arena fleet random --set content=mine.json --out mine.json", "play fleet --config config.yaml --out mine.json", "report seats.csv --csv .",
	} {
		_, err := try(t, "", line)
		assert.ErrorContains(t, err, "also the input", line)
	}
	assert.Equal(t, "{}", filetest.Read(t, "mine.json"))
	assert.NoFileExists(t, "lots.csv")
}

func TestABadOutputShowsBeforeTheWork(t *testing.T) {
	for _, line := range []string{"play fleet --out no/such/file", "play fleet --out .", "play fleet --out " + strings.Repeat("x", 300), "replay absent --arrays no/such/file", "report absent --csv main.go/tables"} {
		out, err := try(t, "", line)
		assert.ErrorContains(t, err, "cannot write", line)
		assert.Empty(t, out)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestOutputThatCannotBeWrittenIsAnError(t *testing.T) {
	for _, line := range []string{"games", "games fleet --json", "arena fleet random --games 2", "arena fleet random --games 2 --out -"} {
		assert.ErrorContains(t, run(t.Context(), nil, fullDisk{}, io.Discard, strings.Fields(line)), syscall.ENOSPC.Error(), line)
	}
}

func TestAPathInAnErrorCannotSteerTheTerminal(t *testing.T) {
	_, err := try(t, "", "solve a\x1b[2Jä.json")
	assert.ErrorContains(t, err, `a\x1b[2Jä.json`)
}

func TestASizeThatTheSourceDoesNotReadGetsAWarning(t *testing.T) {
	out, warnings, err := both(t.Context(), "games backpack --set width=010")
	require.NoError(t, err)
	assert.Contains(t, out, "5×5")
	assert.Contains(t, warnings, `no effect with the source "day"`)
	_, warnings, _ = both(t.Context(), "games backpack --set width=10 --set source=random")
	assert.Empty(t, warnings)
}

func TestAStaleSocketIsKnownByEitherSystemsError(t *testing.T) {
	for errno, want := range map[syscall.Errno]bool{syscall.ECONNREFUSED: true, 10061: true, syscall.EACCES: false} {
		assert.Equal(t, want, refused(&net.OpError{Err: os.NewSyscallError("connect", errno)}))
	}
}
