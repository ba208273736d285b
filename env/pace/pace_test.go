package pace

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const patience, poll = 30 * time.Second, time.Millisecond

func (b *Budget) counts() [2]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return [2]int{b.running, len(b.waiting)}
}

// work runs a job that takes turns until ctx ends, and counts them.
func work(ctx context.Context, b *Budget, group *sync.WaitGroup) *atomic.Int64 {
	turns := new(atomic.Int64)
	group.Go(func() {
		job := b.Begin(ctx)
		defer job.End()
		turn := For(&job)
		defer turn.Leave()
		for turn.Next() == nil {
			turns.Add(1)
			time.Sleep(slice)
		}
	})
	return turns
}

func TestLongJobsShareTheCoresAndLeaveOneToLightWork(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	b, group := NewBudget(3), new(sync.WaitGroup)
	var turns []*atomic.Int64
	for range 8 {
		turns = append(turns, work(ctx, b, group))
	}
	require.Eventually(t, func() bool { return b.counts() == [2]int{3, 5} }, patience, poll)
	for _, had := range turns {
		require.Eventually(t, func() bool { return had.Load() > 3 }, patience, poll)
	}
	require.Eventually(t, func() bool {
		light := b.Begin(ctx)
		light.End()
		return b.counts() == [2]int{2, 6}
	}, patience, poll)
	require.Eventually(t, func() bool { return b.counts() == [2]int{3, 5} }, patience, poll, "the core comes back after a lull")
	stop()
	group.Wait()
	assert.Equal(t, [2]int{0, 0}, b.counts())
}

func TestLightWorkBetweenSearchesTakesNoCoreFromThem(t *testing.T) {
	b := NewBudget(2)
	light := b.Begin(t.Context())
	light.End()
	assert.Equal(t, 2, b.room())
}

func TestTheJobThatHasHadLeastGoesNext(t *testing.T) {
	b := NewBudget(1)
	old, young := waiter{&Job{had: time.Second}, make(chan struct{})}, waiter{&Job{had: slice}, make(chan struct{})}
	b.waiting = []waiter{old, young}
	b.admit()
	assert.Equal(t, []waiter{old}, b.waiting)
}

func TestBriefWorkTakesTurnsOnceItsJobHasDoneMuchOfIt(t *testing.T) {
	b := NewBudget(1)
	job := b.Begin(t.Context())
	turn := For(&job)
	for running, age := range []time.Duration{-time.Hour, slice} {
		job.start = time.Now().Add(-age)
		require.NoError(t, turn.NextIfLate())
		assert.Equal(t, [2]int{running, 0}, b.counts())
	}
}
