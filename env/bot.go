package env

import (
	"context"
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

// BatchedBot is a bot that is quicker in many games at once than in one after another.
type BatchedBot interface {
	Bot
	// ActAll writes its action in each match. There may be [MostAtOnce].
	ActAll(ctx context.Context, matches []*Match, actions []int16)
	// Heavy reports whether its moves are long work, as a search's are.
	Heavy() bool
}

// MostAtOnce is how many games a [BatchedBot] takes.
const MostAtOnce = 64

// AskAll writes the bot's action in each match, and changes nothing.
func AskAll(ctx context.Context, bot Bot, matches []*Match, actions []int16) {
	if batched, is := bot.(BatchedBot); is {
		batched.ActAll(ctx, matches, actions)
		return
	}
	for i, m := range matches {
		actions[i] = int16(m.Ask(ctx, bot))
	}
}

// BotKind is a family of bots, such as "mcts", and its parameters.
type BotKind struct {
	Name   string                       `json:"name"`
	Doc    string                       `json:"doc"`
	Params []Param                      `json:"params"`
	New    func(map[string]float64) Bot `json:"-"`
	// Lucky is set if the same position may get different moves.
	Lucky bool `json:"-"`
}

// Defaults returns each parameter's.
func (k BotKind) Defaults() map[string]float64 {
	values := map[string]float64{}
	for _, p := range k.Params {
		values[p.Name] = p.Default
	}
	return values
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

// Search is the search bot's default budget: about 10 ms a move.
type Search struct {
	Sims, Horizon int
	// Variant is set if nothing is hidden or left to chance, so that the fast bot would play each simulation alike.
	// It returns the nth other bot to play them, from 1. Each takes no luck.
	Variant func(n int) Bot
	// Rivals, if set, lists the few actions that are worth simulating, the most promising first.
	Rivals func(s State, legal Mask) []int
	// Judge, if set, says how well the seat stands, in place of its lead and a bonus for a win.
	Judge func(s State, seat int) float64
}

// Plain is the kind of a bot without parameters.
func Plain(name, doc string, f BotFunc) BotKind {
	return BotKind{Name: name, Doc: doc, Params: []Param{}, New: func(map[string]float64) Bot { return f }}
}

// Searches reports whether the bot may take long enough to be worth interrupting.
func Searches(b Bot) bool {
	switch b := b.(type) {
	case nil, BotFunc:
		return false
	case BatchedBot:
		return b.Heavy()
	}
	return true
}
