package pace

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// A yield that takes more than this part of the longest spin has lost the core to some other thread.
	lostPart = 10
	// Each loss costs restFactor times as long without spinning, so a busy neighbour takes a few percent.
	// A credit covers the odd loss, which any machine has, and is also the longest rest.
	restFactor = 20
	credit     = 400 * time.Millisecond
)

// restUntil is when spinning may begin again, counted from started.
var (
	started   = time.Now().Add(-credit)
	restUntil atomic.Int64
)

// MaySpin reports whether this process has processor time to spare for waiting. The Go runtime
// uses fewer threads than there are cores if a quota limits that time.
var MaySpin = canYield && runtime.NumCPU() > 1 && runtime.GOMAXPROCS(0) >= runtime.NumCPU()

// Spin keeps this thread awake until ready says so, or for longest, and reports whether it did say so. If not,
// the caller goes to sleep. A thread that sleeps takes longer to wake than a small step takes, so all waiting for steps starts here.
func Spin(longest time.Duration, ready func() bool) bool {
	start := time.Since(started)
	for now := start; !ready(); {
		if !MaySpin || now-start >= longest || now < time.Duration(restUntil.Load()) {
			return false
		}
		yield()
		before := now
		if now = time.Since(started); now-before > longest/lostPart {
			restUntil.Store(int64(min(max(time.Duration(restUntil.Load()), now-credit)+restFactor*(now-before), now+credit)))
		}
	}
	return true
}
