package local

import (
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// peeker looks at a socket's next signal, and leaves it there. It neither waits nor allocates.
type peeker struct {
	// signal is the one last seen.
	signal  []byte
	conn    syscall.RawConn
	receive func(descriptor uintptr)
}

func newPeeker(socket *os.File, room int) (*peeker, error) {
	conn, err := socket.SyscallConn()
	p := &peeker{signal: make([]byte, room), conn: conn}
	p.receive = func(descriptor uintptr) {
		to := unsafe.Pointer(unsafe.SliceData(p.signal)) //nolint:gosec // unix.Recvfrom would allocate
		if size, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, descriptor, uintptr(to), uintptr(cap(p.signal)), unix.MSG_PEEK|unix.MSG_DONTWAIT, 0, 0); errno == 0 {
			p.signal = p.signal[:size]
		}
	}
	return p, err
}

// peek returns the signal's size, which is 0 if there is none or the socket is closed.
func (p *peeker) peek() int {
	p.signal = p.signal[:0]
	_ = p.conn.Control(p.receive)
	return len(p.signal)
}
