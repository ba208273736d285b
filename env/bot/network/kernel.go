package network

import (
	"unsafe"

	"longline/env/bitset"
)

// block is how many outputs are summed at once: what the registers of every vector unit hold.
const block = 64

// kernel is the inner loops, for one kind of processor.
type kernel struct {
	name string
	// addRows makes the sums the bias, plus each term's value times its row of the block's weights.
	addRows func(sums, bias *[block]float32, weights *float32, terms []term)
	// positive is a ReLU of whole blocks. It needs room for a term for each value.
	positive func(terms []term, values []float32) (kept int)
}

// fastest is the kernel in use.
var fastest = kernels()[0]

// kernels lists those that this processor can run, the fastest first.
func kernels() []kernel { return append(vectorKernels(), kernel{"plain", addRowsPlain, positivePlain}) }

// positivePlain writes every term and keeps some, since a branch on each would be mispredicted.
func positivePlain(terms []term, values []float32) (kept int) {
	for i, x := range values {
		terms[kept] = term{uint32(i * rowBytes), x}
		kept += int(bitset.Bit(x > 0))
	}
	return kept
}

func addRowsPlain(sums, bias *[block]float32, weights *float32, terms []term) {
	*sums = *bias
	for _, t := range terms {
		row := (*[block]float32)(unsafe.Add(unsafe.Pointer(weights), t.offset)) //nolint:gosec // as the assembly does
		for i, weight := range row {
			sums[i] += float32(t.value * weight) // converted, so that no processor fuses the two
		}
	}
}
