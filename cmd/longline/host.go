package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"longline/env"
	"longline/env/arena"
	"longline/env/raw"
)

// hostCommand runs an arena for the Python package, whose functions play as guests.
// Both sides send lines of JSON. Python's first has the flags, and its others a guest's actions.
type hostCommand struct{}

// hostLine has the spec at first, then each request for a guest's moves, and last the result or the error's code.
type hostLine struct {
	Spec *env.Spec `json:"spec,omitempty"`

	Guest int    `json:"guest"`
	IDs   []int  `json:"ids,omitempty"`
	First []bool `json:"first,omitempty"`
	Obs   []byte `json:"obs,omitempty"`
	Masks []byte `json:"masks,omitempty"`

	Result *arena.Result `json:"result,omitempty"`
	Table  string        `json:"table,omitempty"`
	Code   env.Code      `json:"code,omitempty"`
}

func (hostCommand) Run(c *console) (err error) {
	var stop func()
	c.ctx, stop = context.WithCancel(c.ctx)
	defer stop()
	// Through a pipe, so that a read can be given up: a child that Python has forked may hold the input open.
	lines, input := io.Pipe()
	watchParent(c.ctx, io.TeeReader(c.in, input), stop)
	context.AfterFunc(c.ctx, func() { input.CloseWithError(context.Canceled) })
	in, out := json.NewDecoder(lines), json.NewEncoder(c.out)
	defer func() {
		if coded, ok := errors.AsType[*env.Error](err); ok {
			_ = out.Encode(hostLine{Code: coded.Code})
		}
	}()
	var asked struct {
		arenaCommand
		// Names has one for each of Bots, where a guest is an empty text.
		Names []string
	}
	if err := in.Decode(&asked); err != nil {
		return err
	}
	g, err := asked.game(c)
	if err != nil {
		return err
	}
	if err := out.Encode(hostLine{Spec: &g.Spec}); err != nil {
		return err
	}
	entrants := arena.Bots(asked.Bots...)
	for i := range entrants {
		entrants[i].Name = asked.Names[i]
		if entrants[i].Bot == "" {
			entrants[i].Guest = func(turns []arena.Turn) (actions []int, err error) {
				if err = out.Encode(request(g, i, turns)); err == nil {
					err = in.Decode(&actions)
				}
				return actions, err
			}
		}
	}
	result, err := asked.play(c, g, entrants)
	if err != nil {
		return err
	}
	var table strings.Builder
	(&console{out: &table}).printStandings(result)
	return out.Encode(hostLine{Result: result, Table: strings.TrimSpace(table.String())})
}

func request(g *env.Game, guest int, turns []arena.Turn) hostLine {
	line := hostLine{Guest: guest, Obs: make([]byte, len(turns)*g.ObsSize)}
	for i, turn := range turns {
		turn.State.Observe(turn.Seat, line.Obs[i*g.ObsSize:][:g.ObsSize])
		line.IDs, line.First = append(line.IDs, turn.ID), append(line.First, turn.First)
		line.Masks = append(line.Masks, raw.Bytes(turn.Legal)...)
	}
	return line
}
