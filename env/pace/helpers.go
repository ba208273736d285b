package pace

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A helper stands by for so many times as long as its last task took, and at most for longestStandby.
const (
	standbyFactor  = 8
	longestStandby = 3 * time.Millisecond
)

// Helpers are goroutines that run a task, and then stay awake a little for the next.
var (
	tasks = make(chan func(), runtime.NumCPU())
	// standing counts the helpers that wait for a task, less the tasks that are on their way to them.
	standing atomic.Int32
	// lastEnd is when the latest task ended, counted from started.
	lastEnd atomic.Int64
)

// Go runs the task on a helper. A new one is started if none stands by.
func Go(task func()) {
	if !claim() {
		go help()
	}
	tasks <- task
}

// claim takes one helper off those that stand by, if there is one.
func claim() bool {
	for {
		count := standing.Load()
		if count == 0 || standing.CompareAndSwap(count, count-1) {
			return count > 0
		}
	}
}

// help is a helper's life. It stands by only if its task came soon enough after the one before to
// have been worth waiting for, and only while that leaves a core to the thread that hands out the tasks.
func help() {
	for {
		task := <-tasks
		start := time.Since(started)
		task()
		end := time.Since(started)
		gap, patience := start-time.Duration(lastEnd.Swap(int64(end))), min(standbyFactor*(end-start), longestStandby)
		if int(standing.Add(1)) >= runtime.GOMAXPROCS(0) || gap > longestStandby {
			patience = 0
		}
		if !Spin(patience, func() bool { return len(tasks) > 0 }) && claim() {
			return
		}
	}
}
