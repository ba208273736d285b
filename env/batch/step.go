package batch

import (
	"context"
	"math/bits"
	"slices"

	"longline/env"
	"longline/env/bitset"
)

// phase is how far an env has come in the step under way. Between steps it is resting.
type phase uint8

const (
	resting phase = iota
	// moved: the caller has moved, and is yet to be paid. forfeited: likewise, but it has resigned or its action was illegal.
	moved
	forfeited
	// due: its episode was over before the step, so it is to be dealt again.
	due
	// redealt: its episode has ended in this step and is reported, and the next has begun.
	redealt
)

// play is the one loop that plays envs. Each goes through the first stage, which suits the change; is
// settled, which pays and deals again; and is shown. Only guests make it stop between stages, to ask for their moves.
func (b *Batch) play(ctx context.Context, c Change, sink Sink, first stage) (counts Counts) {
	b.call = call{ctx, c, b.ownView(sink)}
	defer func() { b.call = call{} }()
	if b.Guests == 0 {
		counts = b.workers.run(b.all, b.grain, first, (*Batch).settle, (*Batch).report, (*Batch).show)
	} else {
		envs := b.all
		if c.Verb == Answer {
			envs = b.waiting
		}
		counts = b.workers.run(envs, b.grain, first)
		if b.askGuests() {
			return counts
		}
		counts.add(b.workers.run(b.all, b.grain, (*Batch).settle))
		if b.askGuests() {
			return counts
		}
		b.workers.run(b.all, b.grain, (*Batch).report, (*Batch).show)
	}
	b.gatherFinals()
	b.gatherEvents(&b.Frame, len(b.all))
	return counts
}

// move takes the caller's actions, and then the bots'.
func (b *Batch) move(p part) {
	c, batched, steps := &b.call, uint64(0), 0
	b.clearRewards(p)
	for k, action := range c.Actions[p.first:][:len(p.envs)] {
		s, action := p.envs[k], int(action)
		switch {
		case !c.selects(p.first + k):
			continue
		case s.done():
			if b.Options.Autoreset != Disabled {
				s.Phase = due
			}
			continue
		case s.Legal.Has(action):
			s.Phase = moved
			s.noteMove()
			s.Step(action)
			batched |= b.handOver(s) << k
		default: // an illegal action or a resignation, or the opponents have ended the game before the caller's first move
			s.Phase = forfeited
			s.noteMove()
		}
		s.Steps++
		steps++
	}
	p.counts.Steps += steps
	b.playBatchedBots(p, batched)
}

func (b *Batch) reset(p part) {
	batched := uint64(0)
	for k, s := range p.envs {
		chosen := b.call.selects(s.index)
		if chosen || !b.Waits() { // an env that is not reset keeps the rewards of a step that was waiting for guests
			clear(row(b.Frame.Reward, s.index, b.Game.Players))
		}
		if chosen || s.Phase != redealt {
			s.Phase = resting
		}
		if chosen {
			b.deal(s)
			s.shrink()
		}
		batched |= b.handOver(s) << k
	}
	b.playBatchedBots(p, batched)
}

func (b *Batch) clearRewards(p part) {
	clear(b.Frame.Reward[p.first*b.Game.Players:][:len(p.envs)*b.Game.Players])
}

// handOver lets the bots move until it is the turn of the caller, a guest or an [env.BatchedBot]. It returns 1 if that is to move, and else 0.
func (b *Batch) handOver(s *slot) uint64 {
	for !s.Over() && !s.done() {
		switch bot := b.Bots[s.Seat]; bot.(type) {
		case nil:
			if b.Guests.Has(s.Seat) {
				b.waits[s.index] = true
			} else {
				s.Viewer = uint8(s.Seat)
			}
			return 0
		case env.BatchedBot:
			return 1
		default:
			s.Step(s.Ask(b.call.ctx, bot))
		}
	}
	return 0
}

