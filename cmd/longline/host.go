package main

import (
	"cmp"
	"slices"
	"strings"

	"longline/env"
	"longline/env/arena"
	"longline/env/batch"
	"longline/env/raw"
)

// hostCommand runs an arena for the Python package, in a [dialogue]. Its functions play as guests.
type hostCommand struct{}

func (hostCommand) Run(c *console) error {
	var asked struct {
		arenaCommand
		guests
	}
	return c.converse(&asked, func(d dialogue) error {
		g, err := asked.game(c)
		if err != nil {
			return err
		}
		entrants, err := asked.enter(d, g, asked.Bots)
		if err != nil {
			return err
		}
		result, stopped := asked.play(c, g, entrants)
		if result == nil {
			return stopped
		}
		var table strings.Builder
		(&console{out: &table}).printStandings(result)
		return cmp.Or(stopped, d.out.Encode(hostLine{Result: result, Table: strings.TrimSpace(table.String())}))
	})
}

// guests has a name for each bot, and the extras that it asks for.
type guests struct {
	Names  []string
	Extras [][]string
}

// enter tells Python of the game. A bot that is an empty text is one of its functions.
func (all *guests) enter(d dialogue, g *env.Game, bots []string) ([]arena.Entrant, error) {
	entrants := arena.Bots(bots...)
	for i := range entrants {
		reads := slices.Contains(all.Extras[i], batch.Prompts) // a prompt tells of events too
		entrants[i].Name, entrants[i].Listens = all.Names[i], reads || slices.Contains(all.Extras[i], batch.Events)
		if entrants[i].Bot == "" {
			entrants[i].Guest = func(turns []arena.Turn) (actions []int, err error) {
				err = d.ask(request(g, i, turns, reads), &actions)
				return actions, err
			}
		}
	}
	return entrants, d.out.Encode(hostLine{Spec: &g.Spec})
}

func request(g *env.Game, guest int, turns []arena.Turn, reads bool) hostLine {
	line := hostLine{Guest: guest, Obs: make([]byte, len(turns)*g.ObsSize)}
	var events []int16
	for i, turn := range turns {
		turn.State.Observe(turn.Seat, line.Obs[i*g.ObsSize:][:g.ObsSize])
		line.IDs, line.First = append(line.IDs, turn.ID), append(line.First, turn.First)
		line.Masks = append(line.Masks, raw.Bytes(turn.Legal)...)
		events = g.AppendRows(events, turn.Events, turn.Seat, i, false)
		if reads {
			line.Prompts = append(line.Prompts, turn.Prompt(turn.Events, turn.Seat, false))
		}
	}
	line.Events = raw.Bytes(events)
	return line
}
