package local

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"net"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"longline/env/pace"
	"longline/env/raw"
)

// Link is the server's end. It waits for a signal in one of two ways, so that the threads that stay awake leave the client a core.
//
// If its steps have helpers, those stand by. The link sleeps in Go's poller, and is woken on the core that the
// client is about to leave. On amd64 a helper peeks at the signal and begins the step meanwhile, so the link can give that
// core back just before the step ends. Without helpers it polls for itself, and keeps out of Go's poller, which every signal would wake.
type Link struct {
	layout Layout
	memory []byte
	// Replies have a socket to themselves. On one in Go's poller, each that the client reads would wake the server.
	signals, replies *os.File
	polled           []unix.PollFd // nil if its steps have helpers
	// theirs are the descriptors for the client, until it has them.
	theirs []int
	// eager is set if the last signal came soon enough to have been worth polling for.
	eager    bool
	received time.Time
}

// Open makes the memory and the sockets. Set helped if the session's steps take several threads.
func Open(layout Layout, helped bool) (*Link, error) {
	l := &Link{layout: layout}
	var err error
	if l.signals, err = l.makeSocket(helped); err == nil {
		l.replies, err = l.makeSocket(false)
	}
	if err == nil {
		err = l.makeMemory()
	}
	if err != nil {
		l.Close()
		return nil, err
	}
	if !helped {
		l.polled = []unix.PollFd{{Fd: int32(l.signals.Fd()), Events: unix.POLLIN}}
	}
	return l, nil
}

func (l *Link) makeSocket(inPoller bool) (*os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	l.theirs = append(l.theirs, pair[1])
	err = unix.SetNonblock(pair[0], inPoller) // which is what NewFile goes by
	return os.NewFile(uintptr(pair[0]), "link"), err
}

func (l *Link) makeMemory() error {
	file, err := unix.MemfdCreate("longline", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return err
	}
	l.theirs = append(l.theirs, file)
	// Pages that the system cannot give are an error now, and would be a crash later.
	if err := unix.Fallocate(file, 0, 0, int64(l.layout.Size)); err != nil {
		return err
	}
	if _, err := unix.FcntlInt(uintptr(file), unix.F_ADD_SEALS, unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL); err != nil {
		return err
	}
	l.memory, err = unix.Mmap(file, 0, l.layout.Size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	return err
}

// Offer sends the message with the client's sockets and memory attached.
func (l *Link) Offer(conn *net.UnixConn, message string) error {
	defer l.closeTheirs()
	layout, err := json.Marshal(l.layout)
	if err == nil {
		_, err = l.replies.Write(layout)
	}
	if err == nil {
		_, _, err = conn.WriteMsgUnix([]byte(message), unix.UnixRights(l.theirs...), nil)
	}
	return err
}

func (l *Link) closeTheirs() {
	for _, descriptor := range l.theirs {
		_ = unix.Close(descriptor)
	}
	l.theirs = nil
}

// Close lets go of the memory, which stays the client's.
func (l *Link) Close() {
	l.closeTheirs()
	_ = l.signals.Close()
	_ = l.replies.Close()
	_ = unix.Munmap(l.memory)
}

var errOvertaken = errors.New("the client sent a request before it had the last reply")

// Serve answers signals, one by one, until the client goes or sends a broken one.
func (l *Link) Serve(processor *pace.Budget, handle Handler) error {
	var (
		room           = make([]byte, buffersAt+len(l.layout.Columns)+1)
		done           = raw.Slice[atomic.Uint32](l.memory[l.layout.Done:])
		request        Request
		finished       int
		failure, reply []byte
		broken         error
	)
	apply := func(signal []byte) {
		if broken = l.layout.read(signal, l.memory, &request); broken != nil {
			return
		}
		if finished, failure = handle(&request); failure == nil {
			done[1].Store(uint32(finished))
			done[0].Store(binary.LittleEndian.Uint32(signal))
		}
	}
	next, err := newPeeker(l.signals, len(room))
	if err != nil {
		return err
	}
	request.Relay = processor.NewRelay(func() bool { return next.peek() > ticketSize }, func() { apply(next.signal) })
	defer request.Relay.Close() // the memory must outlast the step
	for {
		signal, err := l.receive(room)
		if err != nil {
			return err
		}
		begun, ended := request.Relay.Withdraw()
		if begun && !bytes.Equal(signal, next.signal) { // no helper peeks again until the next offer
			return errOvertaken
		}
		if !begun && len(signal) != ticketSize {
			apply(signal)
		}
		if reply = append(reply[:0], signal[:ticketSize]...); ended {
			if broken != nil {
				return broken
			}
			reply = append(binary.LittleEndian.AppendUint32(reply, uint32(finished)), failure...)
		}
		// Python has no way to order its reads of the memory, which only amd64 does unasked.
		if l.polled == nil && runtime.GOARCH == "amd64" {
			request.Relay.Offer()
		}
		if _, err := l.replies.Write(reply); err != nil {
			return err
		}
		if !ended {
			pace.Yield() // to the client, which would else wait for this thread to fall asleep
		}
	}
}

// The server looks for the next signal for twice as long as its last request took, within these bounds, and then sleeps.
const (
	shortestPoll = 200 * time.Microsecond
	longestPoll  = 2 * time.Millisecond
)

// receive polls first if it has no helpers and the client has been quick, since to be woken takes longer than a
// small step. It yields meanwhile, so it takes no core that another thread wants.
func (l *Link) receive(room []byte) ([]byte, error) {
	start := time.Now()
	patience := min(max(2*start.Sub(l.received), shortestPoll), longestPoll)
	for l.eager && time.Since(start) < patience {
		if ready, _ := unix.Poll(l.polled, 0); ready > 0 {
			break
		}
		pace.Yield()
	}
	n, err := l.signals.Read(room)
	l.received = time.Now()
	l.eager = l.polled != nil && l.received.Sub(start) < patience && runtime.NumCPU() > 1
	return room[:n], err
}
