package auction

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"longline/env"
)

var heuristicKind = env.Plain("heuristic", "bids the textbook equilibrium for continuous values, rounded down",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.textbookBid(), legal)
	})

var truthfulKind = env.Plain("truthful", "bids its value or signal, or up to it",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.value(int(s.Seat)), legal)
	})

// noBid is below every reserve.
const noBid = -1

// textbookBid follows Krishna's Auction Theory. docs/auction.md says where that is an equilibrium.
func (s *state) textbookBid() int {
	value, rivals, lots := s.estimate(s.value(int(s.Seat))), s.Players-1, s.Lots-int(s.Lot)
	for seat := range s.Players {
		if s.hasWon(seat, int(s.Lot)) {
			rivals--
		}
	}
	switch {
	case value < s.Reserve:
		return noBid
	case s.Format == allPay:
		return s.allPayBid(value, rivals)
	case s.Format == firstPrice && s.twoUnequal():
		return s.unequalBid(value)
	}
	// Nobody shades a bid toward 0 if all values lie far above it.
	floor := s.floor()
	value, reserve := value-floor, max(s.Reserve-floor, 0)
	switch {
	case value == 0:
		return floor
	case s.Format == firstPrice && lots == 1 && s.Risk != 1:
		return floor + riskAverseBid(float64(value), float64(reserve), float64(rivals)/s.Risk)
	case s.Format == firstPrice:
		return floor + expectedPrice(value, reserve, rivals, lots)
	}
	// At second price it bids what it would at first price for the next lot, which is its value if there is none.
	return floor + expectedPrice(value, reserve, rivals-1, lots-1)
}

// estimate is the worth that a bidder should expect if the best other signal equals its own. It then bids as with that private value.
func (r *rules) estimate(signal int) int {
	switch r.Model {
	case wallet:
		return (r.Players + 2) * signal / 2
	case mineral: // which is exact for three
		return 2 * signal * r.Values / (2*r.Values + signal)
	}
	return signal
}

// floor is just below the least value that any seat may have, and not below 0.
func (r *rules) floor() int {
	least := maxBid
	for _, values := range r.ranges[:r.Players] {
		least = min(least, values.least)
	}
	return r.estimate(max(least-1, 0))
}

func (r *rules) twoUnequal() bool {
	a, b := r.ranges[0], r.ranges[1]
	return r.Players == 2 && r.Model == private && r.Risk == 1 && r.Reserve == 0 &&
		max(a.least, b.least) <= 1 && min(a.most, b.most) > 0 && a.most != b.most
}

func (s *state) unequalBid(value int) int {
	v, own, other := float64(value), float64(s.ranges[s.Seat].most), float64(s.ranges[1-s.Seat].most)
	return roundDown(v / (1 + math.Sqrt(1-v*v/(own*own)+v*v/(other*other))))
}

// riskAverseBid is what a neutral bidder bids against k rivals, where k need not be whole.
func riskAverseBid(value, reserve, k float64) int {
	return roundDown(value - (value-reserve*math.Pow(reserve/value, k))/(k+1))
}

// roundDown keeps a whole number whole, however the processor has rounded on the way.
func roundDown(x float64) int { return int(x + 1e-9) }

// expectedPrice is the mean of the reserve or the highest value that wins none of the lots, whichever is more,
// where all the rivals' values are below this one. It is rounded down.
func expectedPrice(value, reserve, rivals, lots int) int {
	// The value less the price is an integral from the reserve up, which comes to sums of binomial terms.
	surplus, n := 0, rivals+1
	for above := range lots {
		for below := range n - above {
			surplus += combin.Binomial(n, below) * power(reserve, below) * power(value-reserve, n-below)
		}
	}
	scale := n * power(value, rivals)
	return (value*scale - surplus) / scale
}

// allPayBid is none where the chance to win is too small to be worth the reserve. It looks at this lot alone.
func (s *state) allPayBid(value, rivals int) int {
	floor := s.floor()
	highest := floor + 1
	for _, values := range s.ranges[:s.Players] {
		highest = max(highest, s.estimate(values.most))
	}
	chance, scale := power(value-floor, rivals), power(highest-floor, rivals)
	if value*chance < s.Reserve*scale {
		return noBid
	}
	return ((rivals*value+floor)*chance + s.Reserve*scale) / ((rivals + 1) * scale)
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
