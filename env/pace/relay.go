package pace

import (
	"context"
	"time"
)

// longestLook is how long a relay's caller looks for a task before it sleeps.
const longestLook = 200 * time.Microsecond

// Relay lets a goroutine trade places with a helper that stands by: the helper does the goroutine's work, and
// the goroutine is its helper. So the goroutine can leave before the end. It is for one goroutine at a time.
type Relay struct {
	budget *Budget
	work   func()
	// lead is made once, so that handing it over allocates nothing.
	lead func()
	// tasks carries the task from [Borrow], if there is one, and then nil once the work is done.
	tasks chan func()
	// pending is set until that nil is taken. free is set while a helper does the work and has not borrowed yet.
	pending, free bool
}

// NewRelay returns a relay for work that is done again and again. The work's job must have it as its Relay.
func (b *Budget) NewRelay(work func()) *Relay {
	r := &Relay{budget: b, work: work, tasks: make(chan func(), 2)}
	r.lead = func() {
		r.free = true
		work()
		r.free = false
		r.tasks <- nil
	}
	return r
}

// Run does the work, or has it done. It returns when the work is done, or the task that was borrowed for it,
// and reports whether the work is. If not, call Wait before the next Run.
func (r *Relay) Run() (done bool) {
	h := &r.budget.helpers
	if !h.claim() {
		r.work()
		return true
	}
	h.tasks <- r.lead
	for start := time.Now(); len(r.tasks) == 0 && time.Since(start) < longestLook; {
		Yield()
	}
	task := <-r.tasks
	if task == nil {
		return true
	}
	task()
	r.pending = true
	return false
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
