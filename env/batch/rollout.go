package batch

import (
	"context"
	"math"
	"reflect"
	"slices"

	"longline/env"
	"longline/env/bot/network"
	"longline/env/pace"
	"longline/env/raw"
)

// Plan says what a rollout is to play.
type Plan struct {
	Steps int
	// Player takes the caller's seats. Teacher, if set, is asked what it would have done.
	Player, Teacher env.Bot
	// Grown, if set, is told after each step how many bytes the events have come to. Its error ends the rollout.
	Grown func(events int64) error
}

// menu is the one that the player chooses from, or nil if it chooses among the game's actions.
func (p *Plan) menu(g *env.Game) *env.Menu {
	if player, is := p.Player.(*network.Player); is && player.Menu {
		return g.Menu
	}
	return nil
}

// Track is one column of a rollout. It has a row for each env at each moment: before each step, and after the last.
type Track struct {
	Column
	of subject
}

// subject is what a track tells of a moment.
type subject int

const (
	position subject = iota // where the envs stand
	choice                  // what the player does next
	outcome                 // what the step before has led to
)

// Tracks lists what such a rollout holds. The observations come last.
func Tracks(g *env.Game, o Options, p Plan) (tracks []Track) {
	add := func(of subject, name string, kind reflect.Kind, size, width int, doc string) {
		tracks = append(tracks, Track{Column{Name: name, Doc: doc, Type: kind, Width: width, RowSize: size * max(width, 1)}, of})
	}
	add(position, "value", reflect.Float32, 4, 0, "the network's, for the seat to move; 0 if it has none, or no choice")
	add(position, "free", reflect.Bool, 1, 0, "there was a choice")
	add(choice, "action", reflect.Int16, 2, 0, "the player's, as the mask counts them")
	add(choice, "played", reflect.Int16, 2, 0, "the game's action that it stands for")
	add(choice, "log_prob", reflect.Float32, 4, 0, "of that action, for a network; else 0")
	if p.Teacher != nil {
		add(choice, "taught", reflect.Int16, 2, 0, "the teacher's action, as the mask counts them; -1 if the menu does not offer it")
	}
	add(outcome, Winners, reflect.Int16, 2, 0, "bit i is set if seat i has just won")
	for _, c := range Columns(g, o) {
		if c.Partial || c.Ragged || c.Packed || c.Name == "obs" || c.Name == "illegal" || c.Name == Winners {
			continue
		}
		c.Group = ""
		tracks = append(tracks, Track{c, map[bool]subject{true: position, false: outcome}[c.View]})
	}
	choices, obsSize := len(g.Actions), g.ObsSize
	if menu := p.menu(g); menu != nil {
		choices, obsSize = len(menu.Choices), menu.ObsSize
	}
	add(position, Mask, reflect.Bool, 1, choices, "the legal actions, or the choices that the menu offers")
	add(position, "obs", reflect.Uint8, 1, obsSize, "all that player may know, or the menu's features")
	return tracks
}

// Rollout is what some steps of every env were like.
type Rollout struct {
	Plan
	Envs   int
	Tracks []Track
	// Events has those of each moment in turn, and EventCounts how many rows each has. Both are nil without that extra.
	Events      []int16
	EventCounts []int32
}

// RolloutSize is the bytes that a rollout takes, apart from its events.
func RolloutSize(g *env.Game, o Options, p Plan) (size int64) {
	for _, track := range Tracks(g, o, p) {
		size += int64(p.Steps+1) * int64(o.NumEnvs) * int64(track.RowSize)
	}
	return size
}

// Used returns a track's data and its number of moments. It leaves out the choice after the last step, and
// the outcome before the first. A rollout of no steps only looks, and has them both.
func (r *Rollout) Used(t *Track) (data []byte, moments int) {
	switch moment := r.Envs * t.RowSize; {
	case t.of == position || r.Steps == 0:
		return t.Data, r.Steps + 1
	case t.of == choice:
		return t.Data[:r.Steps*moment], r.Steps
	default:
		return t.Data[moment:], r.Steps
	}
}

// Roll plays a rollout. It leaves the batch as so many steps with its actions would, and after an error as it was.
func (b *Batch) Roll(ctx context.Context, p Plan) (r *Rollout, counts Counts, err error) {
	if err := b.checkPlan(&p); err != nil {
		return nil, counts, err
	}
	r = &Rollout{Plan: p, Envs: len(b.all), Tracks: Tracks(b.Game, b.Options, p)}
	for i := range r.Tracks {
		r.Tracks[i].Data = make([]byte, (p.Steps+1)*r.Envs*r.Tracks[i].RowSize)
	}
	var before *Batch
	b.Current(nil)
	if p.Steps > 0 {
		before = b.Clone()
	}
	actions := make([]int64, r.Envs)
	for t := 0; ; t++ {
		b.workers.run(b.all, grainOf(p.Player, p.Teacher), func(_ *Batch, part part) { b.note(ctx, r.at(t, part), part, actions) })
		if b.hasEvents {
			r.Events, r.EventCounts = append(r.Events, b.Frame.Events...), append(r.EventCounts, int32(len(b.Frame.Events)/len(env.EventColumns)))
		}
		pace.IfLate(ctx, func() {}) // other requests get their turn
		if err = ctx.Err(); err == nil && p.Grown != nil {
			err = p.Grown(int64(len(raw.Bytes(r.Events))))
		}
		if err != nil || t == p.Steps {
			break
		}
		more, _ := b.Apply(ctx, Change{Actions: actions}, nil) // it fails only if ctx has ended, since the actions are legal
		counts.add(more)
	}
	if err != nil && before != nil {
		b.copyEnvs(before)
		b.records, counts = before.records, Counts{}
	}
	return r, counts, err
}

