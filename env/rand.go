package env

import "math/bits"

// Rand is a SplitMix64 generator (Steele, Lea and Flood, 2014). It is ours, and
// not math/rand's, so that it fits in one word and no Go release changes a deal.
type Rand uint64

const golden = 0x9e3779b97f4a7c15

// Hash derives an unrelated seed from a seed and a purpose.
func Hash(seed, purpose uint64) uint64 { return mix(mix(seed+golden) + (purpose+1)*golden) }

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += golden
	return mix(uint64(*r))
}

// IntN returns a number in [0, n). Its bias is below n/2⁶⁴.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}
