package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"longline/encoding/wire"
	"longline/env/prose"
)

// What "longline games NAME --json" prints has the config twice, and people also add keys at
// its top. An edit in any of the three places counts. The checksums that it prints too tell
// which copy of a key was edited; a file without them goes by the first copy.

const checksumsKey = "config_checksums"

// printedKeys are the top level's own.
var printedKeys = []string{"name", "summary", "config", "config_schema", "bots", "bot_info", "spec", checksumsKey}

// Checksums has one for each key of a config.
func Checksums(config any) map[string]string {
	sums := map[string]string{}
	for key, value := range plain(config).(map[string]any) {
		sums[key] = checksum(value)
	}
	return sums
}

func checksum(value any) string { return fmt.Sprintf("x%08x", wire.Checksum(0, canonical(value))) }

// withEdits returns the config that such a document stands for.
func withEdits(game string, document map[string]any, warn func(string)) (any, error) {
	g, err := Game(game, nil)
	if err != nil {
		return nil, err
	}
	config, usual := wire.LookUp(document, "config").(map[string]any), plain(g.Config)
	seconds, twice := wire.LookUp(wire.LookUp(document, "spec"), "config").(map[string]any)
	keys, _ := wire.Keys(reflect.TypeOf(g.Config))
	for _, key := range keys {
		first, second, top := wire.LookUp(config, key), wire.LookUp(seconds, key), wire.LookUp(document, key)
		printed, _ := wire.LookUp(wire.LookUp(document, checksumsKey), key).(string)
		value, path := first, "config."+key
		switch {
		case !twice || same(first, second) || checksum(second) == printed:
		case checksum(first) == printed:
			value, path = second, "spec."+path
		case printed != "":
			if value, err = merge(path, first, second, wire.LookUp(usual, key)); err != nil {
				return nil, err
			}
		case !same(second, wire.LookUp(usual, key)):
			warn(disagreement(path, first, "spec."+path, second) + "; the first is used")
		}
		edited := value != nil && !same(value, wire.LookUp(usual, key)) && !same(value, second)
		if printed != "" {
			edited = value != nil && checksum(value) != printed
		}
		if top != nil && edited && !same(top, value) {
			return nil, errors.New(disagreement(key, top, path, value) + ": make them the same")
		}
		if top != nil {
			value = top
		}
		config = with(config, key, value)
	}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		if twice && prose.Find(keys, key) < 0 && prose.Find(printedKeys, key) < 0 {
			warn(fmt.Sprintf("%s is no key of the config, and has no effect", prose.Quote(key)))
		}
	}
	return config, nil
}

// with returns a copy of an object, in which the key, in whatever letter case, has the value.
func with(object map[string]any, key string, value any) map[string]any {
	if same(wire.LookUp(object, key), value) {
		return object
	}
	object = maps.Clone(object)
	maps.DeleteFunc(object, func(other string, _ any) bool { return strings.EqualFold(other, key) })
	object[key] = value
	return object
}

// merge joins two copies that were both edited. Of two values, the one that is not the usual is taken for the edit.
func merge(path string, first, second, usual any) (_ any, err error) {
	switch {
	case same(first, second) || same(second, usual):
		return first, nil
	case same(first, usual):
		return second, nil
	}
	firsts, isObject := first.(map[string]any)
	if seconds, both := second.(map[string]any); isObject && both {
		for _, key := range slices.Sorted(maps.Keys(seconds)) {
			value, err := merge(path+"."+key, wire.LookUp(firsts, key), seconds[key], wire.LookUp(usual, key))
			if err != nil {
				return nil, err
			}
			firsts = with(firsts, key, value)
		}
		return firsts, nil
	}
	items, _ := first.([]any)
	others, _ := second.([]any)
	if usuals, _ := usual.([]any); len(items) > 0 && len(items) == len(others) && len(items) == len(usuals) {
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = merge(fmt.Sprintf("%s[%d]", path, i), items[i], others[i], usuals[i])
		}
		return items, err
	}
	return nil, errors.New(disagreement(path, first, "spec."+path, second) + ": make them the same")
}

func disagreement(path string, value any, otherPath string, other any) string {
	return fmt.Sprintf("%s is %.60s, but %s is %.60s", path, canonical(value), otherPath, canonical(other))
}

func same(a, b any) bool { return bytes.Equal(canonical(a), canonical(b)) }

// canonical is the same JSON for equal values, however they were written.
func canonical(v any) []byte {
	text, _ := json.Marshal(plain(v))
	return text
}

func plain(v any) (tree any) {
	if text, err := json.Marshal(v); err == nil {
		_ = json.Unmarshal(text, &tree)
	}
	return tree
}
