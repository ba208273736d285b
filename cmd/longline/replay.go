package main

import (
	"cmp"
	"fmt"
	"io"

	"longline/encoding/arrays"
	"longline/encoding/files"
	"longline/encoding/transcript"
	"longline/env"
	"longline/env/replay"
)

type replayCommand struct {
	File   string `arg:"" help:"Transcripts as JSON lines, plain or gzipped, or - for standard input."`
	Check  bool   `help:"Print only whether every game agrees with the rules."`
	Game   int    `help:"Show this game, counted from 1, move by move." placeholder:"N" xor:"use"`
	Arrays string `help:"Export the moves as NumPy arrays." placeholder:"OUT.npz" xor:"use"`
	reporter
}

type replayedGame struct {
	Game    string `json:"game"`
	Moves   int    `json:"moves"`
	Scores  []int  `json:"scores"`
	Winners []int  `json:"winners"`
}

// readTranscripts hands each game of a file to each, with a progress bar.
func (c *console) readTranscripts(path string, each func(*replay.Replay) error) error {
	bar := c.progress(-1, "games")
	defer bar.Close()
	return files.Open(path, func(file io.Reader) error {
		return transcript.Read(file, func(g *env.Game, t *replay.Transcript) error {
			played, err := replay.New(g, t)
			if err := cmp.Or(c.ctx.Err(), err); err != nil {
				return err
			}
			_ = bar.Add(1)
			return each(played)
		})
	})
}

func (r *replayCommand) Run(c *console) error {
	if err := notOver(r.Arrays, r.File); err != nil {
		return err
	}
	var games []replayedGame
	var moved replay.Arrays
	moves := 0
	err := c.readTranscripts(r.File, func(played *replay.Replay) error {
		t, shown := played.Transcript, len(games)+1 == r.Game && !r.JSON
		games, moves = append(games, replayedGame{played.Game.Game, len(t.Moves), t.Scores, t.Winners}), moves+len(t.Moves)
		if r.Arrays != "" {
			return moved.Add(played)
		}
		err := played.Finish(func(action int) {
			if shown {
				fmt.Fprintf(c.out, "%s\n>>> move %d: %s\n\n", played.State.(env.Texter).Text(played.Seat), played.Moves+1, played.Game.Actions[action])
			}
		})
		if shown && err == nil {
			fmt.Fprintln(c.out, played.State.(env.Texter).Text(0))
		}
		return err
	})
	if err == nil && r.Arrays != "" {
		err = files.Create(r.Arrays, func(w io.Writer) error { return arrays.Write(w, &moved) })
	}
	switch {
	case err != nil:
		return err
	case r.Game < 0 || r.Game > len(games):
		return fmt.Errorf("--game is %d, but the file has games 1 to %d", r.Game, len(games))
	case r.JSON:
		return c.printJSON(map[string]any{"count": len(games), "moves": moves, "games": games})
	case !r.Check && r.Game == 0 && r.Arrays == "":
		rows := [][]string{{"#", "game", "moves", "scores", "winners"}}
		for i, g := range games {
			rows = append(rows, []string{fmt.Sprint(i + 1), g.Game, fmt.Sprint(g.Moves), fmt.Sprint(g.Scores), fmt.Sprint(g.Winners)})
		}
		c.table(rows)
	}
	fmt.Fprintf(c.out, "ok: %d games and %d moves agree with the rules\n", len(games), moves)
	return nil
}
