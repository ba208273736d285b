package main

import (
	"errors"

	"longline/env/bot"
	"longline/env/raw"
	"longline/env/tree"
)

// nashConvCommand measures a player for the Python package, in a [dialogue]. If the player is a function, it
// is asked about every information set at once, and answers with the chances of their legal actions, in order.
type nashConvCommand struct{}

func (nashConvCommand) Run(c *console) error {
	var asked struct {
		Game string
		Bots [1]string
		configFlags
	}
	return c.converse(&asked, func(d dialogue) error {
		g, err := asked.seated(c, asked.Game)
		if err != nil {
			return err
		}
		var player bot.Player
		if asked.Bots[0] != "" {
			if player, err = bot.New(g, asked.Bots[0], c.resources()); err != nil {
				return err
			}
		}
		t, err := tree.Build(c.ctx, g)
		if err != nil {
			return err
		}
		var policy tree.Policy
		if player.Bot == nil {
			policy, err = d.askPolicy(t)
		} else {
			policy, err = t.PolicyOf(c.ctx, player)
		}
		if err != nil {
			return err
		}
		return d.out.Encode(hostLine{Result: t.NashConv(policy)})
	})
}

func (d dialogue) askPolicy(t *tree.Tree) (policy tree.Policy, err error) {
	line := hostLine{Spec: &t.Game.Spec}
	for _, v := range t.Views {
		line.Obs, line.Masks = append(line.Obs, v.Obs...), append(line.Masks, raw.Bytes(v.Legal)...)
	}
	if err = d.ask(line, &policy); err == nil && len(policy) != t.Sequences {
		err = errors.New("the policy does not have a chance for each legal action")
	}
	return policy, err
}
