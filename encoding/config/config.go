// Package config reads a game's config, and the files that it names.
package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"longline/encoding/cargo"
	"longline/encoding/files"
	"longline/encoding/orlib"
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
	if err := wire.Bind("config", resolved(name, config), bound); err != nil {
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

// ReadAny takes a config, content or instance file, and returns the keys of the config that it sets. It opens no other file.
func ReadAny(f *files.Files, game, path string) (map[string]any, error) {
	entry, err := games.Find(game)
	if err != nil {
		return nil, err
	}
	tree, err := readWithin(f, game, path)
	if err != nil {
		return nil, err
	}
	tree, bound := resolved(game, tree), entry.Config()
	keys, _ := wire.Keys(reflect.TypeOf(bound).Elem())
	given := func() []string {
		return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return wire.LookUp(tree, key) == nil })
	}
	_, hasItems := wire.LookUp(tree, "items").([]any) // an instance of boxes, whose keys are also the config's
	inner := slices.IndexFunc(keys, func(key string) bool { return key == "content" || key == "instances" })
	switch {
	case tree == nil:
		return nil, errors.New("the file is empty, but for any comments")
	case inner >= 0 && (len(given()) == 0 || hasItems || wire.LookUp(tree, "version") != nil):
		tree = map[string]any{keys[inner]: tree}
	}
	if inner >= 0 && reflect.ValueOf(wire.LookUp(tree, keys[inner])).Kind() == reflect.String {
		return nil, fmt.Errorf("its %s is the name of another file, which cannot be opened from here: give that file itself", keys[inner])
	}
	if err := wire.Bind("config", tree, bound); err != nil {
		return nil, env.WithCode(env.InvalidConfig, err)
	}
	config := plain(bound).(map[string]any)
	maps.DeleteFunc(config, func(key string, _ any) bool { return !slices.Contains(given(), key) })
	return config, nil
}

// formatOf reads the benchmarks' files of the game's own field.
func formatOf(game string, warn func(string)) files.Format {
	if entry, _ := games.Find(game); entry.Name == "boxes" {
		return cargo.Reader{Warn: warn}.Read
	}
	return orlib.Read
}

// readWithin lets what "longline games NAME --json" printed serve whole, and returns the config in it.
func readWithin(f *files.Files, game, path string) (any, error) {
	tree, err := f.Read(path, formatOf(game, f.Warn))
	if _, printed := wire.LookUp(tree, "config").(map[string]any); err != nil || !printed {
		return tree, err
	}
	warn := func(text string) { f.Warn(path + ": " + text) }
	if err := checkPrinted(game, tree.(map[string]any), warn); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return wire.LookUp(tree, "config"), nil
}

// Inline replaces a config's "content" or "instances", if it is a path, with that
// file's contents. The server never calls it: no request can name a file.
func Inline(f *files.Files, game string, config any, dir string) error {
	fields, _ := config.(map[string]any)
	for key, value := range fields {
		path := textOf(value)
		if path == "" || namesFirst(game, path) || !strings.EqualFold(key, "content") && !strings.EqualFold(key, "instances") {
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
		if inner, ok := wire.LookUp(resolved(game, tree), "content").(map[string]any); ok && strings.EqualFold(key, "content") {
			fields[key] = inner
		}
	}
	return nil
}