// playBatchedBots plays on in a set of the part's envs for as long as such bots are to move. Each is asked about all its envs at once.
func (b *Batch) playBatchedBots(p part, set uint64) {
	for set != 0 {
		seat, asked := p.envs[bits.TrailingZeros64(set)].Seat, uint64(0)
		matches, actions := b.matches[p.first:p.first], b.actions[p.first:]
		for k := range bitset.Ones(set) {
			if s := p.envs[k]; b.sides[s.Seat] == b.sides[seat] {
				matches, asked = append(matches, &s.Match), asked|1<<k
			}
		}
		env.AskAll(b.call.ctx, b.Bots[seat], matches, actions)
		set &^= asked
		for k := range bitset.Ones(asked) {
			p.envs[k].Step(int(actions[0]))
			actions = actions[1:]
			set |= b.handOver(p.envs[k]) << k
		}
	}
}

// settle pays for the moves, ends the episodes that are over, and deals those that are due.
func (b *Batch) settle(p part) {
	batched, limit, eachStep := uint64(0), uint32(b.Options.MaxEpisodeSteps), b.Game.Reward != env.RewardWin
	for k, s := range p.envs {
		if s.Phase == moved || s.Phase == forfeited {
			s.Cut = limit > 0 && s.Steps >= limit
			if s.Over() || s.Phase == forfeited || s.Cut || eachStep {
				b.pay(s, p.counts)
			}
			s.Phase = resting
		}
		switch {
		case !s.done():
			continue
		case s.Phase == due:
			s.Phase = resting
		case b.Options.Autoreset == SameStep:
			b.reportEnding(s)
			s.Phase = redealt
		default:
			continue
		}
		b.deal(s)
		batched |= b.handOver(s) << k
	}
	b.playBatchedBots(p, batched)
}

func (b *Batch) pay(s *slot, counts *Counts) {
	var outcome env.Outcome
	if s.Over() || s.Phase == forfeited {
		outcome = b.end(s)
		if b.ended != nil {
			s.Record(&b.ended[s.index])
		}
	}
	counts.Episodes += int(bitset.Bit(s.done()))
	counts.Illegal += int(bitset.Bit(s.End == env.Forfeit))
	if scores := s.State.Scores(); scores != s.Paid || s.End != env.Running {
		b.Game.Pay(row(b.Frame.Reward, s.index, b.Game.Players), &s.Paid, &scores, s.End, outcome)
		if s.Resigned != 0 { // a guest has resigned, after other moves of this step
			b.Game.AddEarnings(row(b.Frame.Reward, s.index, b.Game.Players), &s.Paid, &scores)
		}
		s.Paid = scores
	}
}

// end ends an episode. If the game is not over, the seat to move forfeits.
func (b *Batch) end(s *slot) (outcome env.Outcome) {
	s.End, outcome = s.Result()
	s.winners = outcome.Winners
	if k := slices.Index(b.extras, len(b.Game.Extras)); k >= 0 {
		s.Extras[k] = int16(outcome.Winners)
	}
	return outcome
}

// deal starts the env's next episode. If the others end it before the caller has a decision, its one step is a pass.
func (b *Batch) deal(s *slot) {
	c, seed, follows := &b.call, s.NextSeed(), s.done()
	if c.Seeds != nil {
		if own, given := c.Seeds(s.index); given {
			seed, follows = own, false
		}
	}
	if s.history != nil {
		s.history.beginEpisode(follows)
	}
	if c.Instances != nil && c.Instances[s.index] != anyInstance {
		s.DealInstance(seed, int(c.Instances[s.index]))
	} else {
		s.Deal(seed)
	}
	s.episode = episode{Viewer: uint8(b.Options.Seat), Phase: s.Phase}
	b.findExtras(s)
}

func (b *Batch) findExtras(s *slot) {
	s.Extras = [maxExtras]int16{}
	for k, extra := range b.extras {
		if extra < len(b.Game.Extras) {
			s.Extras[k] = b.Game.Extra(b.call.ctx, extra, s.State, b.Options.Resources.Nodes)
		}
	}
}
