package backpack

import (
	"cmp"
	"math"

	"longline/env"
	"longline/env/polyomino"
)

var (
	heuristicKind = packer("heuristic", "leaves the most compact room, and room for each piece in view", func(s *state) int {
		var h heuristic
		h.prepare(s)
		return s.bestSpot(func(at polyomino.Spot) int { return h.rate(s, at) })
	})
	bottomLeftKind = packer("bottom-left", "places each piece as low as it can, and then as far left", func(s *state) int {
		return s.bestSpot(s.lowAndLeft)
	})
	bestFitKind = packer("best-fit", "takes the spot whose squares lie in the shortest free rows and columns", func(s *state) int {
		var w polyomino.Weights
		w.Gaps(s.board().Grid, s.free())
		return s.bestSpot(func(at polyomino.Spot) int { return -w.Sum(at)*lowAndLeftRange + s.lowAndLeft(at) })
	})
	contactKind = packer("contact", "takes the spot where most of the piece's edge touches the rim or other pieces", func(s *state) int {
		var w polyomino.Weights
		w.Walls(s.board().Grid, s.free())
		return s.bestSpot(func(at polyomino.Spot) int { return w.Sum(at)*lowAndLeftRange + s.lowAndLeft(at) })
	})
)

// packer is a bot that places pieces so. It picks the piece of most worth for its size, and of those the largest.
func packer(name, doc string, place func(s *state) int) env.BotKind {
	return env.Plain(name, doc, func(st env.State, _ env.Mask, _ *env.Rand) int {
		s := st.(*state)
		if !s.picking() {
			return place(s)
		}
		best := int(s.Next)
		for i := best + 1; i < s.pickable(); i++ {
			size, bestSize := s.piece(i).Size(), s.piece(best).Size()
			if cmp.Or(int(s.pieces[i].Value)*bestSize-int(s.pieces[best].Value)*size, size-bestSize) > 0 {
				best = i
			}
		}
		return s.firstPick() + best - int(s.Next)
	})
}

// bestSpot passes only if the piece fits nowhere.
func (s *state) bestSpot(rate func(polyomino.Spot) int) int {
	best, most := env.Pass, math.MinInt
	for at := range s.piece(int(s.Next)).Spots(s.free()) {
		if rating := rate(at); rating > most && s.allowed(at) {
			best, most = s.action(at), rating
		}
	}
	return best
}

// lowAndLeftRange is more than any two of lowAndLeft's ratings differ by.
const lowAndLeftRange = 1 << 41

// lowAndLeft rates a spot by its lowest row, then by its squares' rows, and then by their columns.
func (s *state) lowAndLeft(at polyomino.Spot) int {
	b, size := s.board(), len(at.Squares)
	row, col := at.Anchor/b.Cols, at.Anchor%b.Cols
	rating := (row+at.Box.Rows-1)*size*b.Rows + size*row + at.RowSum
	return rating*size*b.Cols - size*col - at.ColSum
}
