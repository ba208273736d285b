package batch

import (
	"slices"

	"longline/env"
)

// The autoreset modes, with Gymnasium's meanings.
const (
	NextStep = "next_step"
	SameStep = "same_step"
	Disabled = "disabled"
)

// What an action that the mask forbids does.
const (
	Refuse  = "error"
	Forfeit = "forfeit"
)

// Options say how a batch plays its game.
type Options struct {
	NumEnvs   int      `json:"num_envs" min:"1" doc:"games played at once"`
	Opponents []string `json:"opponents" single:"true" doc:"one bot for every other seat, or one each; with none, the caller plays every seat"`
	Seat      int      `json:"seat" min:"0" max:"3" doc:"the caller's seat among opponents"`
	Autoreset string   `json:"autoreset" enum:"next_step,same_step,disabled" doc:"when a finished env is dealt again"`
	OnIllegal string   `json:"on_illegal" enum:"error,forfeit" doc:"refuse the step, or end that episode"`
	Record    int      `json:"record" min:"0" max:"1000000" doc:"finished games to keep as transcripts"`
	Extras    []string `json:"extras" single:"true" doc:"tensors to add to each frame, of those in the spec"`

	// Threads is the most goroutines that one step uses; 0 is one per core.
	Threads int        `json:"-"`
	Budget  env.Budget `json:"-"`
}

// Defaults are the options of one env in self-play.
func Defaults() Options {
	return Options{NumEnvs: 1, Autoreset: NextStep, OnIllegal: Refuse, Opponents: []string{}, Extras: []string{}}
}

// Seating returns the bot in each seat, nil where the caller sits, and their names.
func (o *Options) Seating(g *env.Game) (bots [env.MaxPlayers]env.Bot, agents []string, err error) {
	if o.Seat < 0 || o.Seat >= g.Players {
		return bots, nil, env.Errorf(env.InvalidRequest, "seat is %d, but with %d players it must be 0 to %d", o.Seat, g.Players, g.Players-1)
	}
	if n := len(o.Opponents); n > 1 && n != g.Players-1 {
		return bots, nil, env.Errorf(env.InvalidRequest, "opponents has %d bots: give one, or one for each of the %d other seats", n, g.Players-1)
	}
	agents = slices.Repeat([]string{"caller"}, g.Players)
	// A bot's name is checked even in a game for one, which has no seat for it.
	for i := 0; i < max(g.Players-1, 1) && len(o.Opponents) > 0; i++ {
		name, seat := o.Opponents[min(i, len(o.Opponents)-1)], i+int(env.Bit(i >= o.Seat))
		if bots[seat], err = g.Bot(name, o.Budget); err != nil || g.Players == 1 {
			return [env.MaxPlayers]env.Bot{}, agents, err
		}
		agents[seat] = name
	}
	return bots, agents, nil
}

func (b *Batch) applyOptions() (err error) {
	g, o := b.Game, &b.Options
	if b.bots, b.Agents, err = o.Seating(g); err != nil {
		return err
	}
	b.searches = slices.ContainsFunc(b.bots[:], func(bot env.Bot) bool { return bot != nil && env.Searches(bot) })
	for i, name := range o.Extras {
		at := env.Find(g.Extras, name)
		if at < 0 {
			return env.Errorf(env.InvalidRequest, "unknown extra %s: %s offers %s", env.Quote(name), g.Game, env.List(g.Extras))
		}
		if env.Find(o.Extras, name) != i {
			return env.Errorf(env.InvalidRequest, "extras has %s twice", env.Quote(name))
		}
		o.Extras[i], b.extras, b.searches = g.Extras[at], append(b.extras, at), true
	}
	return nil
}
