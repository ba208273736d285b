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
	g, err := a.game(c)
	if err != nil {
		return err
	}
	result, stopped := a.play(c, g, arena.Bots(a.Bots...))
	switch {
	case result == nil:
	case a.JSON:
		err = c.printJSON(result)
	default:
		c.printStandings(result)
	}
	return cmp.Or(stopped, err)
}

func (a *arenaCommand) game(c *console) (*env.Game, error) {
	const mostBots = 16
	if a.Games < 1 || len(a.Bots) > mostBots {
		return nil, errors.New("a tournament needs --games of 1 or more, and at most 16 bots")
	}
	return a.seated(c, a.Game, len(a.Bots), 2)
}

// play may return an error together with the result of the games so far.
func (a *arenaCommand) play(c *console, g *env.Game, entrants []arena.Entrant) (*arena.Result, error) {
	tournament, err := arena.New(g, entrants, c.resources())
	if err != nil {
		return nil, err
	}
	out, err := c.create(a.Out)
	if err != nil {
		return nil, err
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
		return nil, stopped
	}
	if out != nil && stopped != nil && out.Replaces {
		c.warn(fmt.Sprintf("%s is left as it was, and the games so far are not kept", a.Out))
	} else if out != nil {
		err = out.Commit()
	}
	return result, cmp.Or(err, stopped)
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
			printable(b.Name), fmt.Sprintf("%.2f", b.MeanScore), fmt.Sprintf("%.2f to %.2f", b.ScoreCI95[0], b.ScoreCI95[1]),
			percent(b.WinRate), percents(b.CI95[:], " to "), percents(b.BySeat, " "), percents(b.ByTurn, " "),
		})
		cross[0] = append(cross[0], printable(b.Name))
		cross = append(cross, []string{printable(b.Name)})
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
	if r.Bots[0].Elo == nil {
		return
	}
	c.table(cross)
	rows = [][]string{{"rating", "Elo", "interval"}}
	for _, b := range r.Bots {
		rows = append(rows, []string{printable(b.Name), fmt.Sprintf("%+.0f", b.Elo.Mean), fmt.Sprintf("%+.0f to %+.0f", b.Elo.CI95[0], b.Elo.CI95[1])})
	}
	c.table(rows)
}
