package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"longline/encoding/wire"
	"longline/env/games"
	"longline/env/prose"
)

// printedKeys are those that any release's "longline games NAME --json" has at its top.
var printedKeys = []string{"name", "summary", "config", "config_schema", "bots", "bot_info", "spec", "config_checksums"}

// checkPrinted makes sure that no edit to such a document is lost if only its "config" is read.
// A key may also stand at the top, or in a second copy of the config in "spec".
func checkPrinted(game string, document map[string]any, warn func(string)) error {
	entry, err := games.Find(game)
	if err != nil {
		return err
	}
	config, second := wire.LookUp(document, "config"), wire.LookUp(wire.LookUp(document, "spec"), "config")
	keys, _ := wire.Keys(reflect.TypeOf(entry.Config()).Elem())
	for _, key := range keys {
		value := plain(wire.LookUp(config, key))
		if second != nil && !reflect.DeepEqual(value, plain(wire.LookUp(second, key))) {
			return fmt.Errorf("config.%s differs from spec.config.%[1]s: put the value that you want in config, and delete spec.config", key)
		}
		if top := wire.LookUp(document, key); top != nil && !reflect.DeepEqual(value, plain(top)) {
			return fmt.Errorf("config.%s differs from the %[1]s at the top of the file: move that one into config", key)
		}
	}
	// The spec has the players too. If the config's are the default, it is the spec that may have been edited.
	players, stated := plain(wire.LookUp(config, "players")), plain(wire.LookUp(wire.LookUp(document, "spec"), "players"))
	if players != nil && stated != nil && !reflect.DeepEqual(players, stated) && reflect.DeepEqual(players, wire.LookUp(plain(entry.Config()), "players")) {
		return errors.New("config.players differs from spec.players: put the value that you want in config, and delete spec")
	}
	for _, key := range slices.Sorted(maps.Keys(document)) {
		if prose.Find(keys, key) < 0 && prose.Find(printedKeys, key) < 0 {
			warn(fmt.Sprintf("%s is no key of the config, and has no effect", prose.Quote(key)))
		}
	}
	return nil
}

// plain is a value as JSON's own types have it, so that equal values are alike however they were written.
func plain(v any) (tree any) {
	if text, err := json.Marshal(v); err == nil {
		_ = json.Unmarshal(text, &tree)
	}
	return tree
}
