package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"longline/encoding/transcript"
	"longline/env"
	"longline/env/arena"
	"longline/env/prose"
)

type arenaCommand struct {
	Game  string   `arg:"" help:"The game."`
	Bots  []string `arg:"" sep:"none" help:"The bots, as in random, mcts:sims=2000 or mine.safetensors. Unless the config says otherwise, each gets a seat."`
	Games int      `default:"1000" help:"Games to play, rounded up to whole deals."`
	Seed  uint64   `help:"Chooses the deals."`
	Out   string   `placeholder:"FILE" help:"Write the transcripts here, or to standard output for -; gzipped if it ends in .gz."`
	configFlags
	reporter
}

func (a *arenaCommand) Run(c *console) error {
	const mostBots = 16
	if a.Games < 1 || len(a.Bots) > mostBots {
		return errors.New("a tournament needs --games of 1 or more, and at most 16 bots")
	}
	g, err := a.seated(c, a.Game, len(a.Bots), 2)
	if err != nil {
		return err
	}
	tournament, err := arena.New(g, a.Bots, c.resources())
	if err != nil {
		return err
	}
	out, err := c.create(a.Out)
	if err != nil {
		return err
	}
	defer out.Discard()
	o := arena.Options{Deals: max(1+(a.Games-1)/tournament.GamesPerDeal(), 2), Seed: a.Seed}
	bar := c.progress(o.Deals*tournament.GamesPerDeal(), "games")
	o.Played = func() { _ = bar.Add(1) }
	if out != nil {
		o.Keep = func(r *env.Record, agents []string) error { return transcript.Write(out, g, r, agents) }
	}
	result, stopped := tournament.Run(c.ctx, o)
	_ = bar.Close()
	if result == nil || result.Games == 0 {
		return stopped
	}
	if out != nil && stopped != nil && out.Replaces {
		c.warn(fmt.Sprintf("%s is left as it was, and the games so far are not kept", a.Out))
	} else if out != nil {
		err = out.Commit()
	}
	if a.JSON {
		return cmp.Or(err, c.printJSON(result), stopped)
	}
	c.printStandings(result)
	return cmp.Or(err, stopped)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func percents(shares []float64, between string) string {
	return strings.Join(prose.Each(shares, percent), between)
}

func (c *console) printStandings(r *arena.Result) {
	fmt.Fprintf(c.out, "%s for %d: %d games on %d deals, %d truncated. Intervals are 95%%, over deals.\n\n", r.Game, r.Players, r.Games, r.Deals, r.Truncated)
	rows := [][]string{{"bot", "mean score", "interval", "win rate", "interval", "by seat", "by turn"}}
	cross := [][]string{{"finished ahead of"}}
	for i, b := range r.Bots {
		rows = append(rows, []string{
			b.Name, fmt.Sprintf("%.2f", b.MeanScore), fmt.Sprintf("%.2f to %.2f", b.ScoreCI95[0], b.ScoreCI95[1]),
			percent(b.WinRate), percents(b.CI95[:], " to "), percents(b.BySeat, " "), percents(b.ByTurn, " "),
		})
		cross[0] = append(cross[0], b.Name)
		cross = append(cross, []string{b.Name})
		for _, ahead := range r.Cross[i] {
			cell := "-"
			if ahead != nil {
				cell = percent(*ahead)
			}
			cross[i+1] = append(cross[i+1], cell)
		}
	}
	if r.Players == 1 { // seats mean nothing, and nor do wins if every game is one
		for i := range rows {
			rows[i] = rows[i][:3+2*min(r.Truncated, 1)]
		}
	}
	c.table(rows)
	if r.Players > 1 && len(r.Bots) > 1 {
		c.table(cross)
	}
}
