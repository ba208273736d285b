package session

import (
	"cmp"
	"context"
	"time"

	"longline/env"
	"longline/env/batch"
)

// largestRollout is the most memory that one may take.
const largestRollout = 1 << 30

// Roll plays a rollout at most once, and counts it as so many steps. The sum stands for its arguments.
// Encoding it takes so many copies of its memory.
func (s *Session) Roll(ctx context.Context, r *Request, p batch.Plan, sum uint32, copies int64) (rollout *batch.Rollout, err error) {
	size := batch.RolloutSize(s.Game, s.Options, p)
	if err := s.checkRollout(p, size); err != nil {
		return nil, err
	}
	defer s.Use(r)
	err = s.locked(ctx, func() (err error) {
		if err := r.Loan.takeLast(&s.unread.changes, copies*size+s.batch.SavedSize(), "the rollout"); err != nil {
			return err
		}
		r.Reached = true
		if rollout = s.lastRollout; rollout != nil && r.HasSeq && r.Seq+uint64(p.Steps) == s.Seq() && sum == s.durable.Last { // it is sent again
			return nil
		}
		if p.Steps == 0 {
			if err = s.checkSeq(r); err == nil {
				rollout, _, err = s.batch.Roll(ctx, p)
			}
			return err
		}
		rollout, err = s.roll(ctx, r, p, sum, size, copies)
		return err
	})
	return rollout, err
}

func (s *Session) checkRollout(p batch.Plan, size int64) error {
	if size > largestRollout {
		return env.Errorf(env.LimitExceeded, "%d steps of %d envs take %s or more, over the limit of %s for a rollout", p.Steps, s.Options.NumEnvs, Size(size), Size(largestRollout))
	}
	return nil
}

// roll keeps the rollout until the next change, for a client that has lost the reply.
func (s *Session) roll(ctx context.Context, r *Request, p batch.Plan, sum uint32, size, copies int64) (*batch.Rollout, error) {
	if err := s.admit(r); err != nil {
		return nil, err
	}
	s.dropRollout()
	p.Grown = func(events int64) error {
		need := size + (2+copies)*events // their list has room to spare, and the reply copies it
		if err := cmp.Or(s.checkRollout(p, size+events), s.chargeRecords()); err != nil {
			return err
		}
		err := s.keep(need-s.rolloutSize, "the rollout")
		if err == nil {
			s.rolloutSize = need
		}
		return err
	}
	if err := p.Grown(0); err != nil {
		return nil, err
	}
	start := time.Now()
	rollout, counts, err := s.batch.Roll(ctx, p)
	if s.lastRollout = rollout; s.changed(counts, start, sum, err) != nil {
		s.dropRollout()
	}
	return s.lastRollout, err
}

func (s *Session) dropRollout() {
	if s.rolloutSize > 0 {
		_ = s.keep(-s.rolloutSize, "") // to give back cannot fail
	}
	s.lastRollout, s.rolloutSize = nil, 0
}
