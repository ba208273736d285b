// Package experts holds the trained networks that the bot "expert" stands for, in a folder for each generation.
// docs/players.md says how each was made.
package experts

import (
	"embed"
	"fmt"
	"sync"

	"longline/encoding/networks"
	"longline/env/bot/network"
)

//go:embed */*.safetensors
var files embed.FS

var (
	mu     sync.Mutex
	loaded = map[string]*network.File{}
)

// Find returns that generation's network for so many players of the game, or nil.
func Find(generation int, game string, players int) *network.File {
	name := fmt.Sprintf("%d/%s-%d.safetensors", generation, game, players)
	mu.Lock()
	defer mu.Unlock()
	if loaded[name] != nil {
		return loaded[name]
	}
	data, err := files.ReadFile(name)
	if err != nil {
		return nil
	}
	if loaded[name], err = networks.Read(data); err != nil {
		panic(err) // the files are part of the binary
	}
	return loaded[name]
}
