//go:build !linux

package pace

// canYield is false, since a thread that spins here would keep its core from other processes.
const canYield = false

func yield() {}
