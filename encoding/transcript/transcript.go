// Package transcript reads and writes files of transcripts: one game a line, as JSON.
package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"longline/encoding/config"
	"longline/encoding/files"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/replay"
)

// Write writes a recorded game as one line.
func Write(w io.Writer, g *env.Game, r *env.Record, agents []string) error {
	line, err := wire.Marshal(wire.JSON, replay.Transcribe(g, r, agents))
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

// Bind reads a transcript from a decoded document.
func Bind(tree any) (*replay.Transcript, error) {
	if tree == nil {
		return nil, env.Errorf(env.InvalidTranscript, "the transcript is null")
	}
	t := new(replay.Transcript)
	err := wire.Bind("transcript", tree, t)
	if t.Version < 2 {
		t.Config = config.WithFirstContent(t.Game, t.Config)
	}
	return t, env.WithCode(env.InvalidTranscript, err)
}

// Read hands each transcript of a file to each, with its game. An error names its line.
func Read(r io.Reader, each func(*env.Game, *replay.Transcript) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, files.MaxSize)
	lines.Split(splitLines)
	var cache gameCache
	line, game := 0, 0
	for lines.Scan() {
		line++
		value, err := wire.ParseRelaxed(wire.Tidy(lines.Bytes()), wire.FileLimits)
		if err == nil && len(value.Bytes()) == 0 {
			continue
		}
		game++
		switch text := bytes.TrimSpace(wire.Tidy(lines.Bytes())); {
		case err == nil:
			err = cache.read(value, each)
		case len(text) > 1 && text[0] == '{' && text[len(text)-1] != '}' && !lines.Scan():
			err = errors.New("the file is cut off in the middle of this game")
		default:
			err = fmt.Errorf("%s (each game must be whole and on a line of its own, with no list around them)", strings.Replace(err.Error(), "line 1, ", "", 1))
		}
		if err != nil {
			if lines.Err() != nil {
				line-- // what was read of this line is all there is
				break
			}
			return fmt.Errorf("line %d, game %d: %w", line, game, err)
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("line %d: the file is cut off", line+1)
	case errors.Is(err, wire.ErrNotUTF8): // which names its line
		return err
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is over the limit of %d MiB", line+1, files.MaxSize>>20)
	case err != nil:
		return fmt.Errorf("line %d: %w", line+1, err)
	case game == 0:
		return errors.New("the file holds no games")
	}
	return nil
}

// splitLines ends a line at LF, CR LF or a lone CR.
func splitLines(data []byte, atEOF bool) (int, []byte, error) {
	if at := bytes.IndexAny(data, "\r\n"); at >= 0 && at+1 < len(data) && data[at] == '\r' && data[at+1] != '\n' {
		return at + 1, data[:at], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// gameCache keeps the last game built, since a file's games mostly share a config.
type gameCache struct {
	key  []byte
	game *env.Game
}

func (c *gameCache) read(value wire.Value, each func(*env.Game, *replay.Transcript) error) error {
	tree, err := value.Tree(wire.FileLimits)
	if err != nil {
		return err
	}
	t, err := Bind(tree)
	if err != nil {
		return err
	}
	if key, _ := wire.Marshal(wire.Msgpack, []any{t.Game, t.Config}); !bytes.Equal(key, c.key) {
		if c.game, err = config.Game(t.Game, t.Config); err != nil {
			return err
		}
		c.key = key
	}
	err = each(c.game, t)
	if err != nil && t.GameVersion != 0 && t.GameVersion != c.game.Version {
		return fmt.Errorf("%w (it is from version %d of %s, and this is version %d)", err, t.GameVersion, c.game.Game, c.game.Version)
	}
	return err
}
