package batch

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"longline/env"
	"longline/env/pace"
)

const (
	// chunk is how many envs a thread claims at a time. A multiple of 64 keeps two threads off
	// the same cache line of every frame column, and a set of at most 64 fits in a word.
	chunk = env.MostAtOnce
	// envsPerThread is the least work that pays for waking a thread.
	envsPerThread = 256
	// lastChunks is how many of each share a borrowed thread leaves to the others. They take about as long as it takes to wake a client.
	lastChunks = 2
	// longestSpin is how long the caller waits for the others before it sleeps.
	longestSpin = 100 * time.Microsecond
)

// workers spreads one call over threads. It gets them from [pace.Borrow] and [pace.Go] for each call, so
// an idle batch costs nothing and needs no Close.
type workers struct {
	batch         *Batch
	threads, step int
	// These are made once: handing them to a thread allocates nothing.
	help, helpBriefly func()

	// Each thread works through its own share first, so that the same envs stay in
	// the same cache from step to step, and then helps with the others.
	shares []share
	// vacant counts the shares that no thread has come for, and coming the threads that were called and have yet to come.
	vacant, coming atomic.Int32

	busy    sync.WaitGroup
	working atomic.Int32

	mu       sync.Mutex
	counts   Counts
	panicked any
}

type share struct {
	next atomic.Int64
	_    [120]byte // a cache line or two to itself
}

// divide decides how many threads the batch is worth.
func (w *workers) divide(b *Batch) {
	w.batch, w.step = b, chunk
	w.help, w.helpBriefly = func() { w.join(0) }, func() { w.join(lastChunks * w.step) }
	worthwhile := len(b.slots) / envsPerThread
	if b.searches {
		w.step, worthwhile = 1, len(b.slots)
	}
	w.threads = max(1, min(worthwhile, cmp.Or(b.Options.Threads, runtime.GOMAXPROCS(0))))
	w.shares = make([]share, w.threads)
}

// start is the first env of thread t's share.
func (w *workers) start(t int) int {
	n := len(w.batch.slots)
	return min((n*t/w.threads+w.step-1)/w.step*w.step, n)
}

func (w *workers) run() Counts {
	w.counts = Counts{}
	if w.threads == 1 {
		for first, n := 0, len(w.batch.slots); first < n; first += w.step {
			w.batch.work(first, min(first+w.step, n), &w.counts)
		}
		return w.counts
	}
	for t := range w.shares {
		w.shares[t].next.Store(int64(w.start(t)))
	}
	w.busy.Add(w.threads)
	w.working.Store(int32(w.threads))
	w.vacant.Store(int32(w.threads - 1))
	more := int32(w.threads-1) - w.coming.Load()
	w.coming.Add(more)
	if more > 0 && pace.Borrow(w.batch.call.ctx, w.helpBriefly) {
		more--
	}
	pace.Go(w.batch.call.ctx, int(more), w.help)
	w.work(0, 0)
	// Nothing is left for a thread that comes now, so nobody waits for it. It may be in time for the next call.
	absent := max(w.vacant.Swap(0), 0)
	w.working.Add(-absent)
	w.busy.Add(-int(absent))
	// The others are at most a chunk behind, which is less than it takes to be woken. To yield here costs Kalapaniikki 4%.
	pace.Spin(longestSpin, func() bool { return w.working.Load() <= 0 })
	w.busy.Wait()
	if w.panicked != nil {
		panic(w.panicked)
	}
	return w.counts
}

// join takes a vacant share of the call under way, if there is one.
func (w *workers) join(leave int) {
	w.coming.Add(-1)
	if left := w.vacant.Add(-1); left >= 0 {
		w.work(int(left)+1, leave)
	}
}

// work goes through the shares, from the thread's own on, until each has at most leave envs unclaimed.
func (w *workers) work(thread, leave int) {
	var counts Counts
	defer func() {
		w.mu.Lock()
		// A panic must reach the caller's goroutine, where it can be contained.
		if cause := recover(); cause != nil {
			w.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
		w.counts.Steps += counts.Steps
		w.counts.Episodes += counts.Episodes
		w.counts.Illegal += counts.Illegal
		w.mu.Unlock()
		w.working.Add(-1)
		w.busy.Done()
	}()
	for i := range w.threads {
		t := (thread + i) % w.threads
		for end := w.start(t + 1); int(w.shares[t].next.Load()) < end-leave; {
			first := int(w.shares[t].next.Add(int64(w.step))) - w.step
			if first >= end {
				break
			}
			w.batch.work(first, min(first+w.step, end), &counts)
		}
	}
}
