// Package bot builds players from their names, such as "mcts" or "heuristic:jump=2,shade=0.1".
package bot

import (
	"slices"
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
	// Experts, if set, returns a generation's network for so many players of a game, or nil.
	Experts func(generation int, game string, players int) *network.File
	// Stored is set for the bots of a stored session, which go on as they were. A network
	// then plays on any content, and "expert" without a generation is the first.
	Stored bool
}

// Player is a bot, and what there is to know of it.
type Player struct {
	env.Bot
	// Spelled is its name with every parameter spelled out, which is how a bot is stored.
	Spelled string
	// Lucky is set if the same position may get different moves.
	Lucky bool
	// File is a network that it uses, unless that ships in the binary.
	File *network.File
	// Network is set if it is one.
	Network *network.Player
}

// Kinds lists those that play the game.
func Kinds(g *env.Game, r Resources) []env.BotKind {
	return slices.Concat(g.Bots, expertKinds(g, r))
}

// Names lists the kinds' names.
func Names(kinds []env.BotKind) []string {
	return prose.Each(kinds, func(k env.BotKind) string { return k.Name })
}

// New builds the player that the text names.
func New(g *env.Game, text string, r Resources) (Player, error) {
	if parts := searchText.FindStringSubmatch(text); parts != nil {
		return newSearch(g, parts[2], parts[1]+parts[3], r)
	}
	if parts := networkText.FindStringSubmatch(text); parts != nil {
		return newNetwork(g, parts[1], parts[2], r)
	}
	name, settings, _ := strings.Cut(text, ":")
	at := prose.Find(Names(g.Bots), name)
	if at < 0 {
		return Player{}, env.Errorf(env.UnknownBot, "unknown bot %s: %s has %s, and a network's path ends in .safetensors", prose.Quote(name), g.Game, prose.List(Names(Kinds(g, r))))
	}
	kind := g.Bots[at]
	values, err := read(kind, settings, r)
	if err != nil {
		return Player{}, err
	}
	spelled := strings.TrimSuffix(kind.Name+":"+spell(kind, values), ":")
	return Player{Bot: kind.New(values), Spelled: spelled, Lucky: kind.Lucky}, nil
}

// read lays settings such as "jump=2,shade=0.1" over the defaults.
func read(kind env.BotKind, settings string, r Resources) (map[string]float64, error) {
	values := kind.Defaults()
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ',' }) {
		key, value, err := parse(kind, setting)
		if err != nil {
			return nil, err
		}
		values[key] = value
	}
	// A default over the limit is refused too: a weaker bot would play other games.
	for key, limit := range map[string]int{"sims": r.Sims, "nodes": r.Nodes} {
		if limit > 0 && values[key] > float64(limit) {
			return nil, env.Errorf(env.LimitExceeded, "bot %[1]s: %[2]s=%.0[3]f is over the limit of %[4]d (--max-%[2]s); ask for %[1]s:%[2]s=%[4]d", kind.Name, key, values[key], limit)
		}
	}
	return values, nil
}

// spell gives the settings that read would turn into the values.
func spell(kind env.BotKind, values map[string]float64) string {
	return strings.Join(prose.Each(kind.Params, func(p env.Param) string {
		return p.Name + "=" + strconv.FormatFloat(values[p.Name], 'f', -1, 64)
	}), ",")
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
