package batch

import (
	"context"

	"longline/env"
)

// forRedraws keeps a redraw's luck apart from that of the game to come.
const forRedraws = 0x4ed4a3

// TakeUp makes each env of a new batch a copy of the source's env of that index. If it records,
// the source must have tapes. Call [Batch.Branch] next.
func (b *Batch) TakeUp(source *Batch, envs []int) {
	b.each(context.Background(), nil, func(i int, s *slot) {
		from := &source.slots[envs[i]]
		s.CopyFrom(&from.Match)
		s.episode = from.episode
		if s.history != nil && source.Options.Has(Events) {
			s.history.copyFrom(from.history)
		}
	})
}

// Branch readies the copies for play. With seeds, it first deals anew all that each env's
// viewer cannot see, and the luck to come.
func (b *Batch) Branch(ctx context.Context, seeds Seeds) error {
	b.each(ctx, b.Frame.Obs, func(i int, s *slot) {
		if seeds != nil {
			seed, _ := seeds(i)
			b.redraw(s, seed)
		}
		b.resume(ctx, i, s)
	})
	b.markTold()
	return ctx.Err()
}

func (b *Batch) redraw(s *slot, seed uint64) {
	if s.End != env.Running { // no seat is to move, so only the games to come are new
		s.Reseed(seed)
		return
	}
	log := s.Chance.Log
	s.Chance = env.Chance{Key: env.Hash(seed, forRedraws)}
	s.State.Redraw(int(s.Viewer), &s.Chance)
	s.Chance, s.Moves = env.Chance{Log: log}, 0 // the counts of moves and draws could tell secrets
	s.Reseed(seed)
	if s.history != nil {
		s.history.keepSeen(b.Game, int(s.Viewer))
	}
}

func (b *Batch) resume(ctx context.Context, i int, s *slot) {
	if s.history != nil { // the first frame repeats the source's
		s.history.Told[s.Viewer] = s.history.From
	}
	switch ended := s.End != env.Running; {
	case ended && b.Options.Autoreset == SameStep:
		b.deal(i, s)
	case ended:
		b.seatViewer(s)
		b.findExtras(ctx, s)
		b.end(s)
	default:
		b.seatViewer(s)
		b.findExtras(ctx, s)
		b.playBots(ctx, s)
	}
}

// seatViewer gives the view to the caller, if it was that of a seat that a bot now plays.
func (b *Batch) seatViewer(s *slot) {
	if b.Bots[s.Viewer] != nil {
		s.Viewer = uint8(b.Options.Seat)
	}
}

// each does the same to every env, on the batch's threads. Given room for the observations, it writes the frame too.
func (b *Batch) each(ctx context.Context, obs []byte, f func(i int, s *slot)) {
	b.call = call{ctx: ctx, each: f, obs: obs}
	b.workers.run()
	b.call = call{}
}
