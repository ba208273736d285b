package pace

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func always() bool { return true }

// relayed returns a relay whose work gets its job. The test plays the one helper that stands by.
func relayed(t *testing.T, arrived func() bool, work func(*Job)) (*Relay, *helpers) {
	t.Helper()
	b := NewBudget(2)
	job := b.Begin(t.Context())
	job.Relay = b.NewRelay(arrived, func() { work(&job) })
	b.standBy(time.Now(), time.Now())
	return job.Relay, &b.helpers
}

func requireWithdrawn(t *testing.T, r *Relay, begun, ended bool) {
	t.Helper()
	gotBegun, gotEnded := r.Withdraw()
	require.Equal(t, [2]bool{begun, ended}, [2]bool{gotBegun, gotEnded})
}

func TestARelaysOwnerDoesOneTaskAndLeavesBeforeTheWorkEnds(t *testing.T) {
	left, helped, ended, helper := make(chan bool), 0, false, new(sync.WaitGroup)
	r, h := relayed(t, always, func(job *Job) {
		time.Sleep(2 * longestLook)
		assert.True(t, Borrow(job, func() { helped++ }))
		assert.False(t, Borrow(job, func() { helped++ }), "it is taken")
		<-left
		time.Sleep(poll)
		ended = true
	})
	r.Offer()
	helper.Go(h.next())
	defer helper.Wait()
	requireWithdrawn(t, r, true, false)
	assert.Equal(t, 1, helped)

	r.Offer()
	h.idle.Add(1)
	assert.Nil(t, h.next(), "no other helper begins the next work amid this")
	close(left)
	r.Close()
	assert.True(t, ended)
	assert.Nil(t, h.next())
}

func TestAHelperBeginsOnlyWorkThatIsOfferedAndHasArrived(t *testing.T) {
	arrived, runs := true, 0
	r, h := relayed(t, func() bool { return arrived }, func(*Job) { runs++ })
	assert.Nil(t, h.next())
	requireWithdrawn(t, r, false, true)

	r.Offer()
	arrived = false
	assert.Nil(t, h.next())
	arrived = true
	h.next()()
	assert.Zero(t, h.idle.Load(), "the helper is not idle meanwhile")
	h.idle.Add(1)
	assert.Nil(t, h.next(), "an offer is taken once")
	requireWithdrawn(t, r, true, true)
	assert.Equal(t, 1, runs)
	assert.False(t, Borrow(t.Context(), func() {}))
}

func TestAHelperThatLosesItsCoreAsItLooksHoldsUpNothingAndTakesNoLaterOffer(t *testing.T) {
	looks, back, helper := new(atomic.Int32), make(chan bool), new(sync.WaitGroup)
	r, h := relayed(t, func() bool { looks.Add(1); return <-back }, func(*Job) {})
	r.Offer()
	helper.Go(func() { assert.Nil(t, h.next()) })
	require.Eventually(t, func() bool { return looks.Load() == 1 }, patience, poll)
	assert.Nil(t, h.next(), "one looks at a time")
	requireWithdrawn(t, r, false, true)
	r.Offer()
	back <- true
	helper.Wait()
	requireWithdrawn(t, r, false, true)
	assert.EqualValues(t, 1, h.idle.Load())
}
