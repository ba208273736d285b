package batch

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// chunk is how many envs a thread claims at a time. A multiple of 64 keeps two
	// threads off the same cache line of every frame column.
	chunk = 64
	// envsPerThread is the least work that pays for waking a thread.
	envsPerThread = 256
	longestSpin   = 100 * time.Microsecond
)

// crew spreads one call over threads. Its goroutines live for that call only, so
// an idle batch costs nothing and needs no Close.
type crew struct {
	batch         *Batch
	threads, step int
	help          func() // made once: starting it as a goroutine allocates nothing

	// Each thread works through its own share first, so that the same envs stay in
	// the same cache from step to step, and then helps with the others.
	shares  []share
	helpers atomic.Int32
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

func (c *crew) hire(b *Batch) {
	c.batch, c.step, c.help = b, chunk, func() { c.work(int(c.helpers.Add(1))) }
	worthwhile := len(b.slots) / envsPerThread
	if b.searches {
		c.step, worthwhile = 1, len(b.slots)
	}
	c.threads = max(1, min(worthwhile, cmp.Or(b.Options.Threads, runtime.GOMAXPROCS(0))))
	c.shares = make([]share, c.threads)
}

// start is the first env of thread t's share.
func (c *crew) start(t int) int {
	n := len(c.batch.slots)
	return min((n*t/c.threads+c.step-1)/c.step*c.step, n)
}

func (c *crew) run() Counts {
	c.counts = Counts{}
	if c.threads == 1 {
		c.batch.work(0, len(c.batch.slots), &c.counts)
		return c.counts
	}
	for t := range c.shares {
		c.shares[t].next.Store(int64(c.start(t)))
	}
	c.helpers.Store(0)
	c.busy.Add(c.threads)
	c.working.Store(int32(c.threads))
	for range c.threads - 1 {
		go c.help()
	}
	c.work(0)
	// The others are at most a chunk behind, which is less than it takes to be woken.
	for start := time.Now(); c.working.Load() > 0 && time.Since(start) < longestSpin; {
		runtime.Gosched()
	}
	c.busy.Wait()
	if c.panicked != nil {
		panic(c.panicked)
	}
	return c.counts
}

func (c *crew) work(thread int) {
	var counts Counts
	defer func() {
		c.mu.Lock()
		// A panic must reach the caller's goroutine, where it can be contained.
		if cause := recover(); cause != nil {
			c.panicked = fmt.Sprintf("%v\n%s", cause, debug.Stack())
		}
		c.counts.Steps += counts.Steps
		c.counts.Episodes += counts.Episodes
		c.counts.Illegal += counts.Illegal
		c.mu.Unlock()
		c.working.Add(-1)
		c.busy.Done()
	}()
	for i := range c.threads {
		t := (thread + i) % c.threads
		for end := c.start(t + 1); ; {
			first := int(c.shares[t].next.Add(int64(c.step))) - c.step
			if first >= end {
				break
			}
			c.batch.work(first, min(first+c.step, end), &counts)
		}
	}
}
