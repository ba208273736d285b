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

// grain is how finely some work is shared among threads.
type grain struct {
	// part is how many envs a thread claims at a time, and perThread the fewest that pay for one more thread.
	part, perThread int
}

// A part of 64 keeps two threads off the same cache line of every column, and a set of its envs fits in a word.
var (
	forRules    = grain{env.MostAtOnce, 256}
	forNetworks = grain{env.MostAtOnce, env.MostAtOnce}
	forSearches = grain{1, 1}
)

// grainOf suits the slowest of the bots.
func grainOf(bots ...env.Bot) grain {
	found := forRules
	for _, bot := range bots {
		if _, batched := bot.(env.BatchedBot); batched {
			found = forNetworks
		} else if env.Searches(bot) {
			return forSearches
		}
	}
	return found
}

// part is the envs that one thread works on at a time: those of a list from first on.
type part struct {
	first  int
	envs   []*slot
	counts *Counts
}

// stage is something to do to the envs of a part.
type stage func(b *Batch, p part)

// longestSpin is how long the caller waits for the other threads before it sleeps. They are at most a part behind.
const longestSpin = 100 * time.Microsecond

// workers spreads work over threads. It gets them from [pace.Go] each time, so an idle batch costs nothing and needs no Close.
type workers struct {
	batch *Batch
	// help is made once, so that handing it to a thread allocates nothing.
	help func()

	// These say what is to be done.
	envs          []*slot
	stages        []stage
	size, threads int

	// Each thread works through its own share first, so that the same envs stay in
	// the same cache from step to step, and then helps with the others.
	shares []share
	// vacant counts the shares that no thread has come for, and coming the threads that were called and have yet to come.
	vacant, coming atomic.Int32

	busy     sync.WaitGroup
	working  atomic.Int32
	panicked atomic.Pointer[string]
}

type share struct {
	next   atomic.Int64
	counts Counts
	_      [96]byte // a cache line or two to itself
}

func (w *workers) serve(b *Batch) {
	w.batch, w.help = b, w.join
	w.shares = make([]share, min(len(b.slots), cmp.Or(b.Options.Threads, runtime.GOMAXPROCS(0))))
}

func (w *workers) threadsFor(envs int, g grain) int {
	return max(1, min(envs/g.perThread, len(w.shares)))
}

// run takes each part of the envs through all the stages, while it is in one thread's cache.
func (w *workers) run(envs []*slot, g grain, stages ...stage) (counts Counts) {
	w.envs, w.stages, w.size, w.threads = envs, append(w.stages[:0], stages...), g.part, w.threadsFor(len(envs), g)
	for t := range w.threads {
		w.shares[t].next.Store(int64(w.start(t)))
		w.shares[t].counts = Counts{}
	}
	w.busy.Add(w.threads)
	w.working.Store(int32(w.threads))
	w.vacant.Store(int32(w.threads - 1))
	for range int32(w.threads-1) - w.coming.Load() {
		w.coming.Add(1)
		pace.Go(w.help)
	}
	w.work(0)
	// Nothing is left for a thread that comes now, so nobody waits for it. It may be in time for the next run.
	absent := max(w.vacant.Swap(0), 0)
	w.working.Add(-absent)
	w.busy.Add(-int(absent))
	if w.working.Load() > 0 {
		pace.Spin(longestSpin, func() bool { return w.working.Load() <= 0 })
	}
	w.busy.Wait()
	if cause := w.panicked.Swap(nil); cause != nil {
		panic(*cause)
	}
	for t := range w.threads {
		counts.add(w.shares[t].counts)
	}
	return counts
}

// start is the first env of thread t's share.
func (w *workers) start(t int) int {
	return min((len(w.envs)*t/w.threads+w.size-1)/w.size*w.size, len(w.envs))
}

// join takes a vacant share of the run under way, if there is one.
func (w *workers) join() {
	w.coming.Add(-1)
	if left := w.vacant.Add(-1); left >= 0 {
		w.work(int(left) + 1)
	}
}

// work goes through the shares, from the thread's own on.
func (w *workers) work(thread int) {
	defer func() {
		if cause := recover(); cause != nil { // it must reach the caller's goroutine, where it can be contained
			w.panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
		}
		w.working.Add(-1)
		w.busy.Done()
	}()
	for i := range w.threads {
		t := (thread + i) % w.threads
		for end := w.start(t + 1); ; {
			first := int(w.shares[t].next.Add(int64(w.size))) - w.size
			if first >= end {
				break
			}
			for _, stage := range w.stages {
				stage(w.batch, part{first, w.envs[first:min(first+w.size, end)], &w.shares[thread].counts})
			}
		}
	}
}
