package local

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// Link is the server's end. Its socket is not one of Go's, whose poller would be woken by
// every signal, and so each link takes a thread while it waits.
type Link struct {
	layout Layout
	memory []byte
	socket int
	// theirs are the descriptors for the client, until it has them.
	theirs []int
	// eager is set if the last signal came soon enough to have been worth polling for.
	eager    bool
	received time.Time
}

// Open makes the memory and the socket.
func Open(layout Layout) (*Link, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	l := &Link{layout: layout, socket: pair[0], theirs: pair[1:]}
	if err := l.makeMemory(); err != nil {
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
		err = l.send(layout)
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
	_ = unix.Close(l.socket)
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
		if err := l.send(append(reply, failure...)); err != nil {
			return err
		}
	}
}

func (l *Link) send(message []byte) error {
	for {
		if err := unix.Sendto(l.socket, message, unix.MSG_NOSIGNAL, nil); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// The server looks for the next signal for twice as long as its last request took, within these bounds, and then sleeps.
const (
	shortestPoll = 200 * time.Microsecond
	longestPoll  = 2 * time.Millisecond
)

// receive polls first if the client has been quick, since to be woken takes longer than a small step. It
// yields meanwhile, so it takes no core that another thread wants.
func (l *Link) receive(room []byte) ([]byte, error) {
	start, polled := time.Now(), []unix.PollFd{{Fd: int32(l.socket), Events: unix.POLLIN}}
	patience := min(max(2*start.Sub(l.received), shortestPoll), longestPoll)
	for l.eager && time.Since(start) < patience {
		if ready, _ := unix.Poll(polled, 0); ready > 0 {
			break
		}
		_, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0)
	}
	n, err := unix.Read(l.socket, room)
	for errors.Is(err, unix.EINTR) {
		n, err = unix.Read(l.socket, room)
	}
	l.received = time.Now()
	l.eager = l.received.Sub(start) < patience && runtime.NumCPU() > 1
	switch {
	case err != nil:
		return nil, err
	case n == 0:
		return nil, io.EOF
	}
	return room[:n], nil
}
