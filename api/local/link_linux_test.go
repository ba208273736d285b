package local

import (
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"longline/env/pace"
)

func open(t *testing.T) *Link {
	t.Helper()
	layout, _ := fleet(t)
	l, err := Open(layout, true)
	require.NoError(t, err)
	t.Cleanup(l.Close)
	return l
}

func send(t *testing.T, l *Link, signal []byte) {
	t.Helper()
	_, err := unix.Write(l.theirs[0], signal)
	require.NoError(t, err)
}

func TestPeeksLeaveTheSignalAndAllocateNothing(t *testing.T) {
	l := open(t)
	p, err := newPeeker(l.signals, 10)
	require.NoError(t, err)
	assert.Zero(t, p.peek())
	assert.Zero(t, testing.AllocsPerRun(5, func() { p.peek() }))
	send(t, l, []byte("signal"))
	assert.Zero(t, testing.AllocsPerRun(5, func() { p.peek() }))
	assert.Equal(t, "signal", string(p.signal))
	require.NoError(t, l.signals.Close())
	assert.Zero(t, p.peek())
}

// serve does each request on two threads. stop ends the link, and returns its error and the sizes of the bodies that it applied.
func serve(t *testing.T) (l *Link, stop func() ([]int, error)) {
	t.Helper()
	l, budget := open(t), pace.NewBudget(runtime.NumCPU())
	var applied []int
	share := func() { pace.Spin(200*time.Microsecond, func() bool { return false }) }
	handle := func(r *Request) (int, []byte) {
		job, helper := budget.Begin(t.Context()), new(sync.WaitGroup)
		defer job.End()
		job.Relay = r.Relay
		helper.Add(1)
		if task := func() { share(); helper.Done() }; !pace.Borrow(&job, task) {
			pace.Go(&job, 1, task)
		}
		share()
		helper.Wait()
		applied = append(applied, len(r.Body))
		return len(r.Body), nil
	}
	served := make(chan error, 1)
	go func() { served <- l.Serve(budget, handle) }()
	return l, func() ([]int, error) {
		require.NoError(t, unix.Shutdown(l.theirs[0], unix.SHUT_WR))
		err := <-served
		return applied, err
	}
}

// Whether a helper or the link begins a request is a race, which these run many times.
func TestEachRequestIsAppliedOnceWhoeverBeginsIt(t *testing.T) {
	const requests = 400
	l, stop := serve(t)
	var want []int
	reply := make([]byte, 100)
	ask := func(signal []byte) []byte {
		send(t, l, signal)
		size, err := unix.Read(l.theirs[1], reply)
		require.NoError(t, err)
		require.Equal(t, signal[:ticketSize], reply[:ticketSize])
		return reply[ticketSize:size]
	}
	for i := range uint32(requests) {
		signal := signalFor(l.layout, uint64(i%100))
		binary.LittleEndian.PutUint32(signal, i)
		want = append(want, int(i%100))
		if finished := ask(signal); len(finished) > 0 || i%2 == 0 {
			require.Equal(t, i%100, binary.LittleEndian.Uint32(ask(signal[:ticketSize])))
		}
	}
	applied, err := stop()
	require.ErrorIs(t, err, io.EOF)
	assert.Equal(t, want, applied)
}

func TestARequestThatOvertakesAnotherIsNeverAppliedTwice(t *testing.T) {
	for range 20 {
		l, stop := serve(t)
		for size := range uint32(60) {
			send(t, l, signalFor(l.layout, uint64(size)))
			if size%2 == 1 {
				pace.Spin(time.Millisecond, func() bool { return false })
			}
		}
		applied, err := stop()
		require.True(t, slices.IsSorted(applied) && len(slices.Compact(slices.Clone(applied))) == len(applied), "%v", applied)
		if !errors.Is(err, errOvertaken) {
			require.Len(t, applied, 60)
		}
	}
}
