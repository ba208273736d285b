//go:build !amd64 && !arm64

package network

func vectorKernels() []kernel { return nil }
