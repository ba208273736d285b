package network

import "golang.org/x/sys/cpu"

func vectorKernels() (found []namedKernel) {
	if cpu.X86.HasAVX512F {
		found = append(found, namedKernel{"AVX-512", addRowsAVX512})
	}
	if cpu.X86.HasAVX2 {
		found = append(found, namedKernel{"AVX2", addRowsAVX2})
	}
	return found
}

//go:noescape
func addRowsAVX512(sums *[block]float32, weights *float32, terms []term)

//go:noescape
func addRowsAVX2(sums *[block]float32, weights *float32, terms []term)