func (b *Batch) checkPlan(p *Plan) error {
	switch {
	case b.Options.Autoreset != SameStep:
		return env.Errorf(env.InvalidRequest, "a rollout needs autoreset %s, but these envs have %s", SameStep, b.Options.Autoreset)
	case b.Options.MaxEpisodeSteps > 0:
		return env.Errorf(env.InvalidRequest, "a rollout cannot have max_episode_steps, since a learner would take the cut for an ending")
	case b.Guests != 0 && (p.Steps > 0 || b.Waits()):
		return env.Errorf(env.InvalidRequest, "a rollout cannot stop for guests: take the steps one by one, with a rollout of 0 steps before each")
	}
	return nil
}

// moment is the rows of a part's envs at one moment, in each track.
type moment struct {
	*Rollout
	first, envs int
}

func (r *Rollout) at(t int, p part) moment { return moment{r, t*r.Envs + p.first, len(p.envs)} }

// rows returns nil if there is no such track.
func (m moment) rows(name string) []byte {
	for i := range m.Tracks {
		if t := &m.Tracks[i]; t.Name == name {
			return t.Data[m.first*t.RowSize:][:m.envs*t.RowSize]
		}
	}
	return nil
}

// note copies one time step from the frame into the rollout, and the actions that the player takes there.
func (b *Batch) note(ctx context.Context, m moment, p part, actions []int64) {
	f, menu, mask := &b.Frame, m.menu(b.Game), m.rows(Mask)
	for i := range f.Columns {
		switch c := &f.Columns[i]; {
		case c.Ragged || menu != nil && (c.Packed || c.Name == "obs"):
		case c.Packed:
			UnpackMasks(mask, c.Data[p.first*c.RowSize:][:m.envs*c.RowSize], len(b.Game.Actions))
		default:
			copy(m.rows(c.Name), c.Data[p.first*c.RowSize:])
		}
	}
	winners, matches, places := raw.Slice[int16](m.rows(Winners)), b.matches[p.first:p.first], make([]int, 0, env.MostAtOnce)
	for k, s := range p.envs {
		if f.Terminated[s.index] {
			winners[k] = int16(s.winners)
		}
		if s.Over() { // the others have ended it, so its one step is a pass
			row(mask, k, len(mask)/m.envs)[env.Pass] = 1
			continue
		}
		matches, places = append(matches, &s.Match), append(places, k)
	}
	taught := make([]int16, len(matches))
	if m.Teacher != nil {
		env.AskAll(ctx, m.Teacher, matches, taught)
	}
	if player, is := m.Player.(*network.Player); is {
		m.evaluate(player, matches, places, taught)
	} else {
		m.ask(ctx, matches, places)
	}
	for k, to := 0, raw.Slice[int16](m.rows("taught")); m.Teacher != nil && k < len(places); k++ {
		to[places[k]] = taught[k]
	}
	for k, action := range raw.Slice[int16](m.rows("played")) {
		actions[p.first+k] = int64(action)
	}
}

// ask notes a bot's moves in the matches, which are at those places among the moment's envs.
func (m moment) ask(ctx context.Context, matches []*env.Match, places []int) {
	chosen, played, free := make([]int16, len(matches)), raw.Slice[int16](m.rows("played")), raw.Slice[bool](m.rows("free"))
	env.AskAll(ctx, m.Player, matches, chosen)
	for i, k := range places {
		played[k], free[k] = chosen[i], matches[i].Legal.Count() > 1
	}
	copy(m.rows("action"), m.rows("played"))
}

// evaluate records a network's actions, log-probabilities and values. With a menu, it also turns the teacher's actions into choices.
func (m moment) evaluate(player *network.Player, matches []*env.Match, places []int, taught []int16) {
	action, played, free := raw.Slice[int16](m.rows("action")), raw.Slice[int16](m.rows("played")), raw.Slice[bool](m.rows("free"))
	value, logProb, obs, mask := raw.Slice[float32](m.rows("value")), raw.Slice[float32](m.rows("log_prob")), m.rows("obs"), m.rows(Mask)
	player.Evaluate(matches, network.LogitsAndValue, func(i int, e *network.Evaluation) {
		k, choice := places[i], 0
		if own, known := e.Value(); known && !math.IsNaN(float64(own)) {
			value[k] = min(max(own, -math.MaxFloat32), math.MaxFloat32)
		}
		choice, logProb[k] = e.Sample(matches[i].Luck())
		features, offered, standFor := e.Seen()
		action[k], played[k], free[k] = int16(choice), standFor[choice], offered.Count() > 1
		if player.Menu {
			copy(row(obs, k, len(features)), features)
			UnpackMasks(row(mask, k, len(standFor)), raw.Bytes(offered)[:(len(standFor)+7)/8], len(standFor))
			taught[i] = int16(slices.Index(standFor, taught[i]))
		}
	})
}
