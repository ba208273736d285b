// Package bitset has sets that are the bits of one word, and the counts that they are made from.
package bitset

import (
	"iter"
	"math/bits"
)

// Bit is 1 if b and else 0. It compiles without a branch, and random play makes
// most branches on game data unpredictable.
func Bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// Ones yields the positions of the set bits, lowest first.
func Ones(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for set != 0 && yield(bits.TrailingZeros64(set)) {
			set &= set - 1
		}
	}
}

// Present has bit i set where counts[i] is not 0.
func Present(counts []uint8) uint64 {
	var set uint64
	for i, n := range counts {
		set |= uint64(Bit(n > 0)) << (i & 63)
	}
	return set
}

// Nonzero is Present for the eight bytes of a word. It brings each byte's "any bit
// set" to its top, and gathers the eight tops with one multiplication.
func Nonzero(word uint64) uint64 {
	const low = 0x7f7f7f7f7f7f7f7f
	return ((word&low + low) | word) &^ low * 0x0002040810204081 >> 56
}

// AtLeast has the top bit of each byte set where that byte of x is at least that of y.
func AtLeast(x, y uint64) uint64 {
	const tops = 0x8080808080808080
	lowBits := (x | tops) - y&^tops
	return (x&^y | lowBits&^(x^y)) & tops
}

// Count is the number of set bits.
func Count[W uint8 | uint32 | uint64](set W) int { return bits.OnesCount64(uint64(set)) }

// SumBytes adds up the eight bytes of a word with one multiplication. The sum must be below 256.
func SumBytes(word uint64) int { return int(word * 0x0101010101010101 >> 56) }

// Sum adds up the counts.
func Sum(counts []uint8) int {
	total := 0
	for _, n := range counts {
		total += int(n)
	}
	return total
}
