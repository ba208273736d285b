package pace

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// countHelpers counts the helpers that have started, and those that are still there.
func countHelpers(b *Budget) (started, alive *atomic.Int32) {
	started, alive = new(atomic.Int32), new(atomic.Int32)
	b.helpers.start = func() {
		started.Add(1)
		alive.Add(1)
		defer alive.Add(-1)
		b.help()
	}
	return started, alive
}

func TestEveryTaskRunsAsOftenAsAskedAndThenTheHelpersGo(t *testing.T) {
	b, callers, runs := NewBudget(3), new(sync.WaitGroup), new(atomic.Int32)
	_, alive := countHelpers(b)
	b.helpers.mayWait = true
	job := b.Begin(t.Context())
	for _, ctx := range []context.Context{&job, &job, &job, t.Context()} {
		callers.Go(func() {
			for n := range 500 {
				var done sync.WaitGroup
				done.Add(n % 5)
				Go(ctx, n%5, func() { runs.Add(1); done.Done() })
				done.Wait()
			}
		})
	}
	callers.Wait()
	require.Eventually(t, func() bool { return alive.Load() == 0 && b.helpers.idle.Load() == 0 }, patience, poll)
	assert.EqualValues(t, 4*100*(1+2+3+4), runs.Load())
}

func TestAHelperThatStandsByTakesTheNextTask(t *testing.T) {
	b, done := NewBudget(2), make(chan bool)
	started, _ := countHelpers(b)
	job := b.Begin(t.Context())
	b.standBy(time.Now(), time.Now())
	Go(&job, 1, func() { close(done) })
	b.help()
	<-done
	assert.Never(t, func() bool { return started.Load() > 0 }, 20*poll, poll)
}

func TestAHelperStandsByOnlyForAQuickCallerThatIsAlone(t *testing.T) {
	const micro = time.Microsecond
	for name, c := range map[string]struct {
		gap, took, want   time.Duration
		idle              int32
		together, limited bool
	}{
		"a quick caller":         {gap: 500 * micro, took: 100 * micro, want: 800 * micro},
		"a long task":            {gap: 500 * micro, took: time.Second, want: longestStandby},
		"a slow caller":          {gap: 900 * micro, took: 100 * micro},
		"no core for one more":   {gap: 500 * micro, took: 100 * micro, idle: 1},
		"a quota":                {gap: 500 * micro, took: 100 * micro, limited: true},
		"two jobs at a time too": {gap: 500 * micro, took: 100 * micro, together: true},
	} {
		b, start := NewBudget(2), time.Now()
		first := b.Begin(t.Context())
		if !c.together {
			first.End()
			first.End()
		}
		b.Begin(t.Context())
		b.helpers.lastEnd = start.Add(-c.gap)
		b.helpers.idle.Store(c.idle)
		b.helpers.mayWait = !c.limited
		end := start.Add(c.took)
		assert.Equal(t, c.want, b.standBy(start, end).Sub(end), name)
		assert.Equal(t, c.together, b.jobs == 2, name)
		assert.Positive(t, b.jobs, name)
	}
}

func TestFewerCoresThanTheMachineHasCountAsAQuota(t *testing.T) {
	assert.False(t, NewBudget(runtime.NumCPU()-1).helpers.mayWait)
	assert.Equal(t, canYield, NewBudget(runtime.NumCPU()).helpers.mayWait)
}
