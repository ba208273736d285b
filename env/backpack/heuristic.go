package backpack

import (
	"cmp"
	"math"
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

// roomPerValue is the shared edges of free room that the heuristic bot gives up to keep a point in reach.
const roomPerValue = 2

// heuristic rates spots by the room that they leave. The more walls a piece covers, the more that is.
type heuristic struct {
	walls polyomino.Weights
	// A piece in view still fits if the spot lies wholly after its square early, or before its square late.
	early, late [polyomino.MaxPieces]int16
}

func (h *heuristic) prepare(s *state) {
	if s.board().Small() {
		return
	}
	free := s.free()
	h.walls.Walls(s.board().Grid, free)
	anchors := polyomino.Set(new(polyomino.Room)[:len(free)])
	for i := int(s.Next) + 1; i < s.inView(); i++ {
		h.early[i], h.late[i] = math.MaxInt16, -1
		for n := range s.piece(i).Poses {
			pose := &s.piece(i).Poses[n]
			if pose.AnchorsOn(anchors, free); anchors.Count() > 0 {
				h.early[i] = min(h.early[i], int16(anchors.Nth(0)+int(slices.Max(pose.Squares))))
				h.late[i] = max(h.late[i], int16(anchors.Nth(anchors.Count()-1)+int(pose.Squares[0])))
			}
		}
	}
}

func (h *heuristic) rate(s *state, at polyomino.Spot) (rating int) {
	if b := s.board(); b.Small() {
		free := s.words[0] &^ (at.Cells << (at.Anchor & 63))
		for i, end := int(s.Next)+1, s.inView(); i < end; i++ {
			rating += roomPerValue * int(s.pieces[i].Value) * int(bitset.Bit(b.kinds[s.pieces[i].Kind].Fits(free)))
		}
		return rating + b.stencil.Room(free)
	}
	first, last := int16(at.Anchor+int(at.Squares[0])), int16(at.Anchor+int(at.Squares[len(at.Squares)-1]))
	for i, end := int(s.Next)+1, s.inView(); i < end; i++ {
		if h.early[i] < first || h.late[i] > last || h.late[i] >= 0 && s.piece(i).FitsBeside(at, s.free()) {
			rating += roomPerValue * int(s.pieces[i].Value)
		}
	}
	return rating + h.walls.Sum(at)
}

// largeSearch keeps mcts to a shortlist, and to fewer simulations on a larger board. On the largest they are short too.
func (r *rules) largeSearch() env.Search {
	const fewestSims, simsOnOneSquare, horizon = 32, 3_000_000, 8
	sims := min(max(simsOnOneSquare/r.page.Area()/r.page.Area(), fewestSims), 3000)
	return env.Search{Sims: sims, Horizon: horizon * int(bitset.Bit(r.page.Area() > largestRectangle)), Rivals: shortlist}
}

// shortlist is a pass, and the few spots that the heuristic likes best or the few largest pieces.
func shortlist(st env.State, legal env.Mask) []int {
	const mostRivals = 7
	s, ratings := st.(*state), map[int]int{env.Pass: math.MaxInt}
	if s.picking() {
		for slot := range s.pickable() - int(s.Next) {
			ratings[s.firstPick()+slot] = s.piece(int(s.Next) + slot).Size()
		}
	} else {
		var h heuristic
		h.prepare(s)
		for at := range s.piece(int(s.Next)).Spots(s.free()) {
			ratings[s.action(at)] = h.rate(s, at)
		}
	}
	actions := slices.Collect(legal.All())
	slices.SortStableFunc(actions, func(a, b int) int { return cmp.Compare(ratings[b], ratings[a]) })
	return actions[:min(len(actions), mostRivals+1)]
}
