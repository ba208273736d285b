package batch

import (
	"fmt"
	"math"
	"slices"

	"longline/env"
)

// Header is what a batch stores of an env beside its position and its tape.
// Snapshots hold both by their fields' names, as [env.Storer] says.
type Header struct {
	Key, BotKey uint64
	Drawn       [env.MaxPiles]uint32
	Moves       uint32
	Episode     episode
	Resigned    bool
}

// Stored returns env i's header, its tape if it has one, and a pointer to its position.
func (b *Batch) Stored(i int) (Header, *env.Tape, any) {
	s := &b.slots[i]
	return Header{s.Chance.Key, s.BotKey, s.Chance.Drawn, s.Moves, s.episode, s.Resigned != 0}, s.Chance.Tape, s.State.(env.Storer).Position()
}

// Restore takes up env i of a new batch, whose position the caller has filled in,
// after checking all of it. Call [Batch.RestoreHistories] last. If a reset follows, a bot may be to move.
func (b *Batch) Restore(i int, h Header, tape *env.Tape, resetFollows bool) error {
	s := &b.slots[i]
	if err := s.State.(env.Storer).Check(); err != nil {
		return err
	}
	s.Chance = env.Chance{Key: h.Key, Drawn: h.Drawn, Tape: tape, Log: s.Chance.Log}
	s.BotKey, s.Moves, s.episode = h.BotKey, h.Moves, h.Episode
	s.Seat = s.State.Legal(s.Legal)
	if h.Resigned && !s.Over() {
		s.Answer(env.Resign)
	}
	var c env.Checks
	c.That(s.End <= env.Forfeit && int(s.Viewer) < b.Game.Players && b.Bots[s.Viewer] == nil && !b.Guests.Has(int(s.Viewer)) && s.Phase <= redealt, "its episode is out of range")
	c.That(s.Over() || s.done() || s.Seat == int(s.Viewer) || b.Guests.Has(s.Seat) || resetFollows, "it is not the caller's turn")
	c.That(slices.Max(h.Drawn[:]) < math.MaxInt32, "it has drawn too many cards")
	c.That(tape != nil || b.Options.Record == 0, "its history is missing")
	c.That(tape == nil || tape.Fits(b.Game), "its history is not of this game")
	return c.Err
}

// History returns env i's, or nil if it keeps no events.
func (b *Batch) History(i int) *History { return b.slots[i].history }

// RestoreHistories takes up what History returned for each env, after checking it. Then it shows the envs.
func (b *Batch) RestoreHistories(histories []History) error {
	for i := 0; b.hasHistory && i < len(b.slots); i++ {
		if i >= len(histories) || !histories[i].fits(b.Game) {
			return fmt.Errorf("env %d: its events are not of this game", i)
		}
		b.slots[i].history.copyFrom(&histories[i])
	}
	b.showAgain(b.ownView(nil))
	b.findGuests()
	return nil
}

// RestoreRecords takes up what Records returned, after checking it.
func (b *Batch) RestoreRecords(records []env.Record) error {
	for i := range records {
		r := &records[i]
		if i >= b.Options.Record || !r.Fits(b.Game) || r.End == env.Running || r.End > env.Forfeit {
			return fmt.Errorf("recorded game %d is not one of this batch", i)
		}
		b.records.add(r, b.Options.Record)
	}
	return nil
}
