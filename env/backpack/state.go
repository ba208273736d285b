package backpack

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
)

type piece struct {
	Kind uint16
	// Action is the one that placed it, or 0.
	Action uint16
	Value  uint8
}

type position struct {
	Board uint32
	Free  uint64
	Score int16
	// Of Count pieces, the first Required must be placed, and Next is the one to decide.
	Count, Required, Next uint8
	Pieces                [polyomino.MaxItems]piece
}

type state struct {
	*rules
	position
	rand env.Rand // kept here so that handing it to a source allocates nothing
}

func (s *state) CopyFrom(other env.State) { *s = *other.(*state) }
func (s *state) Position() any            { return &s.position }
func (s *state) Scores() env.Scores       { return env.Scores{s.Score} }
func (s *state) Outcome() env.Outcome     { return env.Outcome{Winners: 1} }

func (s *state) board() *board                { return &s.boards[s.Board] }
func (s *state) piece(i int) *polyomino.Piece { return &s.board().kinds[s.Pieces[i].Kind].Piece }

func (s *state) add(p piece) {
	s.Pieces[s.Count] = p
	s.Count++
}

func (s *state) Deal(c *env.Chance) {
	for again := true; again; again = !s.inSplit() {
		s.position, s.rand = position{}, c.Stream(0)
		s.deal(&s.rand, s)
	}
	s.Free = s.board().Cells
}

// inView is one past the last piece that can be seen.
func (s *state) inView() int { return min(max(int(s.Next)+1+s.ahead, int(s.Required)), int(s.Count)) }

// allowed reports whether the next piece may lie so: the first of two required
// pieces must leave room for the second.
func (s *state) allowed(at polyomino.Placement) bool {
	return s.Next+1 >= s.Required || s.piece(1).Fits(s.Free&^at.Cells)
}

func (s *state) Legal(m env.Mask) int {
	if s.Next == s.Count {
		return env.Nobody
	}
	m[0] = uint64(bitset.Bit(s.Next >= s.Required)) << env.Pass
	for at := range s.piece(int(s.Next)).Placements(s.Free) {
		if s.allowed(at) {
			m.Add(s.action(at))
		}
	}
	return 0
}

func (s *state) Apply(action int, c *env.Chance) {
	p := &s.Pieces[s.Next]
	p.Action = uint16(action)
	if action == env.Pass {
		c.Tell(passed, 0, int(s.Next), int(p.Value))
	} else {
		c.Tell(packed, 0, int(s.Next), int(p.Value))
		s.Free &^= s.covered(int(s.Next))
		s.Score += int16(p.Value)
	}
	s.Next++
}

// onPage maps a square of the board's grid to the grid of the actions.
func (s *state) onPage(square int) int {
	b := s.board()
	if b.Cols == s.page.Cols {
		return square + b.Top*b.Cols
	}
	return (square/b.Cols+b.Top)*s.page.Cols + square%b.Cols + b.Left
}

func (s *state) action(at polyomino.Placement) int {
	return 1 + at.Orientation*s.page.Rows*s.page.Cols + s.onPage(at.Anchor)
}

// covered is the squares under piece i: none if it was passed, or cannot lie so.
func (s *state) covered(i int) uint64 {
	b, area, at := s.board(), s.page.Rows*s.page.Cols, int(s.Pieces[i].Action)-1
	row, col := at%area/s.page.Cols-b.Top, at%s.page.Cols-b.Left
	if at < 0 || row < 0 || col < 0 || col >= b.Cols {
		return 0
	}
	return s.piece(i).Covers(at/area, row*b.Cols+col)
}

// problem is that of packing the pieces from first up to last, which it appends to items.
func (s *state) problem(items []polyomino.Item, free uint64, first, last int) polyomino.Problem {
	for i := first; i < last; i++ {
		items = append(items, polyomino.Item{Piece: s.piece(i), Value: int(s.Pieces[i].Value), Required: i < int(s.Required)})
	}
	return polyomino.Problem{Grid: s.board().Grid, Free: free, Items: items}
}

func (s *state) Check() error {
	var c env.Checks
	inRange := int(s.Board) < len(s.boards) && s.Count >= 1 && int(s.Count) <= s.mostPieces && s.Next <= s.Count && s.Required <= min(s.Count, polyomino.MaxRequired)
	if !c.That(inRange, "a field is out of range") {
		return c.Err
	}
	free, score := s.board().Cells, 0
	for i, p := range s.Pieces[:s.Count] {
		if !c.That(int(p.Kind) < len(s.board().kinds) && int(p.Value) <= s.mostValue, "a piece does not exist") {
			return c.Err
		}
		cells := s.covered(i)
		c.That((cells != 0) == (p.Action != 0) && cells&^free == 0 && (cells == 0 || i < int(s.Next)), "a piece cannot lie so")
		c.That(cells != 0 || i >= int(min(s.Next, s.Required)), "a required piece was left out")
		free, score = free&^cells, score+int(p.Value)*int(bitset.Bit(cells != 0))
	}
	c.That(free == s.Free && score == int(s.Score), "the packing does not add up")
	switch s.Required - min(s.Next, s.Required) {
	case 1:
		c.That(s.piece(int(s.Next)).Fits(free), "there is no room for a required piece")
	case 2:
		c.That(polyomino.BothFit(s.piece(0), s.piece(1), free), "there is no room for the required pieces")
	}
	return c.Err
}
