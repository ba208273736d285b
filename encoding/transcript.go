package encoding

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"longline/env"
)

const transcriptVersion = 1

// Transcript is one game, with its luck spelled out so that it needs no seed.
type Transcript struct {
	Version     int                 `json:"version" min:"1" max:"1"`
	Game        string              `json:"game" need:"true"`
	GameVersion int                 `json:"game_version,omitempty" min:"1"`
	Config      any                 `json:"config"`
	Agents      []string            `json:"agents,omitempty"`
	Chance      map[string][]string `json:"chance"`
	Moves       []string            `json:"moves" need:"true"`
	Seats       []int               `json:"seats,omitempty"`
	Legal       [][]int             `json:"legal,omitempty"`
	Scores      []int               `json:"scores" need:"true"`
	Winners     []int               `json:"winners" need:"true"`
	End         string              `json:"end,omitempty" enum:"finished,truncated,forfeit"`
}

// WriteTranscript writes a recorded game as one line.
func WriteTranscript(w io.Writer, g *env.Game, r *env.Record, agents []string) error {
	line, err := Marshal(JSON, newTranscript(g, r, agents))
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}

func newTranscript(g *env.Game, r *env.Record, agents []string) *Transcript {
	t := &Transcript{
		Version: transcriptVersion, Game: cmp.Or(g.RecordedAs, g.Game), GameVersion: g.Version,
		Config: g.Config, Agents: agents, Chance: map[string][]string{}, Moves: []string{},
		Winners: r.Winners.List(), End: r.End.String(),
	}
	if r.Config != nil {
		t.Config = r.Config
	}
	for i, pile := range g.Piles {
		t.Chance[pile.Name] = make([]string, len(r.Outcomes[i]))
		for n, outcome := range r.Outcomes[i] {
			t.Chance[pile.Name][n] = pile.Outcomes[outcome]
		}
	}
	for _, move := range r.Moves {
		t.Moves, t.Seats = append(t.Moves, g.Actions[move.Action]), append(t.Seats, int(move.Seat))
	}
	for _, score := range r.Scores[:g.Players] {
		t.Scores = append(t.Scores, int(score))
	}
	return t
}

// BindTranscript reads a transcript from a decoded document.
func BindTranscript(tree any) (*Transcript, error) {
	if tree == nil {
		return nil, env.Errorf(env.InvalidTranscript, "the transcript is null")
	}
	t := new(Transcript)
	return t, env.WithCode(env.InvalidTranscript, Bind("transcript", tree, t))
}

// ReadTranscripts replays each game of a file of JSON lines. An error names its line.
func ReadTranscripts(r io.Reader, each func(*Replay) error) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxFile)
	lines.Split(splitLines)
	var cache gameCache
	line, game := 0, 0
	for lines.Scan() {
		line++
		text := tidy(lines.Bytes())
		if !json.Valid(text) {
			text = tidy(relaxJSON(text))
		}
		if len(text) == 0 {
			continue
		}
		game++
		if err := cache.read(text, each); err != nil {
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
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is over the limit of %d MiB", line+1, maxFile>>20)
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

func (c *gameCache) read(line []byte, each func(*Replay) error) error {
	value, err := Parse(line, JSON, FileLimits)
	if err != nil {
		return fmt.Errorf("%w (each game must be whole and on a line of its own, with no list around them)", err)
	}
	tree, err := value.Tree(FileLimits)
	if err != nil {
		return err
	}
	t, err := BindTranscript(tree)
	if err != nil {
		return err
	}
	if key, _ := Marshal(Msgpack, []any{t.Game, t.Config}); !bytes.Equal(key, c.key) {
		if c.game, err = NewGame(t.Game, t.Config); err != nil {
			return err
		}
		c.key = key
	}
	replay, err := NewReplay(c.game, t)
	if err != nil {
		return err
	}
	if err = each(replay); err != nil && t.GameVersion != 0 && t.GameVersion != c.game.Version {
		return fmt.Errorf("%w (it is from version %d of %s, and this is version %d)", err, t.GameVersion, c.game.Game, c.game.Version)
	}
	return err
}
