package main

import (
	"cmp"
	"fmt"
	"io"

	"longline/encoding/arrays"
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
	return c.files.Open(path, func(file io.Reader) error {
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
	out, err := c.create(r.Arrays)
	if err != nil {
		return err
	}
	defer out.Discard()
	var games []replayedGame
	var rows replay.Arrays
	var spool arrays.Spool
	defer spool.Close()
	count, moves, listed := 0, 0, r.JSON || !r.Check && r.Game == 0 && out == nil
	err = c.readTranscripts(r.File, func(played *replay.Replay) error {
		t := played.Transcript
		count, moves = count+1, moves+len(t.Moves)
		if listed {
			games = append(games, replayedGame{played.Game.Game, len(t.Moves), t.Scores, t.Winners})
		}
		if out != nil {
			rows.Clear()
			if err := rows.Add(played); err != nil {
				return err
			}
			return spool.Add(&rows)
		}
		shown := count == r.Game && !r.JSON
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
	if err == nil && out != nil {
		err = spool.Write(out)
	}
	if err == nil && out != nil {
		err = out.Commit()
	}
	switch {
	case err != nil:
		return err
	case r.Game < 0 || r.Game > count:
		return fmt.Errorf("--game is %d, but the file has games 1 to %d", r.Game, count)
	case r.JSON:
		return c.printJSON(map[string]any{"count": count, "moves": moves, "games": games})
	case listed:
		rows := [][]string{{"#", "game", "moves", "scores", "winners"}}
		for i, g := range games {
			rows = append(rows, []string{fmt.Sprint(i + 1), g.Game, fmt.Sprint(g.Moves), fmt.Sprint(g.Scores), fmt.Sprint(g.Winners)})
		}
		c.table(rows)
	}
	fmt.Fprintf(c.out, "ok: %d games and %d moves agree with the rules\n", count, moves)
	return nil
}
