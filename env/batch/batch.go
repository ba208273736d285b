// Package batch steps many games as one.
//
// A [Batch] owns its games and one [Frame], which every reset and step rewrites
// in place. An env's games depend on its seed and actions alone, never on the
// size of the batch or the number of threads. A batch is for one caller at a time.
package batch

import (
	"context"

	"longline/env"
)

// Batch is N envs of one game.
type Batch struct {
	Game    *env.Game
	Options Options
	Frame   Frame
	// Mirror, if set, gets the frame of each reset and step.
	Mirror Mirror
	Seating

	slots []slot
	// legal is the slots' masks, side by side.
	legal  env.Mask
	extras []int // indices into Game.Extras, or one past them for Winners
	// ended holds, by env, a finished game until the step's serial part collects it in env order.
	ended   []env.Record
	records ring
	// spare is the batch as it was before the call, if the call can be interrupted.
	spare    *Batch
	searches bool
	// obsLag is set if the latest observations went to a mirror, and not to the frame.
	obsLag bool
	// paid is the mirror's first column. Snapshots leave it out, so a restored batch has it only from its next step on.
	paid []float32
	// high is the layout's, once a mirror has needed it.
	high []float32
	// waiting is room to list the envs in which a bot is to move, if they move together.
	waiting []*env.Match

	call    call
	workers workers
}

const maxExtras = 3

// slot is one env.
type slot struct {
	env.Match
	episode
	// history is nil unless somebody has asked for the env's events.
	history *History
	// moved is set within a step, once its moves are made.
	moved bool
}

// episode is what the batch knows of an env beyond its match. Snapshots store it by its fields' names.
type episode struct {
	// Paid holds the scores that rewards have been paid up to.
	Paid   env.Scores
	Extras [maxExtras]int16
	// End is set once the caller has been told that the episode is over.
	End    env.End
	Viewer uint8
}

// New returns a batch that is not yet dealt: call Start, StartAt or Restore next.
func New(g *env.Game, o Options) (*Batch, error) {
	b := &Batch{Game: g, Options: o}
	if err := b.applyOptions(); err != nil {
		return nil, err
	}
	b.allocate()
	return b, nil
}

func (b *Batch) allocate() {
	g, n, events := b.Game, b.Options.NumEnvs, b.Options.Has(Events)
	words := len(env.NewMask(len(g.Actions)))
	b.legal = make(env.Mask, n*words)
	b.slots, b.paid = make([]slot, n), make([]float32, n)
	for i, state := range g.NewStates(n) {
		b.slots[i].Match = env.Match{Game: g, State: state, Legal: row(b.legal, i, words)}
		if b.Options.Record > 0 {
			b.slots[i].Chance.Tape = new(env.Tape)
		}
		if events {
			b.slots[i].keepHistory()
		}
	}
	b.Frame = b.newFrame()
	if b.Options.Record > 0 {
		b.ended = make([]env.Record, n)
	}
	if b.seatsSimul() {
		b.waiting = make([]*env.Match, n)
	}
	b.workers.divide(b)
}

func (b *Batch) newFrame() Frame {
	return frameOver(make([]byte, FrameSize(b.Game, b.Options)), b.Game, b.Options)
}

// Start deals every env for the first time. Seq stays 0.
func (b *Batch) Start(ctx context.Context, seeds Seeds) error {
	b.call = call{ctx: ctx, reset: true, seeds: seeds, obs: b.Frame.Obs}
	b.workers.run()
	b.call = call{}
	b.markTold()
	return ctx.Err()
}

// StartAt puts a batch of one env at the position of a match that has a tape.
func (b *Batch) StartAt(ctx context.Context, m *env.Match) error {
	s := &b.slots[0]
	s.Chance.Tape = new(env.Tape)
	s.CopyFrom(m)
	b.begin(ctx, s)
	s.Paid = m.State.Scores()
	// An end that bots have just brought about is still to be paid, and under
	// SameStep only a step can deal again. Both take the pass that begin allows for.
	if m.Over() && b.Options.Autoreset != SameStep {
		b.end(s)
	}
	b.Frame.report(0, b.slots, new([chunk]env.Scores), allOf(1))
	b.show(&b.Frame, b.Frame.Obs, 0, 1, env.Nobody)
	b.markTold()
	return ctx.Err()
}

// Clone returns a batch with the same past and future that shares nothing that changes.
func (b *Batch) Clone() *Batch {
	c := &Batch{Game: b.Game, Options: b.Options, Seating: b.Seating, extras: b.extras, searches: b.searches}
	c.allocate()
	c.copyEnvs(b)
	c.records = ring{games: b.Records()}
	c.records.lent = len(c.records.games)
	return c
}

func (b *Batch) copyEnvs(from *Batch) {
	for i := range b.slots {
		s, other := &b.slots[i], &from.slots[i]
		if other.Chance.Tape != nil && s.Chance.Tape == nil {
			s.Chance.Tape = new(env.Tape)
		}
		s.CopyFrom(&other.Match)
		s.episode = other.episode
		if other.history != nil {
			s.keepHistory()
			s.history.copyFrom(other.history)
		}
	}
	b.Frame.copyFrom(&from.Frame)
	copy(b.paid, from.paid)
	b.obsLag = from.obsLag
}

// Threads is how many share a reset or step.
func (b *Batch) Threads() int { return b.workers.threads }

// Searches reports whether resets and steps run a search.
func (b *Batch) Searches() bool { return b.searches }
