package local

import (
	"encoding/json"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"longline/env/pace"
)

// Link is the server's end. It waits for a signal in one of two ways, so that the threads that stay awake leave a core to
// the client and to other requests. If its steps have helpers, those stand by, and the link sleeps in Go's poller, except
// that it spins for the guests' answer. If not, it spins itself, and keeps out of Go's poller, which every signal would wake.
type Link struct {
	layout *Layout
	memory []byte
	// Replies have a socket to themselves. On one in Go's poller, each that the client reads would wake the server.
	signals, replies *os.File
	helped           bool
	polled           []unix.PollFd
	// theirs are the descriptors for the client, until it has them.
	theirs []int
}

// Open makes the memory and the sockets. Set helped if the session's steps take several threads.
func Open(layout *Layout, helped bool) (*Link, error) {
	l := &Link{layout: layout, helped: helped}
	layout.Spin = pace.MaySpin && !helped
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
	return l, nil
}

func (l *Link) makeSocket(inPoller bool) (*os.File, error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	l.theirs, l.polled = append(l.theirs, pair[1]), append(l.polled, unix.PollFd{Fd: int32(pair[0]), Events: unix.POLLIN})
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

// The server looks for the next signal for so long before it sleeps.
const (
	spinForStep   = 100 * time.Microsecond
	spinForGuests = 3 * time.Millisecond
)

// Serve answers signals, one by one, until the client goes or sends a broken one.
func (l *Link) Serve(handle Handler) error {
	exchange := &Exchange{layout: l.layout, memory: l.memory}
	signal, reply := make([]byte, buffersAt+len(l.layout.Columns)+1), []byte(nil)
	signalled := func() bool {
		count, _ := unix.Poll(l.polled[:1], 0)
		return count > 0
	}
	for {
		if !l.helped {
			pace.Spin(spinForStep, signalled)
		} else if exchange.asksGuests {
			pace.Spin(spinForGuests, signalled)
		}
		size, err := l.signals.Read(signal)
		if err == nil {
			reply, err = exchange.answer(reply[:0], signal[:size], handle)
		}
		if err == nil {
			_, err = l.replies.Write(reply)
		}
		if err != nil {
			return err
		}
	}
}
