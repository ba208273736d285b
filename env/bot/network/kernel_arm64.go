package network

func vectorKernels() []kernel { return []kernel{{"NEON", addRowsNEON, positivePlain}} }

//go:noescape
func addRowsNEON(sums, bias *[block]float32, weights *float32, terms []term)
