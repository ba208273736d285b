package batch

import (
	"context"
	"errors"
	"slices"

	"longline/env"
)

// Match returns a copy of env i's, and whether its episode has ended.
func (b *Batch) Match(i int) (m *env.Match, ended bool) {
	s, m := &b.slots[i], env.NewMatch(b.Game)
	if s.Chance.Tape != nil {
		m.Chance.Tape = new(env.Tape)
	}
	m.CopyFrom(&s.Match)
	return m, s.done() || s.Over()
}

// Undo takes back the caller's last step in a batch of one env that records its games, and all that followed it.
func (b *Batch) Undo(ctx context.Context) error {
	s := &b.slots[0]
	earlier := s.Rewind(int(s.Viewer))
	if len(b.slots) > 1 || b.Guests != 0 || earlier == nil {
		return errors.New("there is no move to take back")
	}
	if s.history != nil {
		*s.history = History{Log: slices.Clone(*earlier.Chance.Log), Episode: s.history.Episode + 1}
	}
	b.Frame.Seq++
	return b.StartAt(context.WithoutCancel(ctx), earlier)
}
