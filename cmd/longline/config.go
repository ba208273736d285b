package main

import (
	"fmt"
	"maps"
	"strings"

	"longline/encoding/config"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/prose"
)

// configFlags are how every command is told a game's config.
type configFlags struct {
	Config string   `help:"JSON or YAML file with the game's config, or - for standard input." placeholder:"FILE"`
	Set    []string `help:"One config key, as in players=2 or content=my.yaml. Repeatable." placeholder:"KEY=VALUE" sep:"none"`
}

func (f *configFlags) read(c *console, game string) (tree any, err error) {
	if f.Config != "" {
		if tree, err = config.Read(&c.files, game, f.Config); err != nil {
			return nil, err
		}
	}
	fields, isObject := tree.(map[string]any)
	if len(f.Set) == 0 || tree != nil && !isObject {
		return tree, nil
	}
	if fields == nil {
		fields = map[string]any{}
	}
	for _, setting := range f.Set {
		key, text, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s must be KEY=VALUE", prose.Quote(setting))
		}
		maps.DeleteFunc(fields, func(other string, _ any) bool { return strings.EqualFold(other, key) })
		fields[key] = wire.Word(text)
		if value, err := wire.Parse([]byte(text), wire.JSON, wire.FileLimits); err == nil {
			if fields[key], err = value.Tree(wire.FileLimits); err != nil {
				return nil, fmt.Errorf("--set %s: %w", key, err)
			}
		}
	}
	return fields, config.Inline(&c.files, game, fields, ".")
}

// seated builds the game. Unless the config says how many play, it is for the first
// of the given numbers that the game allows, if there is one.
func (f *configFlags) seated(c *console, name string, players ...int) (*env.Game, error) {
	tree, err := f.read(c, name)
	if err != nil {
		return nil, err
	}
	return c.seat(name, tree, players)
}

// seat is seated for a config that has been read.
func (c *console) seat(name string, tree any, players []int) (*env.Game, error) {
	g, err := seat(name, tree, players)
	if err != nil {
		return nil, err
	}
	for _, warning := range g.Warnings {
		c.warn(warning)
	}
	return g, nil
}

func seat(name string, tree any, players []int) (*env.Game, error) {
	if fields, isObject := tree.(map[string]any); (isObject || tree == nil) && wire.LookUp(tree, "players") == nil {
		for _, n := range players {
			with := map[string]any{"players": int64(n)}
			maps.Copy(with, fields)
			if g, err := config.Game(name, with); err == nil {
				return g, nil
			}
		}
	}
	return config.Game(name, tree)
}
