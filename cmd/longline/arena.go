package main

import (
	"cmp"
	"errors"
	"fmt"

	"longline/encoding/transcript"
	"longline/env"
	"longline/env/arena"
)

type arenaCommand struct {
	Game  string   `arg:"" help:"The game."`
	Bots  []string `arg:"" sep:"none" help:"The bots, as in random, mcts:sims=2000 or mine.safetensors. Unless the config says otherwise, each gets a seat."`
	Games *int     `placeholder:"N" help:"Games to play, rounded up to whole deals. By default 1000, or each of the config's instances once."`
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
	if a.Games != nil && *a.Games < 1 || len(a.Bots) > mostBots {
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
	o := arena.Options{Deals: tournament.Deals(*cmp.Or(a.Games, new(0))), Seed: a.Seed}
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
