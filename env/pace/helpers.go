package pace

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"
)

// A helper stands by for so many times as long as its last task took, and at most for longestStandby.
const (
	standbyFactor  = 8
	longestStandby = 3 * time.Millisecond
)

// longestRun keeps a helper from being preempted, as goroutines are after 10 ms. While it stands by, that wakes
// another thread, and often leaves the helper on the client's core for some steps. At the start of a task it is harmless.
const longestRun = 4 * time.Millisecond

// helpers are goroutines that run a task, and may then stay awake for the next. A thread that has to be
// woken starts 100 to 400 µs late, which is as long as its share of a large step takes.
type helpers struct {
	tasks chan func()
	// idle counts the helpers that wait, less the tasks that are on their way to them.
	idle atomic.Int32
	// watched is the relay whose work they look out for, if any.
	watched atomic.Pointer[Relay]
	// start is made once, so that starting a helper allocates nothing.
	start func()
	// mayWait is not set under a quota of processor time, which a helper would use up however much it yields.
	mayWait bool
	// lastEnd is when the latest task ended. The budget's mu guards it.
	lastEnd time.Time
}

// Go runs the task on n more goroutines. Within a job, those are helpers that stand by, if there are any.
// With more tasks on their way than there are cores, it waits until some are taken.
func Go(ctx context.Context, n int, task func()) {
	job, woken := jobOf(ctx), false
	for range n {
		if job == nil {
			go task()
			woken = true
			continue
		}
		h := &job.budget.helpers
		if !h.claim() {
			go h.start()
			woken = true
		}
		h.tasks <- task
	}
	if woken {
		// The runtime keeps the newest goroutine for this thread, and lets another take it only after a sleep of some 60 µs.
		go func() {}()
	}
}

// claim takes one helper off the idle ones, if there is one.
func (h *helpers) claim() bool {
	for {
		idle := h.idle.Load()
		if idle == 0 || h.idle.CompareAndSwap(idle, idle-1) {
			return idle > 0
		}
	}
}

// help is a helper's life. It begins as one that is claimed.
func (b *Budget) help() {
	h := &b.helpers
	for until, scheduled := (time.Time{}), time.Now(); ; {
		task, now := h.next(), time.Now()
		switch {
		case task != nil:
			if now.Sub(scheduled) > longestRun {
				runtime.Gosched()
				scheduled = now
			}
			task()
			until = b.standBy(now, time.Now())
		case !now.Before(until) && h.claim():
			return
		default:
			Yield()
		}
	}
}

// next returns a task for a helper, or nil.
func (h *helpers) next() func() {
	select {
	case task := <-h.tasks:
		return task
	default:
	}
	if r := h.watched.Load(); r != nil && r.take() {
		return r.lead
	}
	return nil
}

// standBy makes a helper idle, and says until when it may wait. It waits only if its task came soon enough
// after the one before to have been worth waiting for, and only while no other job could want its core.
func (b *Budget) standBy(start, end time.Time) (until time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	h, patience := &b.helpers, min(standbyFactor*end.Sub(start), longestStandby)
	gap, idle := start.Sub(h.lastEnd), h.idle.Add(1)
	h.lastEnd = end
	if h.mayWait && int(idle) < b.cores && gap < patience && end.Sub(b.lastCrowd) > lull {
		return end.Add(patience)
	}
	return end
}

// Spin waits until over says so, or for longest. It does not yield, which could cost the core for much longer.
func Spin(longest time.Duration, over func() bool) {
	for start := time.Now(); !over(); {
		if time.Since(start) > longest {
			return
		}
	}
}
