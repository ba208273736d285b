package solver

import "math/bits"

// sums has bit n set if some of a list of numbers add up to n. It knows only those below 64.
type sums uint64

// with adds a number to the list, which may count as either of two.
func (s sums) with(one, other int) sums { return s | s<<one | s<<other }

// shortOf is how far the largest sum that is at most n falls short of it. It is 0 where that is not known.
func (s sums) shortOf(n int) int {
	if n >= 64 {
		return 0
	}
	return bits.LeadingZeros64(uint64(s) << (63 - n))
}
