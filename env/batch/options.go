package batch

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/bot"
	"longline/env/bot/network"
	"longline/env/prose"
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

// The extras that every game has.
const (
	// Winners has bit i set if seat i won, once an episode has ended.
	Winners = "winners"
	// State, Events and Prompts are columns of the [Frame] by themselves.
	State   = "state"
	Events  = "events"
	Prompts = "prompts"
)

// Options say how a batch plays its game.
type Options struct {
	NumEnvs         int      `json:"num_envs" min:"1" doc:"games played at once"`
	Opponents       []string `json:"opponents" single:"true" doc:"one bot for every other seat, or one each; a guest's moves are the caller's to supply; with none, the caller plays every seat"`
	Seat            int      `json:"seat" min:"0" max:"3" doc:"the caller's seat among opponents"`
	Autoreset       string   `json:"autoreset" enum:"next_step,same_step,disabled" doc:"when a finished env is dealt again"`
	OnIllegal       string   `json:"on_illegal" enum:"error,forfeit" doc:"refuse the step, or end that episode"`
	MaxEpisodeSteps int      `json:"max_episode_steps,omitempty" min:"0" doc:"truncate an episode after so many of the caller's steps; 0 is never"`
	Record          int      `json:"record" min:"0" max:"1000000" doc:"finished games to keep as transcripts"`
	Extras          []string `json:"extras" single:"true" doc:"what to add to each frame, of those in the spec, winners, state, events and prompts"`

	// StoredBots, if it has a bot for each of Opponents, is what plays under those names.
	StoredBots []string `json:"-"`
	// Threads is the most goroutines that one step uses; 0 is one per core.
	Threads   int           `json:"-"`
	Resources bot.Resources `json:"-"`
}

// Defaults are the options of one env in self-play.
func Defaults() Options {
	return Options{NumEnvs: 1, Autoreset: NextStep, OnIllegal: Refuse, Opponents: []string{}, Extras: []string{}}
}

// Has reports whether the extra is asked for.
func (o *Options) Has(extra string) bool { return prose.Find(o.Extras, extra) >= 0 }

// KeepsHistory reports whether every env keeps its events.
func (o *Options) KeepsHistory() bool { return o.Has(Events) || o.Has(Prompts) }

// numbers lists the extras that have one number for each env.
func (o *Options) numbers() []string {
	return slices.DeleteFunc(slices.Clone(o.Extras), func(name string) bool { return prose.Find([]string{State, Events, Prompts}, name) >= 0 })
}

// Seating is who plays which seat.
type Seating struct {
	// Bots is nil where the caller or a guest sits. Seats that have the same bot have the same side.
	Bots   [env.MaxPlayers]env.Bot
	sides  [env.MaxPlayers]int
	Guests env.Seats
	// Agents has each seat's name, as it was typed.
	Agents []string
	// Spelled is [Options.Opponents] with every parameter spelled out.
	Spelled []string
	// Networks are those that play.
	Networks []*network.File
}

// NewSeating builds the opponents.
func NewSeating(g *env.Game, o Options) (Seating, error) {
	s := Seating{Agents: slices.Repeat([]string{"caller"}, g.Players)}
	if o.Seat < 0 || o.Seat >= g.Players {
		return s, env.Errorf(env.InvalidRequest, "seat is %d, but with %d players it must be 0 to %d", o.Seat, g.Players, g.Players-1)
	}
	if n := len(o.Opponents); n > 1 && n != g.Players-1 {
		return s, env.Errorf(env.InvalidRequest, "opponents has %d bots: give one, or one for each of the %d other seats", n, g.Players-1)
	}
	texts := o.Opponents
	if len(o.StoredBots) == len(texts) {
		texts, o.Resources.Stored = o.StoredBots, true
	}
	for i, text := range texts {
		player, err := opponent(g, text, o.Resources)
		if err != nil {
			return s, err
		}
		s.Spelled = append(s.Spelled, player.Spelled)
		if player.File != nil && !slices.Contains(s.Networks, player.File) {
			s.Networks = append(s.Networks, player.File)
		}
		for other := range g.Players - 1 {
			if seat := other + int(bitset.Bit(other >= o.Seat)); other == i || len(texts) == 1 {
				s.Bots[seat], s.sides[seat], s.Agents[seat] = player.Bot, slices.Index(s.Spelled, player.Spelled), o.Opponents[i]
				s.Guests |= env.Seats(bitset.Bit(player.Bot == nil)) << seat
			}
		}
	}
	return s, nil
}

func opponent(g *env.Game, text string, r bot.Resources) (bot.Player, error) {
	if prose.Find([]string{Guest}, text) == 0 {
		return bot.Player{Spelled: Guest}, nil
	}
	return bot.New(g, text, r)
}

func (b *Batch) applyOptions() (err error) {
	g, o := b.Game, &b.Options
	if b.Seating, err = NewSeating(g, *o); err != nil {
		return err
	}
	b.searches, b.grain = slices.ContainsFunc(b.Bots[:], env.Searches), grainOf(b.Bots[:]...)
	offered := append(slices.Clone(g.Extras), Winners, State, Events, Prompts)
	for i, name := range o.Extras {
		at := prose.Find(offered, name)
		if at < 0 {
			return env.Errorf(env.InvalidRequest, "unknown extra %s: %s offers %s", prose.Quote(name), g.Game, prose.List(offered))
		}
		if prose.Find(o.Extras, name) != i {
			return env.Errorf(env.InvalidRequest, "extras has %s twice", prose.Quote(name))
		}
		o.Extras[i] = offered[at]
		if at < len(g.Extras) && offered[at] != env.InstanceExtra {
			b.searches, b.grain = true, forSearches
		}
		if at <= len(g.Extras) {
			b.extras = append(b.extras, at)
		}
	}
	if o.Has(Events) && o.NumEnvs > mostEventEnvs {
		return env.Errorf(env.LimitExceeded, "num_envs is %d, but the extra events takes at most %d, since its rows are int16", o.NumEnvs, mostEventEnvs)
	}
	return nil
}
