package batch

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"longline/env"
	"longline/env/prose"
)

// Verb is what a change does.
type Verb byte

// The verbs. After any of them guests may be to move, and the frame then comes only when they have been answered.
const (
	Step Verb = iota
	// Reset deals new games. It ends a step that waits for guests: what that has earned is paid with this frame or the next step.
	Reset
	// Answer gives the guests' actions.
	Answer
)

// Change is a request that moves envs. Each of its lists has an entry for each env, but an answer's has one for each guest to move.
type Change struct {
	Verb    Verb
	Actions []int64
	// Only selects the envs to step or reset. Nil is all.
	Only  []bool
	Seeds Seeds
	// Instances, if set, has the one that each env is to play, or -1 for any.
	Instances []int64
}

const anyInstance = -1

func (c *Change) selects(i int) bool { return c.Only == nil || c.Only[i] }

// Seeds gives env i its seed. Where it gives none, or is nil, an env's seed is hashed from its last.
type Seeds func(i int) (seed uint64, given bool)

// From gives env i the seed first+i.
func From(first uint64) Seeds {
	return func(i int) (uint64, bool) { return first + uint64(i), true }
}

// Counts says what one change did.
type Counts struct{ Steps, Episodes, Illegal int }

func (c *Counts) add(more Counts) {
	c.Steps, c.Episodes, c.Illegal = c.Steps+more.Steps, c.Episodes+more.Episodes, c.Illegal+more.Illegal
}

// call is what the threads are working on.
type call struct {
	ctx context.Context //nolint:containedctx // for the length of one call
	Change
	view
}

// Apply makes a change. After an error, which is also what it returns if ctx ends first, nothing has changed.
func (b *Batch) Apply(ctx context.Context, c Change, sink Sink) (Counts, error) {
	if err := b.check(&c); err != nil {
		return Counts{}, err
	}
	interruptible := b.searches && ctx.Done() != nil
	if interruptible {
		if b.spare == nil {
			b.spare = b.blank()
		}
		b.spare.copyEnvs(b)
	}
	counts := b.play(ctx, c, sink, [...]stage{Step: (*Batch).move, Reset: (*Batch).reset, Answer: (*Batch).moveGuests}[c.Verb])
	if interruptible && ctx.Err() != nil {
		b.copyEnvs(b.spare)
		return Counts{}, ctx.Err()
	}
	for i := 0; counts.Episodes > 0 && i < len(b.ended); i++ {
		if r := &b.ended[i]; r.End != env.Running {
			b.records.add(r, b.Options.Record)
			r.End = env.Running
		}
	}
	b.Frame.Seq++
	b.guestRows.Seq = b.Frame.Seq
	return counts, nil
}

func (b *Batch) check(c *Change) error {
	switch {
	case c.Verb == Reset:
		return b.checkInstances(c.Instances)
	case c.Verb == Answer:
		return b.checkAnswer(c.Actions)
	case b.Waits():
		return env.Errorf(env.InvalidRequest, "guests are to move: send their actions first, or reset")
	}
	for i := b.nextIllegal(c.Actions, 0); i < len(c.Actions); i = b.nextIllegal(c.Actions, i+1) {
		s, action := &b.slots[i], c.Actions[i]
		forfeits := action == env.Resign || b.Options.OnIllegal == Forfeit && action >= 0 && action < int64(len(b.Game.Actions))
		if c.selects(i) && !s.done() && !s.Over() && !forfeits {
			return s.Refusal(fmt.Sprintf("env %d: ", i), action)
		}
	}
	return nil
}

// nextIllegal returns the first env from i on whose action is not in its mask, or the number of envs.
// No other thread works meanwhile, so it has a loop to itself, which fits in the registers.
//
//go:noinline
func (b *Batch) nextIllegal(actions []int64, i int) int {
	legal, room := b.legal, uint64(64*len(b.slots[0].Legal))
	for at := uint64(i) * room; uint(i) < uint(len(actions)); i, at = i+1, at+room {
		if action := uint64(actions[i]); action >= room || !legal.Has(int(at+action)) {
			break
		}
	}
	return i
}

func (b *Batch) checkInstances(instances []int64) error {
	list := b.Game.Instances
	for i, index := range instances {
		switch _, dealt := slices.BinarySearch(list, int(index)); {
		case index == anyInstance || dealt:
		case list == nil:
			return env.Errorf(env.InvalidRequest, "instance chooses among a config's instances, but this one has none")
		default:
			return env.Errorf(env.InvalidRequest, "env %d: instance is %d, but must be one that the config has in its split (%s), or -1 for any", i, index, prose.List(prose.Each(list, strconv.Itoa)))
		}
	}
	return nil
}
