// Package config reads a game's config, and the files that it names.
package config

import (
	"fmt"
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

// Read decodes a game's config file and the files that it names, which lie beside it.
func Read(f *files.Files, game, path string) (any, error) {
	tree, err := readWithin(f, game, path)
	if err != nil {
		return nil, err
	}
	return tree, Inline(f, game, tree, filepath.Dir(files.Expand(path)))
}

// readWithin lets what "longline games NAME --json" printed serve whole, and returns the config in it.
func readWithin(f *files.Files, game, path string) (any, error) {
	tree, err := f.Read(path)
	if _, printed := wire.LookUp(tree, "config").(map[string]any); err != nil || !printed {
		return tree, err
	}
	warn := func(text string) { f.Warn(path + ": " + text) }
	if tree, err = withEdits(game, tree.(map[string]any), warn); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return tree, nil
}

// Inline replaces a config's "content" or "instances", if it is a path, with that
// file's contents. The server never calls it: no request can name a file.
func Inline(f *files.Files, game string, config any, dir string) error {
	fields, _ := config.(map[string]any)
	for key, value := range fields {
		if word, ok := value.(wire.Word); ok {
			value = string(word)
		}
		path, isPath := value.(string)
		if !isPath || !strings.EqualFold(key, "content") && !strings.EqualFold(key, "instances") {
			continue
		}
		path = files.Expand(path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, strings.ReplaceAll(path, `\`, "/"))
		}
		tree, err := readWithin(f, game, path)
		if err != nil {
			return err
		}
		if tree == nil { // which would be taken for no file at all
			return fmt.Errorf("%s: the file is empty, but for any comments", path)
		}
		fields[key] = tree
		if inner, ok := wire.LookUp(tree, "content").(map[string]any); ok && strings.EqualFold(key, "content") {
			fields[key] = inner
		}
	}
	return nil
}
