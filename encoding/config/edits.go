package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"longline/encoding/wire"
	"longline/env/prose"
)

// What "longline games NAME --json" prints has the config twice, and people also add keys
// at its top. An edit in any of the three places counts.

// printedKeys are the top level's own.
var printedKeys = []string{"name", "summary", "config", "config_schema", "bots", "bot_info", "spec"}

// merger joins the two copies of one key.
type merger struct {
	warn func(string)
	// firstEdited and secondEdited say what the rest of the spec shows: that this copy does not give it.
	firstEdited, secondEdited bool
}

// withEdits returns the config that such a document stands for.
func withEdits(game string, document map[string]any, warn func(string)) (any, error) {
	g, err := Game(game, nil)
	if err != nil {
		return nil, err
	}
	usual, merged, spec := plain(g.Config), wire.LookUp(document, "config"), wire.LookUp(document, "spec")
	fields, _ := merged.(map[string]any)
	if second, ok := wire.LookUp(spec, "config").(map[string]any); ok && !same(fields, second) {
		if fields, err = mergeCopies(game, fields, second, spec, usual, warn); err != nil {
			return nil, err
		}
	}
	keys, _ := wire.Keys(reflect.TypeOf(g.Config))
	for _, key := range slices.Sorted(maps.Keys(document)) {
		top, inner := document[key], wire.LookUp(fields, key)
		switch {
		case prose.Find(keys, key) < 0 && spec != nil && prose.Find(printedKeys, key) < 0:
			warn(fmt.Sprintf("%s is no key of the config, and has no effect", prose.Quote(key)))
		case prose.Find(keys, key) < 0 || top == nil:
		case inner != nil && !same(inner, top) && !same(inner, wire.LookUp(usual, key)):
			return nil, disagreement(key, top, "config."+key, inner)
		default:
			fields = with(fields, key, top)
		}
	}
	return fields, nil
}

// with returns a copy of an object, in which the key, in whatever letter case, has the value.
func with(object map[string]any, key string, value any) map[string]any {
	object = maps.Clone(object)
	maps.DeleteFunc(object, func(other string, _ any) bool { return strings.EqualFold(other, key) })
	object[key] = value
	return object
}

func mergeCopies(game string, first, second map[string]any, spec, usual any, warn func(string)) (map[string]any, error) {
	merged, firstGives, secondGives := first, gives(game, first, spec), gives(game, second, spec)
	for _, key := range slices.Sorted(maps.Keys(second)) {
		m, own := merger{warn, true, true}, wire.LookUp(first, key)
		if firstGives {
			m.firstEdited, m.secondEdited = false, !gives(game, with(first, key, second[key]), spec)
		} else if secondGives {
			m.firstEdited, m.secondEdited = !gives(game, with(second, key, own), spec), false
		}
		value, err := m.merge("config."+key, own, second[key], wire.LookUp(usual, key))
		if err != nil {
			return nil, err
		}
		merged = with(merged, key, value)
	}
	return merged, nil
}

// merge chooses, value by value, the copy that was edited.
func (m merger) merge(path string, first, second, usual any) (any, error) {
	firsts, isObject := first.(map[string]any)
	if seconds, both := second.(map[string]any); isObject && both {
		for _, key := range slices.Sorted(maps.Keys(seconds)) {
			value, err := m.merge(path+"."+key, wire.LookUp(firsts, key), seconds[key], wire.LookUp(usual, key))
			if err != nil {
				return nil, err
			}
			firsts = with(firsts, key, value)
		}
		return firsts, nil
	}
	if same(first, second) {
		return first, nil
	}
	conflict := disagreement(path, first, "spec."+path, second)
	switch {
	case m.secondEdited && !m.firstEdited:
		return second, nil
	case m.firstEdited && !m.secondEdited, same(second, usual):
		return first, nil
	case first == nil: // taken out, so as to get the default
		m.warn(fmt.Sprintf("%s is missing, but spec.%[1]s is not the default; the default is used", path))
		return first, nil
	case same(first, usual):
		m.warn(conflict.Error() + "; the second is used, as it is not the default")
		return second, nil
	}
	return nil, conflict
}

func disagreement(path string, value any, otherPath string, other any) error {
	show := func(v any) []byte {
		text, _ := json.Marshal(plain(v))
		return text
	}
	return fmt.Errorf("%s is %.60s, but %s is %.60s: make them the same", path, show(value), otherPath, show(other))
}

// gives reports whether the config makes a game of that spec.
func gives(game string, config, spec any) bool {
	g, err := Game(game, config)
	if err != nil {
		return false
	}
	made := plain(g.Spec)
	return !slices.ContainsFunc([]string{"players", "actions", "fields", "max_score"}, func(key string) bool {
		return !same(wire.LookUp(made, key), wire.LookUp(spec, key))
	})
}

func same(a, b any) bool { return reflect.DeepEqual(plain(a), plain(b)) }

// plain is a value as it reads back from JSON, so that equal ones compare equal.
func plain(v any) (tree any) {
	if text, err := json.Marshal(v); err == nil {
		_ = json.Unmarshal(text, &tree)
	}
	return tree
}
