package backpack

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/supply"
)

// Redraw replaces the pieces out of view with others that the source could have dealt after those seen.
func (s *state) Redraw(_ int, c *env.Chance) {
	const mostTries = 200 // for the split, which a fifth of all instances are in
	s.rand = c.Stream(0)
	for range mostTries {
		if s.redeal(&s.rand, s); s.inSplit() {
			return
		}
	}
}

// redealFish weighs each lake by how likely it was to give the fish seen, and draws the rest from one.
func redealFish(lakes [][]uint8, cards []piece) func(*env.Rand, *state) {
	return func(rand *env.Rand, s *state) {
		var decks [8][64]uint8
		var odds [len(decks)]uint32
		for i, lake := range lakes {
			deck, chance := decks[i][:copy(decks[i][:], lake)], float64(1<<24)
			for _, fish := range s.pieces[min(int(s.Required), s.inView()):s.inView()] {
				card := slices.IndexFunc(cards, func(p piece) bool { return p.Kind == fish.Kind })
				if card < 0 || deck[card] == 0 {
					chance = 0
					break
				}
				chance *= float64(deck[card]) / float64(bitset.Sum(deck))
				deck[card]--
			}
			odds[i] = uint32(chance)
		}
		lake := 0
		if odds != [len(decks)]uint32{} {
			lake = env.Weighted(rand, odds[:])
		}
		for i := s.inView(); i < int(s.Count); i++ {
			card := env.Weighted(rand, decks[lake][:len(cards)])
			decks[lake][card]--
			s.pieces[i] = cards[card]
		}
	}
}

// redealSizes gives the pieces out of view sizes that add up as the source's do: to the board's
// squares if it is planted, and else past them with the last piece. bySize starts at single squares.
func redealSizes(bySize [][]piece, planted bool) func(*env.Rand, *state) {
	return func(rand *env.Rand, s *state) {
		left, largest := s.board().squares.Count(), len(bySize)
		for i := range int(s.Count) {
			if after := int(s.Count) - i - 1; i >= s.inView() {
				low, high := left-after*largest, left-after
				if !planted {
					low, high = low+1, left-2*(after-1)+largest*int(bitset.Bit(after == 0))
				}
				high = min(max(high, 1), largest)
				low = min(max(low, 2), high)
				fitting := bySize[low-1+rand.IntN(high-low+1)]
				s.pieces[i] = fitting[rand.IntN(len(fitting))]
			}
			left -= int(s.pieces[i].Value)
		}
	}
}

// redealInstance picks one of the instances that begin as this one has.
func redealInstance(starts []start) func(*env.Rand, *state) {
	return func(rand *env.Rand, s *state) {
		seen := s.dealt(new([polyomino.MaxPieces]piece))[:s.inView()]
		i := supply.PickAlike(rand, len(starts), func(i int) bool {
			start := &starts[i]
			return start.inSplit && len(start.pieces) == int(s.Count) && start.required == s.Required && s.board().lies(&s.boards[i]) &&
				slices.Equal(start.pieces[:len(seen)], seen)
		})
		if i >= 0 {
			s.Board = uint32(i)
			copy(s.pieces[len(seen):], starts[i].pieces[len(seen):])
		}
	}
}

// lies reports whether the two boards have the same squares of the page.
func (b *board) lies(other *board) bool {
	return b.Shape == other.Shape && b.Top == other.Top && b.Left == other.Left
}
