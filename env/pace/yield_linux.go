package pace

import "syscall"

const canYield = true

// yield offers this thread's core to any other thread that waits for it, of any process.
func yield() { _, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) }
