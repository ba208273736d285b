package pace

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// looks counts how often a spin looks for what comes at its third look.
func looks(longest time.Duration) (count int) {
	Spin(longest, func() bool { count++; return count == 3 })
	return count
}

// It comes first, since helpers that are left from another test read MaySpin.
func TestNobodySpinsUnderAQuotaOrAfterLosingItsCore(t *testing.T) {
	defer func(usual bool) { MaySpin = usual }(MaySpin)
	restUntil.Store(0)
	MaySpin = false
	assert.Equal(t, 1, looks(time.Hour))
	MaySpin = true
	assert.Greater(t, looks(time.Hour), 1)
	assert.Equal(t, 1, looks(0))

	before, first := time.Since(started), true
	Spin(time.Second/2, func() bool {
		time.Sleep(time.Second / lostPart)
		defer func() { first = false }()
		return !first
	})
	assert.Greater(t, time.Duration(restUntil.Load()), before)
	restUntil.Store(int64(time.Since(started) + time.Hour))
	assert.Equal(t, 1, looks(time.Hour))
	restUntil.Store(0)
}

func TestEveryTaskRunsOnce(t *testing.T) {
	callers, runs := new(sync.WaitGroup), new(atomic.Int32)
	for range 4 {
		callers.Go(func() {
			for n := range 500 {
				var done sync.WaitGroup
				for range n % 5 {
					done.Add(1)
					Go(func() { runs.Add(1); done.Done() })
				}
				done.Wait()
			}
		})
	}
	callers.Wait()
	assert.EqualValues(t, 4*100*(1+2+3+4), runs.Load())
}
