package session

import (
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
	if size > largestRollout {
		return nil, env.Errorf(env.LimitExceeded, "%d steps of %d envs take %s, over the limit of %s for a rollout", p.Steps, s.Options.NumEnvs, Size(size), Size(largestRollout))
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
		rollout, err = s.roll(ctx, r, p, sum, size)
		return err
	})
	return rollout, err
}

// roll keeps the rollout until the next change, for a client that has lost the reply.
func (s *Session) roll(ctx context.Context, r *Request, p batch.Plan, sum uint32, size int64) (*batch.Rollout, error) {
	if err := s.admit(r); err != nil {
		return nil, err
	}
	if err := s.chargeRecords(); err != nil {
		return nil, err
	}
	s.dropRollout()
	if err := s.keep(size, "the rollout"); err != nil {
		return nil, err
	}
	start := time.Now()
	rollout, counts, err := s.batch.Roll(ctx, p)
	err = s.changed(counts, start, sum, err)
	if s.lastRollout, s.rolloutSize = rollout, size; err != nil {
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
