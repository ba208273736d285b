// Package batch steps many games as one.
//
// A [Batch] owns its games and one [Frame], which every [Change] rewrites
// in place; step.go has the loop that does so. An env's games depend on its seed and actions alone, never on the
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
	Seating

	slots []slot
	// all points at each slot, and legal is their masks, side by side.
	all    []*slot
	legal  env.Mask
	extras []int // indices into Game.Extras, or one past them for Winners
	// ended holds, by env, a finished game until the step's serial part collects it in env order.
	ended   []env.Record
	records ring
	// spare is the batch as it was before the change, if that can be interrupted.
	spare                           *Batch
	searches, hasEvents, hasHistory bool
	// obsElsewhere is set if the latest observations went to a sink, and not to the frame.
	obsElsewhere bool

	// waits marks the envs in which a stage has come to a guest's move. waiting lists those that guestRows is of.
	waits     []bool
	waiting   []*slot
	guestRows Frame
	// matches and actions are room for each part to ask a bot in.
	matches []*env.Match
	actions []int16

	call    call
	grain   grain
	workers workers
}

const maxExtras = 3

// slot is one env.
type slot struct {
	env.Match
	episode
	index int
	// winners are those of the last episode to end.
	winners env.Seats
	// history is nil unless somebody has asked for the env's events.
	history *History
}

// episode is what the batch knows of an env beyond its match. Snapshots store it by its fields' names.
type episode struct {
	// Paid holds the scores that rewards have been paid up to.
	Paid   env.Scores
	Extras [maxExtras]int16
	// End is set once the caller has been told that the game is over, and Cut once it has been told that its Steps have run out.
	End   env.End
	Cut   bool
	Steps uint32
	// Viewer is the caller's seat that the frame is for, and Asked has the guests that have moved.
	Viewer uint8
	Asked  env.Seats
	Phase  phase
}

func (e *episode) done() bool { return e.End != env.Running || e.Cut }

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
	g, n := b.Game, b.Options.NumEnvs
	words := len(env.NewMask(len(g.Actions)))
	b.legal, b.slots, b.all = make(env.Mask, n*words), make([]slot, n), make([]*slot, n)
	b.matches, b.actions, b.hasEvents = make([]*env.Match, n), make([]int16, n), b.Options.Has(Events)
	b.hasHistory = b.Options.KeepsHistory()
	for i, state := range g.NewStates(n) {
		s := &b.slots[i]
		b.all[i], s.index, s.Match = s, i, env.Match{Game: g, State: state, Legal: row(b.legal, i, words)}
		if b.Options.Record > 0 {
			s.Chance.Tape = new(env.Tape)
		}
		if b.hasHistory {
			s.keepHistory()
		}
	}
	b.Frame = b.newFrame(Columns(g, b.Options))
	if b.Options.Record > 0 {
		b.ended = make([]env.Record, n)
	}
	if b.Guests != 0 {
		b.waits, b.guestRows = make([]bool, n), b.newFrame(GuestColumns(g, b.Options))
	}
	b.workers.serve(b)
}

// Start deals every env for the first time. Seq stays 0.
func (b *Batch) Start(ctx context.Context, seeds Seeds) error {
	b.play(ctx, Change{Verb: Reset, Seeds: seeds}, nil, (*Batch).reset)
	return ctx.Err()
}

// StartAt puts a batch of one env at the position of a match that has a tape.
func (b *Batch) StartAt(ctx context.Context, m *env.Match) error {
	s := &b.slots[0]
	s.Chance.Tape = new(env.Tape)
	s.CopyFrom(m)
	s.episode = episode{Viewer: uint8(b.Options.Seat), Paid: m.State.Scores()}
	b.play(ctx, Change{}, nil, func(b *Batch, p part) {
		b.clearRewards(p)
		b.findExtras(s)
		// Under SameStep only a step can deal again, so the end is left for a pass to report.
		if m.Over() && b.Options.Autoreset != SameStep {
			b.end(s)
		}
		b.playBatchedBots(p, b.handOver(s))
	})
	return ctx.Err()
}

// blank returns a batch of the same kind that is not yet dealt.
func (b *Batch) blank() *Batch {
	c := &Batch{Game: b.Game, Options: b.Options, Seating: b.Seating, extras: b.extras, searches: b.searches, grain: b.grain}
	c.allocate()
	return c
}

// Clone returns a batch with the same past and future that shares nothing that changes.
func (b *Batch) Clone() *Batch {
	c := b.blank()
	c.copyEnvs(b)
	c.records = ring{games: b.Records()}
	c.records.lent = len(c.records.games)
	return c
}

func (b *Batch) copyEnvs(from *Batch) {
	for i, s := range b.all {
		other := from.all[i]
		if other.Chance.Tape != nil && s.Chance.Tape == nil {
			s.Chance.Tape = new(env.Tape)
		}
		s.CopyFrom(&other.Match)
		s.episode, s.winners = other.episode, other.winners
		if other.history != nil {
			s.keepHistory()
			s.history.copyFrom(other.history)
		}
		if b.ended != nil {
			b.ended[i].End = env.Running
		}
	}
	b.Frame.copyFrom(&from.Frame)
	b.obsElsewhere = from.obsElsewhere
	b.findGuests()
}

// Threads is how many share a reset or step.
func (b *Batch) Threads() int { return b.workers.threadsFor(len(b.all), b.grain) }

// Searches reports whether resets and steps run a search.
func (b *Batch) Searches() bool { return b.searches }
