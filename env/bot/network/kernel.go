package network

import "unsafe"

// block is how many outputs are summed at once: what the registers of every vector unit hold.
const block = 64

// kernel adds to the sums each term's value times its row of the block's weights.
type kernel func(sums *[block]float32, weights *float32, terms []term)

// addRows is the fastest kernel that this processor has.
var addRows = kernels()[0].add

type namedKernel struct {
	name string
	add  kernel
}

// kernels lists those that this processor can run, the fastest first.
func kernels() []namedKernel { return append(vectorKernels(), namedKernel{"plain", addRowsPlain}) }

func addRowsPlain(sums *[block]float32, weights *float32, terms []term) {
	for _, t := range terms {
		row := (*[block]float32)(unsafe.Add(unsafe.Pointer(weights), t.offset)) //nolint:gosec // as the assembly does
		for i, weight := range row {
			sums[i] += float32(t.value * weight) // converted, so that no processor fuses the two
		}
	}
}
