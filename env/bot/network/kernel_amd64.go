package network

import "golang.org/x/sys/cpu"

func vectorKernels() (found []kernel) {
	if cpu.X86.HasAVX512F {
		found = append(found, kernel{"AVX-512", addRowsAVX512, positiveAVX512})
	}
	if cpu.X86.HasAVX2 {
		found = append(found, kernel{"AVX2", addRowsAVX2, positivePlain})
	}
	return found
}

//go:noescape
func addRowsAVX512(sums, bias *[block]float32, weights *float32, terms []term)

//go:noescape
func addRowsAVX2(sums, bias *[block]float32, weights *float32, terms []term)

//go:noescape
func positiveAVX512(terms []term, values []float32) (kept int)
