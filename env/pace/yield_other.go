//go:build !linux

package pace

import "runtime"

// canYield is false, since another process gets nothing from Yield here. So no helper stands by.
const canYield = false

// Yield offers this thread to any goroutine that waits for one.
func Yield() { runtime.Gosched() }
