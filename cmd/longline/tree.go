package main

import (
	"encoding/json"
	"fmt"

	"longline/encoding/efg"
	"longline/env/tree"
)

type treeCommand struct {
	Game string `arg:"" help:"The game, which must be small, as auction is."`
	Out  string `placeholder:"FILE" help:"Write the tree here in Gambit's .efg format, or to standard output for -. Without it, only the size is given."`
	configFlags
	reporter
}

func (t *treeCommand) Run(c *console) error {
	g, err := t.seated(c, t.Game)
	if err != nil {
		return err
	}
	built, err := tree.Build(c.ctx, g)
	if err != nil {
		return err
	}
	if err := t.write(c, built); err != nil {
		return err
	}
	if t.JSON {
		return c.printJSON(map[string]int{"nodes": len(built.Nodes), "information_sets": len(built.Views)})
	}
	fmt.Fprintf(c.out, "%s for %d: %d nodes, and %d information sets\n", g.Game, g.Players, len(built.Nodes), len(built.Views))
	return nil
}

func (t *treeCommand) write(c *console, built *tree.Tree) error {
	config, err := json.Marshal(built.Game.Config)
	if err != nil {
		return err
	}
	out, err := c.create(t.Out)
	if out == nil {
		return err
	}
	defer out.Discard()
	if err := efg.Write(out, built, string(config)); err != nil {
		return err
	}
	return out.Commit()
}
