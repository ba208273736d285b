package session

import (
	"context"

	"longline/env/batch"
)

// Fork plans copies of envs that the session has. With redraw, each is dealt anew where its viewer cannot see.
func (s *Session) Fork(r *Request, envs []int, o batch.Options, redraw bool, seeds batch.Seeds) Plan {
	o.NumEnvs = len(envs)
	switch {
	case redraw:
		seeds, o.Record = orRandom(seeds), 0 // no transcript could lead to such a position
	case s.taped: // the tape may hold the luck to come
		o.Record = max(o.Record, 1)
	}
	return Plan{game: s.Game, options: o, fill: func(ctx context.Context, b *batch.Batch) error {
		err := s.Look(ctx, r, func(source *batch.Batch) error {
			b.TakeUp(source, envs)
			return nil
		})
		if err != nil {
			return err
		}
		return b.Branch(ctx, seeds)
	}}
}
