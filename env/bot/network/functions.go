package network

import "math"

// exp is e to the x, for x up to 0, to about ten digits. Each product is converted
// before it is added, so that no processor fuses the two.
func exp(x float64) float64 {
	const negligible, terms = -100, 8
	if !(x > negligible) {
		return 0
	}
	halvings := int(0.5 - float64(x*math.Log2E))
	rest, sum := x+float64(float64(halvings)*math.Ln2), 1.0
	for k := terms; k > 0; k-- {
		sum = 1 + float64(float64(sum*rest)*reciprocals[k])
	}
	return float64(sum * math.Float64frombits(uint64(1023-halvings)<<52))
}

var reciprocals = [...]float64{0, 1, 1.0 / 2, 1.0 / 3, 1.0 / 4, 1.0 / 5, 1.0 / 6, 1.0 / 7, 1.0 / 8}

func tanh(x float32) float32 {
	e := exp(-2 * math.Abs(float64(x)))
	return float32(math.Copysign((1-e)/(1+e), float64(x)))
}
