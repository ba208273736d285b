package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"

	"longline/encoding/transcript"
	"longline/env"
	"longline/env/batch"
	"longline/env/prose"
)

type playCommand struct {
	Game      string   `arg:"" help:"The game."`
	Opponents []string `default:"heuristic" sep:"none" placeholder:"BOT" help:"The bot for every other seat; repeat it to give each its own."`
	Seat      int      `help:"Your seat."`
	Seed      *uint64  `help:"Chooses the deal; random if absent."`
	Out       string   `placeholder:"FILE" help:"Write the finished game's transcript here."`
	configFlags
}

var errQuit = errors.New("quit")

func (p *playCommand) Run(c *console) error {
	g, err := p.seated(c, p.Game, len(p.Opponents)+1)
	if err != nil {
		return err
	}
	o := batch.Defaults()
	o.Opponents, o.Seat, o.Resources = p.Opponents, p.Seat, c.resources()
	seating, err := batch.NewSeating(g, o)
	if err != nil {
		return err
	}
	if seating.Guests != 0 {
		return errors.New("a guest's moves come from a program, so it cannot play here")
	}
	out, err := c.create(p.Out)
	if err != nil {
		return err
	}
	defer out.Discard()
	m, seed := env.NewMatch(g), rand.Uint64() //nolint:gosec // a deal, not a secret
	m.Chance.Tape, m.Chance.Log = new(env.Tape), new(env.Log)
	if p.Seed != nil {
		seed = *p.Seed
	}
	lines := readLines(c.ctx, c.in)
	m.Deal(seed)
	for !m.Over() {
		action := 0
		if player := seating.Bots[m.Seat]; player != nil {
			action = m.Ask(c.ctx, player)
		} else if action, err = c.ask(m, lines); errors.Is(err, errQuit) {
			return nil
		} else if err != nil {
			return err
		}
		m.Step(action)
	}
	c.show(m, p.Seat)
	c.explain(m.Explain())
	if out == nil {
		return nil
	}
	var record env.Record
	m.Record(&record)
	return cmp.Or(transcript.Write(out, g, &record, seating.Agents), out.Commit())
}

// show tells the seat what it has seen since it was last shown the position, and then the position.
func (c *console) show(m *env.Match, seat int) {
	fmt.Fprintln(c.out)
	for _, line := range m.Game.Tell(*m.Chance.Log, seat) {
		fmt.Fprintln(c.out, "*", line)
	}
	*m.Chance.Log = nil
	fmt.Fprintf(c.out, "\n%s", m.State.(env.Texter).Text(seat))
}

func (c *console) explain(ending env.Ending) {
	fmt.Fprintf(c.out, "%s\n\n", strings.TrimSpace(ending.Reason+" "+ending.TieBreak))
	rows := [][]string{append([]string{""}, prose.Named("seat", prose.Numbers(0, len(ending.Scores)-1)...)...)}
	row := func(name string, points []int16) {
		rows = append(rows, append([]string{name}, prose.Each(points, func(n int16) string { return strconv.Itoa(int(n)) })...))
	}
	for _, part := range ending.Parts {
		row(part.Name, part.Points[:len(ending.Scores)])
	}
	row("score", ending.Scores)
	c.table(rows)
}

// readLines reads in the background, so that Ctrl-C ends a wait for input.
func readLines(ctx context.Context, in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(in); scanner.Scan() && ctx.Err() == nil; {
			lines <- strings.Join(strings.Fields(scanner.Text()), " ")
		}
	}()
	return lines
}

// ask shows the position and reads until it has a legal action.
func (c *console) ask(m *env.Match, lines <-chan string) (int, error) {
	g := m.Game
	hint := m.Ask(c.ctx, g.FastBot())
	c.show(m, m.Seat)
	fmt.Fprint(c.out, menu(m))
	for {
		fmt.Fprintf(c.out, "Your move, by name or number (Enter takes the hint, %s; rules explains; quit ends) > ", g.Actions[hint])
		var line string
		var more bool
		select {
		case line, more = <-lines:
		case <-c.ctx.Done():
		}
		action, err := strconv.Atoi(line)
		if err != nil {
			action = prose.Find(g.Actions, line)
		}
		switch {
		case !more || strings.EqualFold(line, "quit"):
			fmt.Fprintln(c.out)
			return 0, errQuit
		case prose.Find([]string{"rules", "help", "?"}, line) >= 0:
			fmt.Fprintf(c.out, "\n%s\n", g.Rules)
			continue
		case line == "":
			return hint, nil
		case m.Legal.Has(action):
			return action, nil
		}
		fmt.Fprintf(c.out, "%s is not legal now.\n", prose.Quote(line))
	}
}

// menu lists the legal actions, a few to a line.
func menu(m *env.Match) string {
	const width = 100
	var b strings.Builder
	column := 0
	for action := range m.Legal.All() {
		item := fmt.Sprintf("  [%d] %s", action, m.Game.Actions[action])
		column += len(item)
		if column > width {
			b.WriteByte('\n')
			column = len(item)
		}
		b.WriteString(item)
	}
	return b.String() + "\n"
}
