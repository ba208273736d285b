package batch

import (
	"context"
	"slices"
	"strconv"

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
	// obs gets the observations: it is the frame's, or the mirror's. Without it, no frame is written.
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
		list := b.Game.Instances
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

// Step takes one action in each env that only selects, or in all if it is nil.
// After an error nothing has changed.
func (b *Batch) Step(ctx context.Context, actions []int64, only []bool) (Counts, error) {
	if err := b.checkActions(actions, only); err != nil {
		return Counts{}, err
	}
	return b.do(call{ctx: ctx, actions: actions, only: only})
}

// checkActions asks the games, and not the frame.
func (b *Batch) checkActions(actions []int64, only []bool) error {
	g := b.Game
	for i := b.nextIllegal(actions, 0); i < len(actions); i = b.nextIllegal(actions, i+1) {
		switch s, action := &b.slots[i], actions[i]; {
		case s.End != env.Running || s.Over() || only != nil && !only[i]:
		case action < 0 || action >= int64(len(g.Actions)):
			return env.Errorf(env.InvalidAction, "env %d: action %d is out of range: actions are 0 to %d", i, action, len(g.Actions)-1)
		case b.Options.OnIllegal == Refuse:
			return env.Errorf(env.IllegalAction, "env %d: action %d (%s) is illegal now; the legal ones are %s",
				i, action, g.Actions[action], prose.List(g.Names(s.Legal)))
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

func (b *Batch) do(c call) (Counts, error) {
	interruptible := b.searches && c.ctx.Done() != nil
	if interruptible && b.spare == nil {
		b.spare = &Batch{Game: b.Game, Options: b.Options}
		b.spare.allocate()
	}
	if interruptible {
		b.spare.copyEnvs(b)
	}
	if b.Mirror == nil || b.scales(b.Mirror) {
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
		if b.Mirror != nil {
			b.reflectFinished(b.Mirror)
		}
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

// work applies the call to the envs from first up to last, which are at most a chunk.
func (b *Batch) work(first, last int, counts *Counts) {
	c, slots := &b.call, b.slots[first:last]
	if b.searches && c.ctx.Err() != nil {
		return
	}
	clear(b.Frame.Reward[first*b.Game.Players : last*b.Game.Players])
	clear(b.paid[first:last])
	var scores [chunk]env.Scores
	unshown := allOf(len(slots))
	switch {
	case c.each != nil:
		for i := range slots {
			c.each(first+i, &slots[i])
		}
	case b.plain():
		unshown = b.playPlainly(first, slots, &scores, counts)
	default:
		b.play(first, slots, counts)
	}
	if c.obs == nil {
		return
	}
	b.Frame.report(first, slots, &scores, unshown)
	for i := range bitset.Ones(unshown) {
		if s := &slots[i]; s.End != env.Running && b.Options.Autoreset == SameStep {
			s.State.Observe(int(s.Viewer), row(b.Frame.FinalObs, first+i, b.Game.ObsSize))
			b.deal(first+i, s)
		}
	}
	b.showChunk(&b.Frame, c.obs, first, last, env.Nobody, unshown)
	if b.Mirror != nil {
		b.reflectEnvs(b.Mirror, first, last)
	}
}

func (b *Batch) play(first int, slots []slot, counts *Counts) {
	c := &b.call
	if b.waiting != nil && !c.reset {
		b.moveTogether(first, first+len(slots))
	}
	for k := range slots {
		switch i, s := first+k, &slots[k]; {
		case c.only != nil && !c.only[i]:
		case c.reset || s.End != env.Running && b.Options.Autoreset == NextStep:
			b.deal(i, s)
		case s.End == env.Running:
			b.step(i, s, counts)
		}
	}
}

// plain reports whether the call is a step of all envs by actions that are known to be legal, with no bots and nothing to pay before the end.
func (b *Batch) plain() bool {
	return !b.call.reset && b.call.only == nil && b.Options.OnIllegal == Refuse && b.Bots == [env.MaxPlayers]env.Bot{} && b.Game.Reward == env.RewardWin
}

// playPlainly is play for a plain call. It takes the scores and writes the view of each game that goes on, while
// that is in the cache. It returns the set of the others.
//
//go:noinline
func (b *Batch) playPlainly(first int, slots []slot, scores *[chunk]env.Scores, counts *Counts) (unshown uint64) {
	actions, seats, size := b.call.actions[first:][:len(slots)], b.Frame.Player[first:][:len(slots)], b.Game.ObsSize
	for k := range slots {
		i, s := first+k, &slots[k]
		if s.End != env.Running || s.Over() {
			b.play(i, slots[k:k+1], counts)
			unshown |= 1 << k
			continue
		}
		counts.Steps++
		if s.Step(int(actions[k])); s.Over() {
			b.finish(i, s, counts)
			unshown |= 1 << k
			continue
		}
		s.Viewer, seats[k] = uint8(s.Seat), int8(s.Seat)
		scores[k%chunk] = s.State.Scores()
		s.State.Observe(s.Seat, row(b.call.obs, i, size))
	}
	return unshown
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
	if b.call.reset {
		s.shrink()
	}
	if chosen := b.call.instances; chosen != nil && chosen[i] != anyInstance {
		s.DealInstance(seed, int(chosen[i]))
	} else {
		s.Deal(seed)
	}
	b.begin(b.call.ctx, s)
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
	if !legal || s.Over() {
		b.finish(i, s, counts)
	} else if b.Game.Reward != env.RewardWin {
		b.pay(i, s, env.Outcome{})
	}
}

func (b *Batch) finish(i int, s *slot, counts *Counts) {
	b.pay(i, s, b.end(s))
	counts.Episodes++
	counts.Illegal += int(bitset.Bit(s.End == env.Forfeit))
	if b.ended != nil {
		s.Record(&b.ended[i])
	}
}

func (b *Batch) pay(i int, s *slot, outcome env.Outcome) {
	scores, rewards := s.State.Scores(), row(b.Frame.Reward, i, b.Game.Players)
	b.Game.Pay(rewards, &s.Paid, &scores, s.End, outcome)
	s.Paid, b.paid[i] = scores, rewards[b.Frame.Player[i]]
}
