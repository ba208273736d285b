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
	instances, err := readInstances(&c.files, p.File, cargo.Read, p.Instance)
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

// printPackings has a row for each. Of a single one, it also says where each item goes.
func (c *console) printPackings(packings []boxes.Packing) {
	goal, sum, bound := packings[0].Goal, 0.0, 0.0
	rows := [][]string{{"instance", "packed", "filled", map[string]string{boxes.Fill: "", boxes.Bins: "bins", boxes.Strip: "length"}[goal], "at least"}}
	row := func(name, packed string, fill, result, bound float64) []string {
		if goal == boxes.Fill {
			return []string{name, packed, percent(fill), percent(bound)}
		}
		return []string{name, packed, percent(fill), fmt.Sprint(result), fmt.Sprint(bound)}
	}
	if goal == boxes.Fill {
		rows[0] = []string{"instance", "packed", "filled", "at most"}
	}
	fills, count := 0.0, float64(len(packings))
	for i, p := range packings {
		result := float64(map[string]int{boxes.Bins: p.Bins, boxes.Strip: p.Length}[goal])
		name := cmp.Or(prose.Printable(p.Name), fmt.Sprint(i+1))
		rows = append(rows, row(name, fmt.Sprintf("%d of %d", len(p.Placements), p.Items), p.Fill, result, p.Bound))
		fills, sum, bound = fills+p.Fill, sum+result, bound+p.Bound
	}
	if goal == boxes.Fill {
		bound /= count
	}
	if len(packings) > 1 {
		c.table(append(rows, row("all", "", fills/count, sum, bound)))
		return
	}
	c.table(placementRows(packings[0]))
	c.table(rows)
	if p := packings[0]; goal == boxes.Fill && len(p.Placements) < p.Items {
		fmt.Fprintln(c.out, "To pack every item, in as many containers as that takes, give --set goal=bins.")
	}
}

func placementRows(p boxes.Packing) [][]string {
	spell := func(numbers []int, between string) string {
		return strings.Join(prose.Each(numbers, func(n int) string { return fmt.Sprint(n) }), between)
	}
	rows := [][]string{{"container", "item", "corner", "size as turned"}}
	for _, one := range p.Placements {
		rows = append(rows, []string{fmt.Sprint(one.Bin + 1), cmp.Or(prose.Printable(one.Name), fmt.Sprint(one.Item)), spell(one.At, ", "), spell(one.Size, "×")})
	}
	return rows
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
