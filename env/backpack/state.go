package backpack

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

// state is a view of a position, whose size depends on the config.
type state struct {
	*rules
	*progress
	// words is the free squares, and pieces has those that are decided first, in that order.
	words    polyomino.Set
	pieces   []piece
	position any
	rand     env.Rand // kept here so that handing it to a source allocates nothing
}

func (s *state) Position() any        { return s.position }
func (s *state) Scores() env.Scores   { return env.Scores{s.Score} }
func (s *state) Outcome() env.Outcome { return env.Outcome{Winners: 1} }

func (s *state) CopyFrom(other env.State) {
	from := other.(*state)
	*s.progress = *from.progress
	copy(s.words, from.words)
	copy(s.pieces, from.pieces)
}

func (s *state) board() *board                { return &s.boards[s.Board] }
func (s *state) free() polyomino.Set          { return s.words[:len(s.board().squares)] }
func (s *state) piece(i int) *polyomino.Piece { return &s.board().kinds[s.pieces[i].Kind].Piece }

// number is piece i's place in the order that they were dealt in.
func (s *state) number(i int) int { return i + int(s.pieces[i].Ahead) }

func (s *state) add(p piece) {
	s.pieces[s.Count] = p
	s.Count++
}

func (s *state) Deal(c *env.Chance) {
	for again := true; again; again = !s.inSplit() {
		*s.progress, s.rand = progress{}, c.Stream(0)
		s.deal(&s.rand, s)
	}
	s.begin()
}

// begin readies an instance that has just been dealt.
func (s *state) begin() {
	clear(s.pieces[s.Count:])
	s.words[copy(s.words, s.board().squares):].Clear()
}

// inView is one past the last piece that can be seen.
func (s *state) inView() int { return min(max(int(s.Next)+1+s.ahead, int(s.Required)), int(s.Count)) }

// picking reports whether the step is to pick a piece.
func (s *state) picking() bool { return s.freeOrder && !s.Picked && s.Next < s.Count }

// pickable is one past the last piece that may be picked.
func (s *state) pickable() int {
	if s.Next < s.Required {
		return int(s.Required)
	}
	return s.inView()
}

// allowed reports whether the next piece may lie so: the first of two required
// pieces must leave room for the second.
func (s *state) allowed(at polyomino.Spot) bool {
	return s.Next+1 >= s.Required || s.piece(1).FitsBeside(at, s.free())
}

func (s *state) Legal(m env.Mask) int {
	m.Clear()
	switch {
	case s.Next == s.Count:
		return env.Nobody
	case s.picking():
		for slot := range s.pickable() - int(s.Next) {
			m.Add(s.firstPick() + slot)
		}
	case s.Next+1 >= s.Required && s.board().Cols == s.page.Cols:
		s.addAnchors(m)
	default:
		for at := range s.piece(int(s.Next)).Spots(s.free()) {
			if s.allowed(at) {
				m.Add(s.action(at))
			}
		}
	}
	m[0] |= uint64(bitset.Bit(s.Next >= s.Required && !s.picking())) << env.Pass
	return 0
}

// addAnchors adds placements a word at a time, which it can where the board is as wide as the page.
func (s *state) addAnchors(m env.Mask) {
	free, poses := s.free(), s.piece(int(s.Next)).Poses
	anchors := new(polyomino.Room)[:len(free)]
	for i := range poses {
		poses[i].AnchorsOn(anchors, free)
		first := s.action(polyomino.Spot{Pose: &poses[i]})
		for w, word := range anchors {
			m.AddBits(first+64*w, word)
		}
	}
}

func (s *state) Apply(action int, c *env.Chance) {
	next := int(s.Next)
	if s.picking() {
		s.pick(next + action - s.firstPick())
		c.Tell(picked, 0, s.number(next), int(s.pieces[next].Value))
		return
	}
	p := &s.pieces[next]
	p.Action = uint16(action)
	if action == env.Pass {
		c.Tell(passed, 0, s.number(next), int(p.Value))
	} else {
		c.Tell(packed, 0, s.number(next), int(p.Value))
		s.spot(next).Flip(s.free())
		s.Score += int16(p.Value)
	}
	s.Next, s.Picked = s.Next+1, false
}

// pick makes piece i the next. The others keep their order.
func (s *state) pick(i int) {
	for ; i > int(s.Next); i-- {
		s.pieces[i].Ahead++
		s.pieces[i-1].Ahead--
		s.pieces[i], s.pieces[i-1] = s.pieces[i-1], s.pieces[i]
	}
	s.Picked = true
}

// dealt returns the pieces as they were before any was picked or placed.
func (s *state) dealt(room *[polyomino.MaxPieces]piece) []piece {
	for i, p := range s.pieces[:s.Count] {
		room[s.number(i)] = piece{Kind: p.Kind, Value: p.Value}
	}
	return room[:s.Count]
}

func (r *rules) firstPick() int { return 1 + polyomino.Orientations*r.page.Area() }

// onPage maps a square of the board's grid to the grid of the actions.
func (s *state) onPage(square int) int {
	b := s.board()
	if b.Cols == s.page.Cols {
		return square + b.Top*b.Cols
	}
	return (square/b.Cols+b.Top)*s.page.Cols + square%b.Cols + b.Left
}

func (s *state) action(at polyomino.Spot) int {
	return 1 + at.Orientation*s.page.Area() + s.onPage(at.Anchor)
}

// spot is where piece i lies: nowhere if it was passed, or cannot lie so.
func (s *state) spot(i int) polyomino.Spot {
	b, area, at := s.board(), s.page.Area(), int(s.pieces[i].Action)-1
	row, col := at%area/s.page.Cols-b.Top, at%s.page.Cols-b.Left
	if at < 0 || row < 0 || col < 0 || col >= b.Cols {
		return polyomino.Spot{}
	}
	return s.piece(i).Spot(at/area, row*b.Cols+col)
}
