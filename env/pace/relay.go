package pace

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// longestLook is how long a relay's owner looks for a task before it sleeps.
const longestLook = 100 * time.Microsecond

// Relay lets a goroutine that sleeps until its work arrives trade places with a helper that stands by. The helper
// begins the work while its owner wakes, and the owner is then its helper, and so can leave before the end.
//
// The owner calls Offer before it sleeps, and Withdraw when it wakes.
type Relay struct {
	helpers *helpers
	arrived func() bool
	// lead is made once, so that taking it allocates nothing.
	lead func()

	// offer is the number of the open one, or 0. Whoever clears it has the work.
	offer atomic.Uint64
	// looking lets one helper at a time call arrived. The owner never waits for it, since a helper may lose its core.
	looking sync.Mutex
	// working is set while a helper does the work. free is set from then until the work borrows the owner.
	working atomic.Bool
	free    bool
	// tasks carries the task from [Borrow], if there is one, and then nil once the work is done.
	tasks chan func()

	// These are the owner's. pending is set from a task until the nil after it is taken.
	offers           uint64
	offered, pending bool
}

// NewRelay returns a relay for work that is done again and again. The work's job must have it as its Relay.
// Helpers call arrived over and over, but never amid the work that one of them does.
func (b *Budget) NewRelay(arrived func() bool, work func()) *Relay {
	r := &Relay{helpers: &b.helpers, arrived: arrived, tasks: make(chan func(), 3)}
	r.lead = func() {
		r.free = true
		work()
		r.free = false
		r.tasks <- nil
		r.working.Store(false)
	}
	return r
}

// Offer lets a helper begin the next work once it has arrived. Helpers watch only the latest relay to offer.
func (r *Relay) Offer() {
	r.offers, r.offered = r.offers+1, true
	r.offer.Store(r.offers)
	r.helpers.watched.Store(r)
}

// take reports whether the helper that calls it has the work now.
func (r *Relay) take() bool {
	if !r.looking.TryLock() {
		return false
	}
	defer r.looking.Unlock()
	offer := r.offer.Load()
	if offer == 0 || r.working.Load() || !r.arrived() || !r.helpers.claim() {
		return false
	}
	if !r.offer.CompareAndSwap(offer, 0) {
		r.helpers.idle.Add(1)
		return false
	}
	r.working.Store(true)
	return true
}

// Withdraw ends the offer, and waits for the end of the work before. If no helper has begun the next, that is left to
// the owner. Else the owner does a task of it, or waits for its end. ended is false only after a task: the work may go on.
func (r *Relay) Withdraw() (begun, ended bool) {
	r.helpers.watched.CompareAndSwap(r, nil)
	begun, r.offered = r.offered && r.offer.Swap(0) == 0, false
	r.wait()
	if !begun {
		return false, true
	}
	for start := time.Now(); len(r.tasks) == 0 && time.Since(start) < longestLook; {
		Yield() // the helper may be on this core
	}
	task := <-r.tasks
	if r.pending = task != nil; r.pending {
		task()
	}
	return true, !r.pending
}

// Close returns once no helper does the work, and none will.
func (r *Relay) Close() {
	r.Withdraw()
	r.wait()
}

func (r *Relay) wait() {
	if r.pending {
		<-r.tasks
		r.pending = false
	}
}

// Borrow gives the task to the goroutine whose work this is, and reports whether there is one that is free.
func Borrow(ctx context.Context, task func()) bool {
	job := jobOf(ctx)
	if job == nil || job.Relay == nil || !job.Relay.free {
		return false
	}
	job.Relay.free = false
	job.Relay.tasks <- task
	return true
}
