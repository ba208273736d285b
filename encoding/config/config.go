// Package config reads a game's config, and the files that it names.
package config

import (
	"path/filepath"
	"strings"

	"longline/encoding/files"
	"longline/encoding/wire"
	"longline/env"
	"longline/env/games"
)

// Game builds a game from its name and a decoded config, which may be nil.
func Game(name string, config any) (*env.Game, error) {
	entry, err := games.Find(name)
	if err != nil {
		return nil, err
	}
	bound := entry.Config()
	if err := wire.Bind("config", config, bound); err != nil {
		return nil, env.WithCode(env.InvalidConfig, err)
	}
	return entry.Build(bound)
}

// Read decodes a config file and the files that it names, which lie beside it.
func Read(path string) (any, error) {
	tree, err := files.Read(path)
	if err != nil {
		return nil, err
	}
	tree = within(tree, "config")
	return tree, Inline(tree, filepath.Dir(path))
}

// Inline replaces a config's "content" or "instances", if it is a path, with that
// file's contents. The server never calls it: no request can name a file.
func Inline(config any, dir string) (err error) {
	fields, _ := config.(map[string]any)
	for key, value := range fields {
		path, isPath := value.(string)
		if !isPath || !strings.EqualFold(key, "content") && !strings.EqualFold(key, "instances") {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))
		}
		if fields[key], err = files.Read(path); err != nil {
			return err
		}
		if strings.EqualFold(key, "content") {
			fields[key] = within(within(fields[key], "config"), key)
		}
	}
	return nil
}

// within lets what "longline games NAME --json" printed serve whole as a config or content file.
func within(tree any, key string) any {
	if inner, ok := wire.LookUp(tree, key).(map[string]any); ok {
		return inner
	}
	return tree
}
