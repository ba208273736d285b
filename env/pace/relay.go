package pace

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// longestOffer is how long a helper has to take the work. One that is slower has lost its core, perhaps for milliseconds.
	longestOffer = 10 * time.Microsecond
	// longestLook is how long a relay's caller then looks for a task before it sleeps.
	longestLook = 100 * time.Microsecond
)

// Relay lets a goroutine trade places with a helper that stands by: the helper does the goroutine's work, and
// the goroutine is its helper. So the goroutine can leave before the end. It is for one goroutine at a time.
type Relay struct {
	budget *Budget
	work   func()
	// patience is longestOffer, but for tests.
	patience time.Duration
	// lead is made once, so that handing it over allocates nothing.
	lead func()
	// offered is cleared by whoever takes the work.
	offered atomic.Bool
	// tasks carries the task from [Borrow], if there is one, and then nil once the work is done.
	tasks chan func()
	// pending is set until that nil is taken. free is set while a helper does the work and has not borrowed yet.
	pending, free bool
}

// NewRelay returns a relay for work that is done again and again. The work's job must have it as its Relay.
func (b *Budget) NewRelay(work func()) *Relay {
	r := &Relay{budget: b, work: work, patience: longestOffer, tasks: make(chan func(), 2)}
	r.lead = func() {
		if !r.offered.Swap(false) {
			return
		}
		r.free = true
		work()
		r.free = false
		r.tasks <- nil
	}
	return r
}

// Run does the work or has it done, and returns true. But if the work borrows this goroutine, Run
// returns false when that task ends. Then call Wait before the next Run.
func (r *Relay) Run() (done bool) {
	if !r.handOver() {
		r.work()
		return true
	}
	Spin(longestLook, func() bool { return len(r.tasks) > 0 })
	task := <-r.tasks
	if task == nil {
		return true
	}
	task()
	r.pending = true
	return false
}

// handOver reports whether a helper has taken the work.
func (r *Relay) handOver() bool {
	h := &r.budget.helpers
	if !h.claim() {
		return false
	}
	r.offered.Store(true)
	h.tasks <- r.lead
	Spin(r.patience, func() bool { return !r.offered.Load() })
	return !r.offered.Swap(false)
}

// Wait returns once the work is done.
func (r *Relay) Wait() {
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
