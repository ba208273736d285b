package bot

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/bot/search"
	"longline/env/prose"
)

// A network goes by the name that was made from its file, or by that file's path, which may have colons and commas of its own.
var (
	networkText = regexp.MustCompile(`(?is)^\s*(` + expertName + `|` + network.NamePrefix + `[0-9a-f]+|.*\.safetensors)\s*(?::(.*))?$`)
	searchText  = regexp.MustCompile(`(?is)^\s*` + search.Name + `\s*:(.*?,)??\s*net\s*=\s*(.*\.safetensors|[^,]*?)\s*(,.*)?$`)
)

const expertName = "expert"

var (
	temperature = env.Param{Name: "temperature", Doc: "0 takes the likeliest legal action, and 1 samples as in training", Max: 1000}
	expertKind  = env.BotKind{Name: expertName, Doc: "the trained network that ships for this number of players", Params: []env.Param{temperature}}
)

// Expert returns the network that ships for the game, or says what to train.
func Expert(g *env.Game, r Resources) (*network.File, error) {
	var file *network.File
	if r.Experts != nil {
		file = r.Experts(cmp.Or(g.Transcripts.Game, g.Game), g.Players)
	}
	if file == nil {
		return nil, env.Errorf(env.UnknownBot, "%s for %d has no expert: %s", g.Game, g.Players, howToTrain(g))
	}
	if _, err := seat(g, file, 0, r); err != nil {
		return nil, env.Errorf(env.InvalidNetwork, "the expert does not fit, since %v; %s", err, howToTrain(g))
	}
	return file, nil
}

func howToTrain(g *env.Game) string {
	return fmt.Sprintf("train a network with longline train --game %s --config FILE, and give its path", g.Game)
}

var errOtherContent = errors.New("it was trained on other content than this config has")

// seat says why the network cannot play the game, if it cannot. On other content it could, but badly.
func seat(g *env.Game, file *network.File, temperature float64, r Resources) (*network.Player, error) {
	player, err := file.Player(g, temperature)
	if err == nil && file.Content != "" && file.Content != g.ContentHash && !r.AnyContent {
		return nil, errOtherContent
	}
	return player, err
}

// seatNetwork returns the named network as a player whose name lacks its parameters.
func seatNetwork(g *env.Game, name string, temperature float64, r Resources) (p Player, err error) {
	var file *network.File
	switch {
	case strings.EqualFold(name, expertName):
		file, err = Expert(g, r)
	case r.Networks == nil:
		err = env.Errorf(env.UnknownBot, "there is no network %s here", prose.Quote(name))
	default:
		file, err = r.Networks(name)
		p.File = file
	}
	if err != nil {
		return p, err
	}
	if p.Network, err = seat(g, file, temperature, r); errors.Is(err, errOtherContent) {
		err = fmt.Errorf("%w; %s", err, howToTrain(g))
	}
	if err != nil {
		return p, env.Errorf(env.InvalidNetwork, "the network %s does not fit: %v", prose.Quote(name), err)
	}
	p.Bot, p.Spelled, p.Lucky = p.Network, expertName, temperature > 0
	if p.File != nil {
		p.Spelled = file.Name
	}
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
