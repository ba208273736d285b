package main

import (
	"errors"

	"longline/encoding/config"
	"longline/encoding/wire"
)

// trainCommand is reached only without the Python package, whose own command runs the trainer.
type trainCommand struct {
	Flags []string `arg:"" optional:""`
}

func (trainCommand) Run() error {
	return errors.New("the trainer is in the Python package: install the extra longline[train] " +
		"(pip install './python[train]' in a clone of Longline), and run python -m longline train")
}

// trainConfigCommand reads a config for the trainer, which chooses the reward unless the config does.
type trainConfigCommand struct {
	Game    string `arg:""`
	Players []int  `help:"The number of players, unless the config has one."`
	First   bool   `help:"What the config leaves out of the content is that of the first release."`
	configFlags
}

func (t *trainConfigCommand) Run(c *console) error {
	tree, err := t.read(c, t.Game)
	if err != nil {
		return err
	}
	if t.First {
		tree = config.WithFirstContent(t.Game, tree)
	}
	g, err := c.seat(t.Game, tree, t.Players)
	if err != nil {
		return err
	}
	return c.printJSON(map[string]any{"config": g.Config, "reward_given": wire.LookUp(tree, "reward") != nil})
}
