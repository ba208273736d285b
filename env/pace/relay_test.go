package pace

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// relayed returns a relay whose work gets its job, and a helper that stands by for it until the test ends.
func relayed(t *testing.T, work func(*Job)) *Relay {
	t.Helper()
	b, helper := NewBudget(2), new(sync.WaitGroup)
	job := b.Begin(t.Context())
	job.Relay = b.NewRelay(func() { work(&job) })
	job.Relay.patience = patience
	b.standBy(time.Now(), time.Now())
	helper.Go(func() { (<-b.helpers.tasks)() })
	t.Cleanup(helper.Wait)
	return job.Relay
}

func TestARelaysCallerDoesOneTaskAndLeavesBeforeTheWorkEnds(t *testing.T) {
	left, helped, ended := make(chan bool), 0, false
	r := relayed(t, func(job *Job) {
		time.Sleep(2 * longestLook)
		assert.True(t, Borrow(job, func() { helped++ }))
		assert.False(t, Borrow(job, func() { helped++ }), "it is taken")
		<-left
		time.Sleep(poll)
		ended = true
	})
	assert.False(t, r.Run())
	assert.Equal(t, 1, helped)
	close(left)
	r.Wait()
	assert.True(t, ended)
	r.Wait()
}

func TestWorkThatBorrowsNothingIsDoneWhenRunReturns(t *testing.T) {
	runs := 0
	r := relayed(t, func(job *Job) {
		if runs++; runs == 2 {
			assert.False(t, Borrow(job, func() {}), "no helper stands by now, so the caller does the work itself")
		}
	})
	for want := range 2 {
		assert.True(t, r.Run())
		assert.Equal(t, want+1, runs)
		r.Wait()
	}
	assert.False(t, Borrow(t.Context(), func() {}))
}

func TestAHelperThatHasLostItsCoreHoldsUpNoWork(t *testing.T) {
	b, runs := NewBudget(2), 0
	r := b.NewRelay(func() { runs++ })
	b.standBy(time.Now(), time.Now())
	assert.True(t, r.Run())
	assert.Equal(t, 1, runs)
	(<-b.helpers.tasks)()
	assert.Equal(t, 1, runs, "the helper comes too late, and does nothing")
}
