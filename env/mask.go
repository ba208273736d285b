package env

import (
	"iter"
	"math/bits"

	"longline/env/bitset"
)

// Mask is a set of actions. Action a is bit a%64 of word a/64:
//
//	word 0: 63 … 2 1 0    word 1: 127 … 65 64
type Mask []uint64

// NewMask returns an empty mask with room for the given number of actions.
func NewMask(actions int) Mask { return make(Mask, (actions+63)/64) }

// Has reports whether the action is in the set. Any int may be asked about.
func (m Mask) Has(action int) bool {
	word := uint(action) / 64
	return word < uint(len(m)) && m[word]>>(uint(action)%64)&1 != 0
}

// Clear empties the set. The built-in clear is a call that costs more than the few words.
func (m Mask) Clear() {
	for i := 0; i < len(m); i++ { //nolint:modernize // a range loop would be compiled to that call
		m[i] = 0
	}
}

// Add puts one action in the set.
func (m Mask) Add(action int) { m[uint(action)/64] |= 1 << (uint(action) % 64) }

// Remove takes one action out of the set.
func (m Mask) Remove(action int) { m[uint(action)/64] &^= 1 << (uint(action) % 64) }

// AddBits puts action first+i in the set for every bit i of set.
func (m Mask) AddBits(first int, set uint64) {
	word, shift := uint(first)/64, uint(first)%64
	m[word] |= set << shift
	if word+1 < uint(len(m)) {
		m[word+1] |= set >> 1 >> (63 - shift)
	}
}

// Count is the number of actions in the set.
func (m Mask) Count() int {
	n := 0
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Only returns the set's action, if it has just one.
func (m Mask) Only() (action int, only bool) {
	for i, word := range m {
		if word == 0 {
			continue
		}
		if only || word&(word-1) != 0 {
			return 0, false
		}
		action, only = 64*i+bits.TrailingZeros64(word), true
	}
	return action, only
}

// Nth returns the action that has n others below it, or -1.
func (m Mask) Nth(n int) int {
	for i, word := range m {
		if count := bits.OnesCount64(word); n >= count {
			n -= count
			continue
		}
		for range n {
			word &= word - 1
		}
		return i*64 + bits.TrailingZeros64(word)
	}
	return -1
}

// Pick returns a uniformly random action of the set, which must not be empty.
func (m Mask) Pick(r *Rand) int { return m.Nth(r.IntN(m.Count())) }

// All yields the actions in rising order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for bit := range bitset.Ones(word) {
				if !yield(i*64 + bit) {
					return
				}
			}
		}
	}
}
