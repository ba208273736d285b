package batch

import "longline/env"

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

func (b *Batch) applyOptions() error {
	g, o := b.Game, &b.Options
	if o.Seat >= g.Players {
		return env.Errorf(env.InvalidRequest, "seat is %d, but with %d players it must be 0 to %d", o.Seat, g.Players, g.Players-1)
	}
	if n := len(o.Opponents); n > 1 && n != g.Players-1 {
		return env.Errorf(env.InvalidRequest, "opponents has %d bots: give one, or one for each of the %d other seats", n, g.Players-1)
	}
	for _, name := range o.Opponents {
		// A bot's name is checked even where there is no seat for it.
		if _, err := g.Bot(name, o.Budget); err != nil {
			return err
		}
	}
	for seat := range g.Players {
		if name := b.agent(seat); name != caller {
			b.bots[seat], _ = g.Bot(name, o.Budget)
			b.searches = b.searches || env.Searches(b.bots[seat])
		}
	}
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

const caller = "caller"

func (b *Batch) agent(seat int) string {
	o := &b.Options
	if len(o.Opponents) == 0 || seat == o.Seat {
		return caller
	}
	return o.Opponents[min(seat-int(env.Bit(seat > o.Seat)), len(o.Opponents)-1)]
}

// Agents says who sits where.
func (b *Batch) Agents() []string {
	agents := make([]string, b.Game.Players)
	for seat := range agents {
		agents[seat] = b.agent(seat)
	}
	return agents
}
