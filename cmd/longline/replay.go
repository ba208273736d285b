package main

import (
	"fmt"
	"io"

	"longline/encoding"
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
func (c *console) readTranscripts(path string, each func(*encoding.Replay) error) error {
	bar := c.progress(-1, "games")
	defer bar.Close()
	return encoding.Open(path, func(file io.Reader) error {
		return encoding.ReadTranscripts(file, func(replay *encoding.Replay) error {
			if err := c.ctx.Err(); err != nil {
				return err
			}
			_ = bar.Add(1)
			return each(replay)
		})
	})
}

func (r *replayCommand) Run(c *console) error {
	if err := notOver(r.Arrays, r.File); err != nil {
		return err
	}
	var games []replayedGame
	var arrays encoding.Arrays
	moves := 0
	err := c.readTranscripts(r.File, func(replay *encoding.Replay) error {
		t, shown := replay.Transcript, len(games)+1 == r.Game && !r.JSON
		games, moves = append(games, replayedGame{replay.Game.Game, len(t.Moves), t.Scores, t.Winners}), moves+len(t.Moves)
		if r.Arrays != "" {
			return arrays.Add(replay)
		}
		err := replay.Finish(func(action int) {
			if shown {
				fmt.Fprintf(c.out, "%s\n>>> move %d: %s\n\n", replay.State.Text(replay.Seat), replay.Moves+1, replay.Game.Actions[action])
			}
		})
		if shown && err == nil {
			fmt.Fprintln(c.out, replay.State.Text(0))
		}
		return err
	})
	if err == nil && r.Arrays != "" {
		err = encoding.Create(r.Arrays, arrays.WriteNPZ)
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
