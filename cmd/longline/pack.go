package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"longline/encoding/cargo"
	"longline/encoding/files"
	"longline/encoding/images"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/arena"
	"longline/env/boxes"
	"longline/env/prose"
	"longline/env/supply"
)

type packCommand struct {
	File     string `arg:"" help:"Instances as CSV, JSON, YAML, .2bp or thpack, or - for standard input."`
	Instance *int   `placeholder:"N" help:"Take only the file's Nth instance, from 1."`
	Bot      string `default:"mcts" help:"The packer, as in heuristic, mcts:sims=200 or mine.safetensors."`
	Picture  string `placeholder:"FILE" help:"Draw one instance's packing here, as .png or .svg."`
	configFlags
	reporter
}

func (p *packCommand) Run(c *console) error {
	g, err := p.game(c)
	if err != nil {
		return err
	}
	packings, stopped := p.pack(c, g, arena.Bots(p.Bot))
	for i := 0; p.JSON && i < len(packings) && err == nil; i++ {
		var line []byte
		if line, err = wire.Marshal(wire.JSON, packings[i]); err == nil {
			_, err = c.out.Write(line)
		}
	}
	if !p.JSON && len(packings) > 0 {
		c.printPackings(packings)
	}
	return cmp.Or(stopped, err)
}

// game has the file's instances. Every item is in view and the order is free, unless the config says otherwise.
func (p *packCommand) game(c *console) (*env.Game, error) {
	instances, err := readInstances(&c.files, p.File, cargo.Reader{Warn: c.warn}.Read, p.Instance)
	if err != nil {
		return nil, err
	}
	tree, err := p.read(c, "boxes")
	given, isObject := tree.(map[string]any)
	switch {
	case err != nil:
		return nil, err
	case tree != nil && !isObject || wire.LookUp(tree, "instances") != nil:
		return nil, errors.New("the config must be an object without instances, since pack has those from its file")
	}
	config := map[string]any{"instances": instances, "order": "free", "lookahead": supply.All}
	maps.DeleteFunc(config, func(key string, _ any) bool { return wire.LookUp(tree, key) != nil })
	maps.DeleteFunc(given, func(_ string, value any) bool { return value == nil })
	maps.Copy(config, given)
	return c.seat("boxes", config, nil)
}

// pack may return an error together with the packings so far.
func (p *packCommand) pack(c *console, g *env.Game, packer []arena.Entrant) (packings []boxes.Packing, err error) {
	tournament, err := arena.New(g, packer, c.resources())
	if err != nil {
		return nil, err
	}
	picture, err := p.createPicture(c, len(g.Instances))
	if err != nil {
		return nil, err
	}
	defer picture.Discard()
	bar, m := c.progress(boxes.MostMoves(g), "moves"), env.NewMatch(g)
	_, stopped := tournament.Run(c.ctx, arena.Options{Deals: len(g.Instances), Moved: func() { _ = bar.Add(1) }, Keep: func(r *env.Record, _ []string) error {
		if r.End == env.Forfeit {
			return env.Errorf(env.InvalidAction, "the player has given up instance %d after %s, so there is no packing of it", len(packings)+1, prose.Count(len(r.Moves), "move"))
		}
		m.DealInstance(0, len(packings))
		for _, move := range r.Moves {
			m.Step(int(move.Action))
		}
		packings = append(packings, boxes.PackingOf(m.State))
		return nil
	}})
	_ = bar.Finish()
	if picture == nil || stopped != nil {
		return packings, stopped
	}
	data, _, err := images.Encode(c.ctx, boxes.Sheet(m.State), p.pictureFormat())
	if err == nil {
		_, err = picture.Write(data)
	}
	if err == nil {
		err = picture.Commit()
	}
	return packings, err
}

func (p *packCommand) pictureFormat() string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(p.Picture), "."))
}

func (p *packCommand) createPicture(c *console, instances int) (*files.Output, error) {
	switch format := p.pictureFormat(); {
	case p.Picture == "":
	case format != "png" && format != "svg":
		return nil, fmt.Errorf("--picture is %s, but must end in .png or .svg", prose.Quote(p.Picture))
	case instances > 1:
		return nil, fmt.Errorf("%s holds %d instances, but a picture shows one: choose it with --instance, or in Python number=", p.File, instances)
	}
	return c.create(p.Picture)
}

// hostPackCommand packs for the Python package, in a [dialogue]. A function plays as a guest.
type hostPackCommand struct{}

func (hostPackCommand) Run(c *console) error {
	var asked struct {
		packCommand
		guests
		Bots []string
	}
	return c.converse(&asked, func(d dialogue) error {
		g, err := asked.game(c)
		if err != nil {
			return err
		}
		packer, err := asked.enter(d, g, asked.Bots)
		if err != nil {
			return err
		}
		packings, err := asked.pack(c, g, packer)
		if err != nil {
			return err
		}
		return d.out.Encode(hostLine{Result: packings})
	})
}
