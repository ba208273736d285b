package batch

import (
	"context"

	"longline/env"
	"longline/env/bitset"
)

// forRedraws keeps a redraw's luck apart from that of the game to come.
const forRedraws = 0x4ed4a3

// TakeUp makes each env of a new batch a copy of the source's env of that index. If it records,
// the source must have tapes. Call [Batch.Branch] next.
func (b *Batch) TakeUp(source *Batch, envs []int) {
	b.workers.run(b.all, forRules, func(_ *Batch, p part) {
		for _, s := range p.envs {
			from := source.all[envs[s.index]]
			s.CopyFrom(&from.Match)
			s.episode = from.episode
			s.Phase, s.Asked, s.Cut = resting, 0, s.Cut && b.Options.MaxEpisodeSteps > 0 && int(s.Steps) >= b.Options.MaxEpisodeSteps
			s.Steps *= uint32(bitset.Bit(source.Options.MaxEpisodeSteps > 0))
			if s.history != nil && source.hasHistory {
				s.history.copyFrom(from.history)
			}
		}
	})
}

// Branch readies the copies for play. With seeds, it first deals anew all that each env's
// seat to move cannot see, and the luck to come.
func (b *Batch) Branch(ctx context.Context, seeds Seeds) error {
	b.play(ctx, Change{}, nil, func(b *Batch, p part) {
		batched := uint64(0)
		for k, s := range p.envs {
			if seeds != nil {
				seed, _ := seeds(s.index)
				b.redraw(s, seed)
			}
			b.resume(s)
			batched |= b.handOver(s) << k
		}
		b.playBatchedBots(p, batched)
	})
	return ctx.Err()
}

func (b *Batch) redraw(s *slot, seed uint64) {
	if s.done() || s.Over() { // no seat is to move, so only the games to come are new
		s.Reseed(seed)
		return
	}
	log := s.Chance.Log
	s.Chance = env.Chance{Key: env.Hash(seed, forRedraws)}
	s.State.Redraw(s.Seat, &s.Chance)
	s.Chance, s.Moves = env.Chance{Log: log}, 0 // the counts of moves and draws could tell secrets
	s.Reseed(seed)
	if s.history != nil {
		s.history.keepSeen(b.Game, s.Seat)
	}
}

func (b *Batch) resume(s *slot) {
	if s.history != nil { // the first frame repeats the source's
		s.history.Told[s.Viewer] = s.history.From
	}
	if s.done() && b.Options.Autoreset == SameStep {
		b.deal(s)
		return
	}
	if b.Bots[s.Viewer] != nil || b.Guests.Has(int(s.Viewer)) { // that seat is no longer the caller's
		s.Viewer = uint8(b.Options.Seat)
	}
	b.findExtras(s)
	if s.End != env.Running {
		b.end(s)
	}
}
