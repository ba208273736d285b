package auction

import "longline/env"

var heuristicKind = env.Plain("heuristic", "bids the textbook equilibrium for continuous values and no reserve, rounded down",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.textbookBid(), legal)
	})

var truthfulKind = env.Plain("truthful", "bids its value, or up to it",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.offer(s.value(int(s.Seat)), legal)
	})

// textbookBid follows Krishna's Auction Theory, chapters 2, 3 and 15. In an all-pay auction it looks at this lot alone.
func (s *state) textbookBid() int {
	value, bidders := s.value(int(s.Seat)), s.Players
	for seat := range s.Players {
		if s.hasWon(seat, int(s.Lot)) {
			bidders--
		}
	}
	losers := bidders - (s.Lots - int(s.Lot))
	switch s.Format {
	case firstPrice:
		return value * losers / bidders
	case allPay:
		above, below := value*(bidders-1), bidders
		for range bidders - 1 {
			above, below = above*value, below*s.Values
		}
		return above / below
	}
	return value * losers / (bidders - 1)
}

// offer is the legal action nearest to bidding so much. It passes only if the lot would cost more than its value.
func (s *state) offer(most int, legal env.Mask) int {
	low, high := s.bids()
	most = min(max(most, s.Reserve), s.value(int(s.Seat)), high)
	switch {
	case most < low:
		return legal.Nth(0)
	case s.sealed:
		return actBid + most
	}
	return actBid + low
}
