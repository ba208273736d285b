package auction

import (
	"gonum.org/v1/gonum/stat/combin"

	"longline/env"
)

var heuristicKind = env.Plain("heuristic", "bids the textbook equilibrium for continuous values, rounded down",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.textbookBid(), legal)
	})

var truthfulKind = env.Plain("truthful", "bids its value, or up to it",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.value(int(s.Seat)), legal)
	})

// noBid is below every reserve.
const noBid = -1

// textbookBid follows Krishna's Auction Theory, chapters 2, 3 and 15. In an all-pay auction it looks at this lot alone.
func (s *state) textbookBid() int {
	value, rivals, lots := s.value(int(s.Seat)), s.Players-1, s.Lots-int(s.Lot)
	for seat := range s.Players {
		if s.hasWon(seat, int(s.Lot)) {
			rivals--
		}
	}
	switch {
	case value < s.Reserve:
		return noBid
	case s.Format == firstPrice:
		return s.expectedPrice(value, rivals, lots)
	case s.Format == allPay:
		return s.allPayBid(value, rivals)
	}
	// At second price it bids what it would at first price for the next lot, which is its value if there is none.
	return s.expectedPrice(value, rivals-1, lots-1)
}

// expectedPrice is the mean of the reserve or the highest value that wins none of the lots, whichever is more,
// where all the rivals' values are below this one. It is rounded down.
func (s *state) expectedPrice(value, rivals, lots int) int {
	// The value less the price is an integral from the reserve up, which comes to sums of binomial terms.
	surplus, n := 0, rivals+1
	for above := range lots {
		for below := range n - above {
			surplus += combin.Binomial(n, below) * power(s.Reserve, below) * power(value-s.Reserve, n-below)
		}
	}
	scale := n * power(value, rivals)
	return (value*scale - surplus) / scale
}

// allPayBid is none where the chance to win is too small to be worth the reserve.
func (s *state) allPayBid(value, rivals int) int {
	scale := power(s.Values, rivals)
	worth, reserve := power(value, rivals+1), s.Reserve*scale
	if worth < reserve {
		return noBid
	}
	return (rivals*worth + reserve) / ((rivals + 1) * scale)
}

func power(base, exponent int) int {
	product := 1
	for range exponent {
		product *= base
	}
	return product
}

// offer is the legal action nearest to bidding so much. It passes if that is below the lowest bid.
func (s *state) offer(most int, legal env.Mask) int {
	low, high := s.bids()
	most = min(most, high)
	switch {
	case most < low:
		return legal.Nth(0)
	case s.sealed:
		return actBid + most
	}
	return actBid + low
}
