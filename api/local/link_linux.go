package local

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"net"
	"os"
	"runtime"
	"time"

	"golang.org/x/sys/unix"

	"longline/env/pace"
)

// Link is the server's end. It waits for a signal in one of two ways, so that the threads that stay awake leave the client a core.
//
// If its steps have helpers, those stand by. The link sleeps in Go's poller, and is woken on the core that the
// client is about to leave. Otherwise it polls for itself, and keeps out of Go's poller, which every signal would wake.
type Link struct {
	layout Layout
	memory []byte
	socket *os.File
	polled []unix.PollFd // nil if its steps have helpers
	// theirs are the descriptors for the client, until it has them.
	theirs []int
	// eager is set if the last signal came soon enough to have been worth polling for.
	eager    bool
	received time.Time
}

// Open makes the memory and the socket. Set helped if the session's steps take several threads.
func Open(layout Layout, helped bool) (*Link, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	l := &Link{layout: layout, theirs: pair[1:]}
	if helped {
		err = unix.SetNonblock(pair[0], true) // which is what makes NewFile use the poller
	} else {
		l.polled = []unix.PollFd{{Fd: int32(pair[0]), Events: unix.POLLIN}}
	}
	l.socket = os.NewFile(uintptr(pair[0]), "link")
	if err := errors.Join(err, l.makeMemory()); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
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

// Offer sends the message with the client's socket and memory attached.
func (l *Link) Offer(conn *net.UnixConn, message string) error {
	defer l.closeTheirs()
	layout, err := json.Marshal(l.layout)
	if err == nil {
		_, err = l.socket.Write(layout)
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
	_ = l.socket.Close()
	_ = unix.Munmap(l.memory)
}

// Serve answers signals, one by one, until the client goes or sends a broken one.
func (l *Link) Serve(handle Handler) error {
	var (
		room    = make([]byte, buffersAt+len(l.layout.Columns)+1)
		request Request
		reply   []byte
	)
	for {
		signal, err := l.receive(room)
		if err != nil {
			return err
		}
		finished, failure := 0, []byte(nil)
		if len(signal) != ticketSize {
			if err := l.layout.read(signal, l.memory, &request); err != nil {
				return err
			}
			finished, failure = handle(&request)
		}
		reply = binary.LittleEndian.AppendUint32(append(reply[:0], signal[:ticketSize]...), uint32(finished))
		if _, err := l.socket.Write(append(reply, failure...)); err != nil {
			return err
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
	n, err := l.socket.Read(room)
	l.received = time.Now()
	l.eager = l.polled != nil && l.received.Sub(start) < patience && runtime.NumCPU() > 1
	return room[:n], err
}
