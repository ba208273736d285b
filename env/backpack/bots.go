package backpack

import (
	"context"
	"math"
	"math/bits"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

// roomPerValue is the shared edges of free room that the heuristic bot gives up to keep a point in reach.
const roomPerValue = 2

var heuristicKind = env.Plain("heuristic", "leaves the most compact room, and room for each piece in view",
	func(st env.State, _ env.Mask, _ *env.Rand) int {
		s := st.(*state)
		return s.bestPlacement(func(cells uint64) int {
			free := s.Free &^ cells
			rating := s.board().stencil.Room(free)
			for i := int(s.Next) + 1; i < s.inView(); i++ {
				rating += roomPerValue * int(s.Pieces[i].Value) * int(bitset.Bit(s.piece(i).Fits(free)))
			}
			return rating
		})
	})

var bottomLeftKind = env.Plain("bottom-left", "places each piece as low as it can, and then as far left",
	func(st env.State, _ env.Mask, _ *env.Rand) int {
		s := st.(*state)
		cols := s.board().Cols
		return s.bestPlacement(func(cells uint64) int {
			const lowestRow, eachRow = 1 << 24, 1 << 12 // each outweighs all that follows it
			rating := (bits.Len64(cells) - 1) / cols * lowestRow
			for square := range bitset.Ones(cells) {
				rating += square/cols*eachRow - square%cols
			}
			return rating
		})
	})

// bestPlacement passes only if the piece fits nowhere.
func (s *state) bestPlacement(rate func(cells uint64) int) int {
	best, most := env.Pass, math.MinInt
	for at := range s.piece(int(s.Next)).Placements(s.Free) {
		if rating := rate(at.Cells); rating > most && s.allowed(at) {
			best, most = s.action(at), rating
		}
	}
	return best
}

var optimalKind = env.BotKind{
	Name: "optimal", Doc: "follows the solver's best packing of the pieces in view",
	Params: []env.Param{{Name: "nodes", Doc: "the solver's budget for a move", Default: polyomino.DefaultNodes, Min: 1, Max: 1e12, Whole: true}},
	New:    func(values map[string]float64) env.Bot { return optimal(values["nodes"]) },
}

// optimal is the solver's budget.
type optimal int

func (budget optimal) Act(ctx context.Context, st env.State, legal env.Mask, _ *env.Rand) int {
	s := st.(*state)
	var items [polyomino.MaxItems]polyomino.Item
	problem := s.problem(items[:0], s.Free, int(s.Next), s.inView())
	if at := problem.Best(ctx, int(budget)).Placements[0]; at.Cells != 0 {
		return s.action(at)
	}
	return legal.Nth(0) // a pass, unless the budget ran out on a required piece
}
