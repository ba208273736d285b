package pace

import "syscall"

const canYield = true

// Yield offers this thread's core to any other thread that waits for it, of any process.
func Yield() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
