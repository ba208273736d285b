// Package bot builds players from their names, such as "mcts" or "heuristic:jump=2,shade=0.1".
//
// A released bot keeps its moves, and so its defaults: a stronger one gets a new name or parameter.
package bot

import (
	"strconv"
	"strings"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/prose"
)

// Random plays every game.
var Random = env.BotKind{
	Name: "random", Doc: "takes each legal action with the same chance", Params: []env.Param{}, Lucky: true,
	New: func(map[string]float64) env.Bot {
		return env.BotFunc(func(_ env.State, legal env.Mask, r *env.Rand) int { return legal.Pick(r) })
	},
}

// Resources is what bots may use.
type Resources struct {
	// A bot's parameters "sims" and "nodes" may not exceed these. Zero means no cap.
	Sims, Nodes int
	// Networks, if set, finds a network by its name or its path.
	Networks func(name string) (*network.File, error)
}

// Player is a bot, and what there is to know of it.
type Player struct {
	env.Bot
	// Spelled is its name with every parameter spelled out, which is how a bot is stored.
	Spelled string
	// Lucky is set if the same position may get different moves.
	Lucky bool
	// File and Network are set if it is a network.
	File    *network.File
	Network *network.Player
}

// Names lists the kinds of bot that play the game.
func Names(g *env.Game) []string {
	return prose.Each(g.Bots, func(k env.BotKind) string { return k.Name })
}

// Fast is the game's best bot that does not search, with its defaults.
func Fast(g *env.Game) env.Bot { return g.Bots[0].New(defaults(g.Bots[0])) }

// New builds the player that the text names.
func New(g *env.Game, text string, r Resources) (Player, error) {
	if name, settings, isNetwork := cutNetwork(text); isNetwork {
		return newNetwork(g, name, settings, r)
	}
	name, settings, _ := strings.Cut(text, ":")
	at := prose.Find(Names(g), name)
	if at < 0 {
		return Player{}, env.Errorf(env.UnknownBot, "unknown bot %s: %s has %s, and a network's path ends in .safetensors", prose.Quote(name), g.Game, prose.List(Names(g)))
	}
	kind := g.Bots[at]
	values, err := read(kind, settings)
	if err != nil {
		return Player{}, err
	}
	// A default over the limit is refused too: a weaker bot would play other games.
	for key, limit := range map[string]int{"sims": r.Sims, "nodes": r.Nodes} {
		if limit > 0 && values[key] > float64(limit) {
			return Player{}, env.Errorf(env.LimitExceeded, "bot %[1]s: %[2]s=%.0[3]f is over the limit of %[4]d (--max-%[2]s); ask for %[1]s:%[2]s=%[4]d", kind.Name, key, values[key], limit)
		}
	}
	return Player{Bot: kind.New(values), Spelled: spell(kind, values), Lucky: kind.Lucky}, nil
}

// read lays settings such as "jump=2,shade=0.1" over the defaults.
func read(kind env.BotKind, settings string) (map[string]float64, error) {
	values := defaults(kind)
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ',' }) {
		key, value, err := parse(kind, setting)
		if err != nil {
			return nil, err
		}
		values[key] = value
	}
	return values, nil
}

func defaults(kind env.BotKind) map[string]float64 {
	values := map[string]float64{}
	for _, p := range kind.Params {
		values[p.Name] = p.Default
	}
	return values
}

func spell(kind env.BotKind, values map[string]float64) string {
	text, separator := kind.Name, ":"
	for _, p := range kind.Params {
		text += separator + p.Name + "=" + strconv.FormatFloat(values[p.Name], 'f', -1, 64)
		separator = ","
	}
	return text
}

func parse(k env.BotKind, setting string) (string, float64, error) {
	key, text, _ := strings.Cut(setting, "=")
	names := prose.Each(k.Params, func(p env.Param) string { return p.Name })
	at := prose.Find(names, key)
	if at < 0 {
		return "", 0, env.Errorf(env.UnknownBot, "bot %s has no parameter %s: it has %s", k.Name, prose.Quote(key), prose.List(names))
	}
	p := k.Params[at]
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := value >= p.Min && value <= p.Max; err != nil || !inRange || p.Whole && value != float64(int64(value)) {
		sort := "a number"
		if p.Whole {
			sort = "a whole number"
		}
		return "", 0, env.Errorf(env.UnknownBot, "bot %s: %s is %s, but must be %s from %g to %g", k.Name, p.Name, prose.Quote(text), sort, p.Min, p.Max)
	}
	return p.Name, value, nil
}
