package bot

import (
	"context"
	"regexp"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/pace"
	"longline/env/prose"
)

// A network goes by the name that was made from its file, or by that file's path, which may have colons of its own.
var networkText = regexp.MustCompile(`(?is)^\s*(` + network.NamePrefix + `[0-9a-f]+|.*\.safetensors)\s*(?::(.*))?$`)

func cutNetwork(text string) (name, settings string, isNetwork bool) {
	if parts := networkText.FindStringSubmatch(text); parts != nil {
		return parts[1], parts[2], true
	}
	return "", "", false
}

var temperature = env.Param{Name: "temperature", Doc: "0 takes the likeliest legal action, and 1 samples as in training", Max: 1000}

func newNetwork(g *env.Game, name, settings string, r Resources) (Player, error) {
	kind := env.BotKind{Name: prose.Quote(name), Params: []env.Param{temperature}}
	values, err := read(kind, settings)
	if err != nil {
		return Player{}, err
	}
	if r.Networks == nil {
		return Player{}, env.Errorf(env.UnknownBot, "there is no network %s here", kind.Name)
	}
	file, err := r.Networks(name)
	if err != nil {
		return Player{}, err
	}
	seated, err := file.Player(g, values[temperature.Name])
	if err != nil {
		return Player{}, env.Errorf(env.InvalidNetwork, "the network %s does not fit: %v", kind.Name, err)
	}
	kind.Name = file.Name
	p := Player{env.BotFunc(seated.Choose), spell(kind, values), values[temperature.Name] > 0, file, seated}
	if file.Weights() > mostLightWeights {
		p.Bot = heavy{seated}
	}
	return p, nil
}

// mostLightWeights take some 20 µs a move.
const mostLightWeights = 1 << 19

// heavy is a network whose moves are long work, as a search's are.
type heavy struct{ *network.Player }

func (h heavy) Act(ctx context.Context, s env.State, legal env.Mask, r *env.Rand) int {
	turn := pace.For(ctx)
	defer turn.Leave()
	if turn.Next() != nil {
		return legal.Nth(0)
	}
	return h.Choose(s, legal, r)
}
