package main

import (
	"fmt"
	"maps"
	"strings"

	"longline/encoding"
	"longline/env"
)

// configFlags are how every command is told a game's config.
type configFlags struct {
	Config string   `help:"JSON or YAML file with the game's config, or - for standard input." placeholder:"FILE"`
	Set    []string `help:"One config key, as in players=2 or content=my.yaml. Repeatable." placeholder:"KEY=VALUE" sep:"none"`
}

func (f *configFlags) read() (config any, err error) {
	if f.Config != "" {
		if config, err = encoding.ReadConfig(f.Config); err != nil {
			return nil, err
		}
	}
	fields, isObject := config.(map[string]any)
	if len(f.Set) == 0 || config != nil && !isObject {
		return config, nil
	}
	if fields == nil {
		fields = map[string]any{}
	}
	for _, setting := range f.Set {
		key, text, ok := strings.Cut(setting, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s must be KEY=VALUE", env.Quote(setting))
		}
		maps.DeleteFunc(fields, func(other string, _ any) bool { return strings.EqualFold(other, key) })
		fields[key] = text
		if value, err := encoding.Parse([]byte(text), encoding.JSON, encoding.FileLimits); err == nil {
			if fields[key], err = value.Tree(encoding.FileLimits); err != nil {
				return nil, fmt.Errorf("--set %s: %w", key, err)
			}
		}
	}
	return fields, encoding.Inline(fields, ".")
}

func (f *configFlags) game(name string) (*env.Game, error) {
	config, err := f.read()
	if err != nil {
		return nil, err
	}
	return encoding.NewGame(name, config)
}
