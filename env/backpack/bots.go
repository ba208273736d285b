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
		var w weights
		w.gaps(s.board().Grid, s.free())
		return s.bestSpot(func(at polyomino.Spot) int { return -w.sum(at)*lowAndLeftRange + s.lowAndLeft(at) })
	})
	contactKind = packer("contact", "takes the spot where most of the piece's edge touches the rim or other pieces", func(s *state) int {
		var w weights
		w.walls(s.board().Grid, s.free())
		return s.bestSpot(func(at polyomino.Spot) int { return w.sum(at)*lowAndLeftRange + s.lowAndLeft(at) })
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

// weights has a number for each free square.
type weights [polyomino.MaxSquares]int16

func (w *weights) sum(at polyomino.Spot) (sum int) {
	for _, square := range at.Squares {
		sum += int(w[(at.Anchor+int(square))%len(w)])
	}
	return sum
}

// walls counts each square's sides that have no free neighbour.
func (w *weights) walls(g polyomino.Grid, free polyomino.Set) {
	for square := range free.All() {
		for _, next := range beside(g, square) {
			w[square] += int16(bitset.Bit(!free.Has(next)))
		}
	}
}

// gaps adds the lengths of the free row and the free column that each square is in.
func (w *weights) gaps(g polyomino.Grid, free polyomino.Set) {
	for square := range free.All() {
		for _, before := range []int{0, 2} { // the neighbours to the left and above; the opposite ones follow each
			if free.Has(beside(g, square)[before]) {
				continue
			}
			length := int16(0)
			for at := square; free.Has(at); at = beside(g, at)[before+1] {
				length++
			}
			for at := square; free.Has(at); at = beside(g, at)[before+1] {
				w[at] += length
			}
		}
	}
}

// heuristic rates spots by the room that they leave. The more walls a piece covers, the more that is.
type heuristic struct {
	walls weights
	// A piece in view still fits if the spot lies wholly after its square early, or before its square late.
	early, late [polyomino.MaxPieces]int16
}

func (h *heuristic) prepare(s *state) {
	if s.board().Small() {
		return
	}
	free := s.free()
	h.walls.walls(s.board().Grid, free)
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
	return rating + h.walls.sum(at)
}

// largeSearch keeps mcts to the few spots that the heuristic likes best, and to fewer simulations on a larger board.
func (r *rules) largeSearch() env.Search {
	const mostRivals, fewestSims, simsOnOneSquare = 7, 32, 3_000_000
	sims := min(max(simsOnOneSquare/r.page.Area()/r.page.Area(), fewestSims), 3000)
	return env.Search{Sims: sims, Rivals: func(st env.State, legal env.Mask) []int {
		s, ratings := st.(*state), map[int]int{env.Pass: math.MaxInt}
		if !s.picking() {
			var h heuristic
			h.prepare(s)
			for at := range s.piece(int(s.Next)).Spots(s.free()) {
				ratings[s.action(at)] = h.rate(s, at)
			}
		}
		actions := slices.Collect(legal.All())
		slices.SortStableFunc(actions, func(a, b int) int { return cmp.Compare(ratings[b], ratings[a]) })
		return actions[:min(len(actions), mostRivals+1)]
	}}
}
