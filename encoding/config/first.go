package config

import (
	"maps"
	"strings"
	"sync"

	"longline/encoding/wire"
	"longline/env"
	"longline/env/games"
)

// namesFirst reports whether a config's "content" asks for the game's first content, and so is no path.
func namesFirst(game string, content any) bool {
	entry, _ := games.Find(game)
	return entry.FirstContent != nil && strings.EqualFold(strings.TrimSpace(textOf(content)), env.FirstContentName)
}

func textOf(value any) string {
	if word, ok := value.(wire.Word); ok {
		return string(word)
	}
	text, _ := value.(string)
	return text
}

// firstSections has each game's first content, decoded. Configs share its parts, and only read them.
var firstSections = sync.OnceValue(func() map[string]map[string]any {
	byGame := map[string]map[string]any{}
	for _, entry := range games.All {
		if entry.FirstContent != nil {
			value, _ := wire.Parse(entry.FirstContent, wire.JSON, wire.FileLimits) // it is part of the binary
			tree, _ := value.Tree(wire.FileLimits)
			byGame[entry.Name] = tree.(map[string]any)
		}
	}
	return byGame
})

// WithFirstContent returns a config as the first release read it: what it leaves out of the content is that release's.
// Any mistake in it is left for [Game] to name.
func WithFirstContent(game string, config any) any {
	entry, _ := games.Find(game)
	fields, isObject := config.(map[string]any)
	given := wire.LookUp(config, "content")
	sections, hasSections := given.(map[string]any)
	if entry.FirstContent == nil || config != nil && !isObject || given != nil && !hasSections && !namesFirst(game, given) {
		return config
	}
	for name, section := range firstSections()[entry.Name] {
		if wire.LookUp(given, name) == nil {
			sections = with(sections, name, section)
		}
	}
	return with(fields, "content", sections)
}

// with returns a copy of the fields in which the key, in whatever letter case, has the value.
func with(fields map[string]any, key string, value any) map[string]any {
	changed := map[string]any{}
	maps.Copy(changed, fields)
	maps.DeleteFunc(changed, func(other string, _ any) bool { return strings.EqualFold(other, key) })
	changed[key] = value
	return changed
}

// resolved spells out a content that is given by its name.
func resolved(game string, config any) any {
	if namesFirst(game, wire.LookUp(config, "content")) {
		return WithFirstContent(game, config)
	}
	return config
}
