package env

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Bot chooses a legal action from what the seat to move may know. One bot serves
// many goroutines. A bot that searches gives up, with any legal action, once ctx
// is done; the others allocate nothing.
type Bot interface {
	Act(ctx context.Context, s State, legal Mask, r *Rand) int
}

// BotFunc is a bot that does not search.
type BotFunc func(s State, legal Mask, r *Rand) int

// Act calls f.
func (f BotFunc) Act(_ context.Context, s State, legal Mask, r *Rand) int { return f(s, legal, r) }

// BotKind is a family of bots, such as "mcts", and its parameters.
type BotKind struct {
	Name   string                       `json:"name"`
	Doc    string                       `json:"doc"`
	Params []Param                      `json:"params"`
	New    func(map[string]float64) Bot `json:"-"`
}

// Param is a number that tunes a bot.
type Param struct {
	Name    string  `json:"name"`
	Doc     string  `json:"doc"`
	Default float64 `json:"default"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max"`
	Whole   bool    `json:"whole"`
}

// Budget caps the search of one decision. A bot's parameters "sims" and "nodes"
// may not exceed it. Zero means no cap.
type Budget struct{ Sims, Nodes int }

// Search is the search bot's default budget: about 10 ms a move.
type Search struct{ Sims, Horizon int }

// DefaultNodes is how far a solver searches unless told otherwise.
const DefaultNodes = 5_000_000

// Plain is the kind of a bot without parameters.
func Plain(name, doc string, f BotFunc) BotKind {
	return BotKind{Name: name, Doc: doc, Params: []Param{}, New: func(map[string]float64) Bot { return f }}
}

// Random plays every game.
var Random = Plain("random", "takes each legal action with the same chance",
	func(_ State, legal Mask, r *Rand) int { return legal.Pick(r) })

// Searches reports whether the bot may take long enough to be worth interrupting.
func Searches(b Bot) bool {
	_, plain := b.(BotFunc)
	return !plain
}

// BotNames lists the kinds of bot that play the game.
func (g *Game) BotNames() []string {
	names := make([]string, len(g.Bots))
	for i, kind := range g.Bots {
		names[i] = kind.Name
	}
	return names
}

// Bot builds the bot that text such as "mcts" or "heuristic:jump=2,shade=0.1" names.
func (g *Game) Bot(text string, budget Budget) (Bot, error) {
	name, settings, _ := strings.Cut(text, ":")
	at := Find(g.BotNames(), name)
	if at < 0 {
		return nil, Errorf(UnknownBot, "unknown bot %s: %s has %s", Quote(name), g.Game, List(g.BotNames()))
	}
	kind := g.Bots[at]
	values := map[string]float64{}
	for _, p := range kind.Params {
		values[p.Name] = p.Default
	}
	for setting := range strings.FieldsFuncSeq(settings, func(r rune) bool { return r == ',' }) {
		key, value, err := kind.parse(setting)
		if err != nil {
			return nil, err
		}
		values[key] = value
	}
	// A default over the limit is refused too: a weaker bot would play other games.
	for key, limit := range map[string]int{"sims": budget.Sims, "nodes": budget.Nodes} {
		if limit > 0 && values[key] > float64(limit) {
			return nil, Errorf(LimitExceeded, "bot %[1]s: %[2]s=%.0[3]f is over the limit of %[4]d (--max-%[2]s); ask for %[1]s:%[2]s=%[4]d", kind.Name, key, values[key], limit)
		}
	}
	return kind.New(values), nil
}

func (k BotKind) parse(setting string) (string, float64, error) {
	key, text, _ := strings.Cut(setting, "=")
	var names []string
	for _, p := range k.Params {
		names = append(names, p.Name)
	}
	at := Find(names, key)
	if at < 0 {
		return "", 0, Errorf(UnknownBot, "bot %s has no parameter %s: it has %s", k.Name, Quote(key), List(names))
	}
	p := k.Params[at]
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if inRange := value >= p.Min && value <= p.Max; err != nil || !inRange || p.Whole && value != float64(int64(value)) {
		sort := "a number"
		if p.Whole {
			sort = "a whole number"
		}
		return "", 0, Errorf(UnknownBot, "bot %s: %s is %s, but must be %s from %g to %g", k.Name, p.Name, Quote(text), sort, p.Min, p.Max)
	}
	return p.Name, value, nil
}

// Find returns the index of name, whatever its letter case and outer spaces, or -1.
func Find(names []string, name string) int {
	name = strings.TrimSpace(name)
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}
