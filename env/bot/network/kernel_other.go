//go:build !amd64 && !arm64

package network

func vectorKernels() []namedKernel { return nil }
