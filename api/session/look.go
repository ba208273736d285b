package session

import (
	"bytes"
	"cmp"
	"context"

	"longline/encoding/images"
	"longline/encoding/snapshot"
	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
)

// The methods here change nothing. What is slow they leave to be done on a copy,
// after letting go of the lock.

// Look calls f with the batch, under the lock.
func (s *Session) Look(ctx context.Context, r *Request, f func(*batch.Batch) error) error {
	defer s.Use(r)
	return s.locked(ctx, func() error {
		r.Reached = true
		if err := s.checkSeq(r); err != nil {
			return err
		}
		return f(s.batch)
	})
}

// Observe replies with the frame, or with a seat's view of it, for which it uses view's memory.
func (s *Session) Observe(ctx context.Context, r *Request, seat int, view *batch.Frame, reply Reply) error {
	if err := r.Loan.takeLast(&s.unread.looks, reply.Size, "the reply"); err != nil {
		return err
	}
	return s.Look(ctx, r, func(b *batch.Batch) error {
		frame := view
		if seat == env.Nobody {
			frame = b.Current(nil)
		} else {
			b.View(view, seat)
		}
		s.show(r, reply, frame)
		return nil
	})
}

// clone copies the batch, with room reserved for so many such copies.
func (s *Session) clone(ctx context.Context, r *Request, copies int64, what string) (clone *batch.Batch, err error) {
	err = s.Look(ctx, r, func(b *batch.Batch) error {
		if err := r.Loan.takeLast(&s.unread.looks, copies*b.SavedSize(), what); err != nil {
			return err
		}
		clone = b.Clone()
		return nil
	})
	return clone, err
}

// Analyze returns what the player makes of each env.
func (s *Session) Analyze(ctx context.Context, r *Request, player bot.Player, depth batch.Depth) (a batch.Analysis, err error) {
	const entrySize = 4 + len("1.23456789e-10,")
	searches := env.Searches(player.Bot)
	tables := min(int(depth), 1) // with an entry for each env and action
	if depth == batch.WithValues && searches {
		tables = 3
	}
	if err := r.Loan.Take(int64(tables*s.Options.NumEnvs*len(s.Game.Actions)*entrySize), "the probabilities"); err != nil {
		return a, err
	}
	ask := func(b *batch.Batch) (err error) {
		a, err = b.Analyze(ctx, player, depth)
		return err
	}
	if !searches {
		if tables > 0 {
			err = r.Loan.takeLast(&s.unread.looks, 0, "the probabilities")
		}
		if err == nil {
			err = s.Look(ctx, r, ask)
		}
		return a, err
	}
	b, err := s.clone(ctx, r, 1, "the search")
	if err == nil {
		err = ask(b)
	}
	return a, err
}

// Menu returns what the game's menu offers in each env.
func (s *Session) Menu(ctx context.Context, r *Request) (actions []int16, features []byte, err error) {
	const entrySize = 2 + len("1000,")
	menu := s.Game.Menu
	if menu == nil {
		return nil, nil, env.Errorf(env.InvalidRequest, "%s has no menu", s.Game.Game)
	}
	if err := r.Loan.takeLast(&s.unread.looks, int64(s.Options.NumEnvs*(len(menu.Choices)+menu.ObsSize)*entrySize), "the menu"); err != nil {
		return nil, nil, err
	}
	err = s.Look(ctx, r, func(b *batch.Batch) (err error) {
		actions, features, err = b.Menu(ctx)
		return err
	})
	return actions, features, err
}

// Told is one env at one moment, and what a seat has seen of it.
type Told struct {
	batch.Story
	// Match is a copy.
	Match *env.Match
	Ended bool
	Seat  int
	Seq   uint64
}

// Story tells env i's, as [batch.Batch.Story] does. [env.Nobody] is the frame's own seat.
func (s *Session) Story(ctx context.Context, r *Request, i, seat, since int) (told Told, err error) {
	const lineSize = 256 // as text, and encoded
	err = s.Look(ctx, r, func(b *batch.Batch) error {
		var err error
		if h := b.History(i); h == nil {
			err = s.keep(batch.HistorySize(s.Game), "keeping that env's events")
		} else {
			err = r.Loan.takeLast(&s.unread.looks, lineSize*int64(len(h.Log)), "the events")
		}
		if err != nil {
			return err
		}
		if seat == env.Nobody {
			seat = b.Viewer(i)
		}
		s.growing = true
		told = Told{Story: b.Story(i, seat, since), Seat: seat, Seq: b.Frame.Seq}
		told.Match, told.Ended = b.Match(i)
		return nil
	})
	return told, err
}

// Snapshot returns bytes from which any server can make the session again.
func (s *Session) Snapshot(ctx context.Context, r *Request) ([]byte, error) {
	const copies = 3 // the clone, and as much again twice for the bytes and their encoding
	b, err := s.clone(ctx, r, copies, "the snapshot")
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = snapshot.Write(&data, b)
	return data.Bytes(), env.WithCode(env.Internal, err)
}

// Records returns the last games to finish, oldest first.
func (s *Session) Records(ctx context.Context, r *Request) (records []env.Record, err error) {
	const recordSize = 256 // without its moves, which are shared
	err = s.Look(ctx, r, func(b *batch.Batch) error {
		records = b.Records()
		return r.Loan.takeLast(&s.unread.looks, recordSize*int64(len(records)), "the list of recorded games")
	})
	return records, err
}

// Save calls write with all that is needed to make the session again, under the
// lock, so that nothing is copied. It is no use of the session.
func (s *Session) Save(ctx context.Context, write func(*batch.Batch, Durable) error) error {
	return s.locked(ctx, func() error { return write(s.batch, s.durable) })
}

// Render draws env i as the seat sees it, or as the frame's own seat does for [env.Nobody].
func (s *Session) Render(ctx context.Context, r *Request, i, seat int, format string) (data []byte, mediaType string, err error) {
	var state env.State
	err = s.Look(ctx, r, func(b *batch.Batch) error {
		state = b.State(i)
		if seat == env.Nobody {
			seat = b.Viewer(i)
		}
		return nil
	})
	if err != nil {
		return nil, "", err
	}
	if size := images.MemoryFor(format); size > 0 {
		select {
		case s.manager.canvases <- struct{}{}:
			defer func() { <-s.manager.canvases }()
		case <-ctx.Done():
			return nil, "", ctx.Err()
		}
		canvas := s.manager.Memory.Loan()
		defer canvas.Return()
		if err := canvas.Take(size, "the picture"); err != nil {
			return nil, "", err
		}
	}
	data, mediaType, err = images.Render(ctx, state, seat, format)
	return data, mediaType, cmp.Or(ctx.Err(), env.WithCode(env.Internal, err))
}
