package bot

import (
	"cmp"
	"fmt"
	"regexp"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/bot/search"
	"longline/env/prose"
)

// A network goes by the name that was made from its file, or by that file's path, which may have colons and commas of its own.
var (
	networkText = regexp.MustCompile(`(?is)^\s*(` + expertPattern + `|` + network.NamePrefix + `[0-9a-f]+|.*\.safetensors)\s*(?::(.*))?$`)
	searchText  = regexp.MustCompile(`(?is)^\s*` + search.Name + `\s*:(.*?,)??\s*net\s*=\s*(.*\.safetensors|[^,]*?)\s*(,.*)?$`)
)

var temperature = env.Param{Name: "temperature", Doc: "0 takes the likeliest legal action, and 1 samples as in training", Max: 1000}

func howToTrain(g *env.Game) string {
	return fmt.Sprintf("train a network with longline train --game %s --config FILE, and give its path", g.Game)
}

// seat says why the network cannot play the game, if it cannot. On other content it could, but badly.
func seat(g *env.Game, file *network.File, temperature float64, r Resources) (*network.Player, error) {
	player, err := file.Player(g, temperature)
	unrecorded := file.Content == network.Unrecorded
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w; give the game and config that it was trained with (as with --set players=2), or %s", err, howToTrain(g))
	case r.Stored || file.Content == "" || file.Content == g.ContentHash:
		return player, nil
	case g.First != nil && (file.Content == g.First.Hash || unrecorded && g.First.Replaced):
		return nil, fmt.Errorf(`it was trained before the default content changed; to play the content of that time, `+
			`give --set content=%[1]s, or "content": %[1]q in the config. A content file of your own needs all its sections from that time, `+
			`which "longline games %[2]s --set content=%[1]s --json" prints`, env.FirstContentName, g.Game)
	case unrecorded:
		return player, nil
	default:
		return nil, fmt.Errorf("it was trained on other content than this config has; %s", howToTrain(g))
	}
}

// seatNetwork returns the named network as a player whose name lacks its parameters.
func seatNetwork(g *env.Game, name string, temperature float64, r Resources) (p Player, err error) {
	var file *network.File
	switch {
	case expertText.MatchString(name):
		file, p.Spelled, err = Expert(g, name, r)
	case r.Networks == nil:
		err = env.Errorf(env.UnknownBot, "there is no network %s here", prose.Quote(name))
	default:
		file, err = r.Networks(name)
		p.File = file
	}
	if err != nil {
		return p, err
	}
	if p.Network, err = seat(g, file, temperature, r); err != nil {
		return p, env.Errorf(env.InvalidNetwork, "the network %s does not fit: %v", prose.Quote(name), err)
	}
	p.Bot, p.Spelled, p.Lucky = p.Network, cmp.Or(p.Spelled, file.Name), temperature > 0
	return p, nil
}

func newNetwork(g *env.Game, name, settings string, r Resources) (Player, error) {
	kind := env.BotKind{Name: prose.Quote(name), Params: []env.Param{temperature}}
	values, err := read(kind, settings, r)
	if err != nil {
		return Player{}, err
	}
	p, err := seatNetwork(g, name, values[temperature.Name], r)
	p.Spelled += ":" + spell(kind, values)
	return p, err
}

// newSearch builds the search bot around the named network.
func newSearch(g *env.Game, name, settings string, r Resources) (Player, error) {
	if parts := networkText.FindStringSubmatch(name); parts == nil || parts[1] != name {
		return Player{}, env.Errorf(env.UnknownBot, "bot %s: net is %s, but must be expert or a network, with no parameters", search.Name, prose.Quote(name))
	}
	guide, err := seatNetwork(g, name, 0, r)
	if err != nil {
		return Player{}, err
	}
	kind := search.WithNetwork(g, guide.Network)
	values, err := read(kind, settings, r)
	if err != nil {
		return Player{}, err
	}
	spelled := fmt.Sprintf("%s:%s,net=%s", kind.Name, spell(kind, values), guide.Spelled)
	return Player{Bot: kind.New(values), Spelled: spelled, Lucky: true, File: guide.File}, nil
}
