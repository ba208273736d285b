package batch

import (
	"context"
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// Seeds gives env i its seed. Where it gives none, or is nil, an env's seed is
// hashed from its last.
type Seeds func(i int) (seed uint64, given bool)

// From gives env i the seed first+i.
func From(first uint64) Seeds {
	return func(i int) (uint64, bool) { return first + uint64(i), true }
}

// Counts says what one step did.
type Counts struct{ Steps, Episodes, Illegal int }

// call is the reset or step under way.
type call struct {
	ctx   context.Context //nolint:containedctx // shared with the workers for the length of one call
	reset bool
	seeds Seeds
	// instances, if set, has the one that each env is to play, or anyInstance.
	instances []int64
	actions   []int64
	only      []bool
	// each, if set, is done to every env in place of a reset or step.
	each func(i int, s *slot)
	// obs gets the observations: it is the frame's, or the mirror's.
	obs []byte
}

// Reset deals a new game in each env that only selects, or in all if it is nil.
// Here and in Step, each list has an entry for each env. If ctx ends first, nothing has changed.
func (b *Batch) Reset(ctx context.Context, seeds Seeds, instances []int64, only []bool) error {
	if err := b.checkInstances(instances); err != nil {
		return err
	}
	_, err := b.do(call{ctx: ctx, reset: true, seeds: seeds, instances: instances, only: only})
	return err
}

const anyInstance = -1

func (b *Batch) checkInstances(instances []int64) error {
	for i, index := range instances {
		switch list := b.Game.Instances; {
		case index == anyInstance:
		case list == nil:
			return env.Errorf(env.InvalidRequest, "instance chooses among a config's instances, but this one has none")
		case index < 0 || index >= int64(list.Count):
			return env.Errorf(env.InvalidRequest, "env %d: instance is %d, but must be 0 to %d, or -1 for any", i, index, list.Count-1)
		case !list.Dealt(int(index)):
			return env.Errorf(env.InvalidRequest, "env %d: instance %d is not in the config's split", i, index)
		}
	}
	return nil
}

// Step takes one action in each env that only selects, or in all if it is nil.
// After an error nothing has changed.
func (b *Batch) Step(ctx context.Context, actions []int64, only []bool) (Counts, error) {
	if err := b.checkActions(actions, only); err != nil {
		return Counts{}, err
	}
	return b.do(call{ctx: ctx, actions: actions, only: only})
}

// checkActions asks the games, and not the frame, whose memory may be the caller's.
func (b *Batch) checkActions(actions []int64, only []bool) error {
	g, room := b.Game, 64*len(b.slots[0].Legal) // the actions that each mask has room for
	for i, action := range actions {
		inRange := action >= 0 && action < int64(len(g.Actions))
		if inRange && b.legal.Has(i*room+int(action)) {
			continue
		}
		switch s := &b.slots[i]; {
		case s.End != env.Running || s.Over() || only != nil && !only[i]:
		case !inRange:
			return env.Errorf(env.InvalidAction, "env %d: action %d is out of range: actions are 0 to %d", i, action, len(g.Actions)-1)
		case b.Options.OnIllegal == Refuse:
			return env.Errorf(env.IllegalAction, "env %d: action %d (%s) is illegal now; the legal ones are %s",
				i, action, g.Actions[action], prose.List(g.Names(s.Legal)))
		}
	}
	return nil
}

func (b *Batch) do(c call) (Counts, error) {
	interruptible := b.searches && c.ctx.Done() != nil
	if interruptible && b.spare == nil {
		b.spare = &Batch{Game: b.Game, Options: b.Options}
		b.spare.allocate()
	}
	if interruptible {
		b.spare.copyEnvs(b)
	}
	if b.Mirror == nil {
		c.obs = b.Current().Obs
	} else {
		c.obs, b.obsLag = b.Mirror.obs(), true
	}
	b.call = c
	counts := b.workers.run()
	b.call = call{}
	if interruptible && c.ctx.Err() != nil {
		b.copyEnvs(b.spare)
		for i := range b.ended {
			b.ended[i].End = env.Running
		}
		return Counts{}, c.ctx.Err()
	}
	b.Frame.Finished = 0
	if counts.Episodes > 0 {
		b.collect()
		b.reflectFinished(b.Mirror)
	}
	b.markTold()
	b.Frame.Seq++
	return counts, nil
}

// collect gathers, in env order, what the episodes that just ended left behind.
func (b *Batch) collect() {
	f, size := &b.Frame, b.Game.ObsSize
	for i := range len(f.FinalObs) / size {
		if f.Terminated[i] || f.Truncated[i] {
			copy(row(f.FinalObs, f.Finished, size), row(f.FinalObs, i, size))
			f.Finished++
		}
	}
	for i := range b.ended {
		if r := &b.ended[i]; r.End != env.Running {
			b.records.add(r, b.Options.Record)
			r.End = env.Running
		}
	}
}

// work applies the call to the envs from first up to last.
func (b *Batch) work(first, last int, counts *Counts) {
	c := &b.call
	if c.each != nil {
		for i := first; i < last && (!b.searches || c.ctx.Err() == nil); i++ {
			c.each(i, &b.slots[i])
		}
		return
	}
	clear(b.Frame.Reward[first*b.Game.Players : last*b.Game.Players])
	for at := first; b.waiting != nil && !c.reset && at < last; at += env.MostAtOnce {
		b.moveTogether(at, min(at+env.MostAtOnce, last))
	}
	for i := first; i < last; i++ {
		switch s := &b.slots[i]; {
		case b.searches && c.ctx.Err() != nil:
			return
		case c.only != nil && !c.only[i]:
			b.Frame.report(i, s)
			b.showAgain(i, s)
		case c.reset || s.End != env.Running && b.Options.Autoreset == NextStep:
			b.deal(i, s)
			b.Frame.report(i, s)
		case s.End == env.Running:
			b.step(i, s, counts)
		default:
			b.showAgain(i, s)
		}
	}
	if b.Mirror != nil {
		b.reflectEnvs(b.Mirror, first, last)
	}
}

func (b *Batch) show(i int, s *slot) { b.Frame.show(b.call.obs, i, s, int(s.Viewer)) }

// showAgain is for an env that has not moved. Its row is in the frame still, but not in a mirror.
func (b *Batch) showAgain(i int, s *slot) {
	if b.Mirror != nil {
		b.show(i, s)
	}
}

func (b *Batch) deal(i int, s *slot) {
	seed, follows := s.NextSeed(), s.End != env.Running
	if b.call.seeds != nil {
		if own, given := b.call.seeds(i); given {
			seed, follows = own, false
		}
	}
	if s.history != nil {
		s.history.turnPage(follows)
	}
	s.Deal(seed)
	if chosen := b.call.instances; chosen != nil && chosen[i] != anyInstance {
		b.Game.Instances.Begin(s.State, int(chosen[i]))
		s.Settle()
	}
	b.begin(b.call.ctx, s)
	b.show(i, s)
}

// begin starts an episode. If bots end the game before the caller has a decision,
// its one step is a pass that reports the end.
func (b *Batch) begin(ctx context.Context, s *slot) {
	s.episode = episode{Viewer: uint8(b.Options.Seat)}
	b.findExtras(ctx, s)
	b.playBots(ctx, s)
}

func (b *Batch) findExtras(ctx context.Context, s *slot) {
	s.Extras = [maxExtras]int16{}
	for k, extra := range b.extras {
		if extra < len(b.Game.Extras) {
			s.Extras[k] = b.Game.Extra(ctx, extra, s.State, b.Options.Resources.Nodes)
		}
	}
}

// end ends an episode. If the game is not over, the seat to move forfeits.
func (b *Batch) end(s *slot) (outcome env.Outcome) {
	s.End, outcome = s.Result()
	if k := slices.Index(b.extras, len(b.Game.Extras)); k >= 0 {
		s.Extras[k] = int16(outcome.Winners)
	}
	return outcome
}

func (b *Batch) playBots(ctx context.Context, s *slot) {
	for !s.Over() {
		bot := b.Bots[s.Seat]
		if bot == nil {
			s.Viewer = uint8(s.Seat)
			return
		}
		s.Step(s.Ask(ctx, bot))
	}
}

func (b *Batch) step(i int, s *slot, counts *Counts) {
	counts.Steps++
	action := int(b.call.actions[i])
	legal := s.moved || s.Legal.Has(action)
	if legal {
		if !s.moved {
			s.Step(action)
		}
		s.moved = false
		b.playBots(b.call.ctx, s)
	}
	var outcome env.Outcome
	if !legal || s.Over() {
		outcome = b.end(s)
	}
	if s.End != env.Running || b.Game.Reward != env.RewardWin {
		scores := s.State.Scores()
		b.Game.Pay(row(b.Frame.Reward, i, b.Game.Players), &s.Paid, &scores, s.End, outcome)
		s.Paid = scores
	}
	b.Frame.report(i, s)
	if s.End == env.Running {
		b.show(i, s)
		return
	}

	counts.Episodes++
	counts.Illegal += int(bitset.Bit(s.End == env.Forfeit))
	if b.ended != nil {
		s.Record(&b.ended[i])
	}
	if b.Options.Autoreset == SameStep {
		s.State.Observe(int(s.Viewer), row(b.Frame.FinalObs, i, b.Game.ObsSize))
		b.deal(i, s)
	} else {
		b.show(i, s)
	}
}
