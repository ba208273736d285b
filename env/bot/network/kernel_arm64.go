package network

func vectorKernels() []namedKernel { return []namedKernel{{"NEON", addRowsNEON}} }

//go:noescape
func addRowsNEON(sums *[block]float32, weights *float32, terms []term)
