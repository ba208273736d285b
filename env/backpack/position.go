package backpack

import (
	"reflect"
	"slices"

	"longline/env"
	"longline/env/polyomino"
)

// smallPieces is the most that a small position has room for.
const smallPieces = 32

type piece struct {
	Kind uint16
	// Action is the one that placed it, or 0.
	Action uint16
	Value  uint16
	// Ahead is how many places picks have moved it forward.
	Ahead int8
}

type progress struct {
	Board uint32
	Score int16
	// Of Count pieces, the first Required must be placed, and Next is the one to decide.
	Count, Required, Next uint8
	// Picked is set between the two steps of a piece, in free order.
	Picked bool
}

// A position has one of two sizes, so that a small config does not pay for the limits.
type (
	smallPosition struct {
		progress
		Free   [1]uint64
		Pieces [smallPieces]piece
	}
	largePosition struct {
		progress
		Free   polyomino.Room
		Pieces [polyomino.MaxPieces]piece
	}
)

func (p *smallPosition) parts() (*progress, polyomino.Set, []piece) {
	return &p.progress, p.Free[:], p.Pieces[:]
}

func (p *largePosition) parts() (*progress, polyomino.Set, []piece) {
	return &p.progress, p.Free[:], p.Pieces[:]
}

// states returns [env.Game.NewStates], and the bytes of each position.
func (r *rules) states() (newStates func(n int) []env.State, size int64) {
	if r.words == 1 && r.mostPieces <= smallPieces {
		return statesOf[smallPosition](r)
	}
	return statesOf[largePosition](r)
}

func statesOf[S any, P interface {
	*S
	parts() (*progress, polyomino.Set, []piece)
}](r *rules) (newStates func(n int) []env.State, size int64) {
	return func(n int) []env.State {
		positions, states := make([]S, n), env.States(state{rules: r})(n)
		for i, st := range states {
			s, p := st.(*state), P(&positions[i])
			progress, words, pieces := p.parts()
			s.progress, s.words, s.pieces, s.position = progress, words[:r.words], pieces[:r.mostPieces], p
		}
		return states
	}, int64(reflect.TypeFor[S]().Size())
}

func (s *state) Check() error {
	var c env.Checks
	inRange := int(s.Board) < len(s.boards) && s.Count >= 1 && int(s.Count) <= s.mostPieces && s.Next <= s.Count && s.Required <= min(s.Count, mostRequired)
	if !c.That(inRange && (!s.Picked || s.freeOrder && s.Next < s.Count), "a field is out of range") {
		return c.Err
	}
	free, score, numbers := slices.Clone(s.board().squares), 0, map[int]bool{}
	for i, p := range s.pieces[:s.Count] {
		number, required := s.number(i), int(s.Required)
		inOrder := p.Ahead == 0 || s.freeOrder && number >= 0 && max(i, number) < s.inView() && (i < required) == (number < required)
		if !c.That(int(p.Kind) < len(s.board().kinds) && int(p.Value) <= s.mostValue && inOrder && !numbers[number], "a piece does not exist") {
			return c.Err
		}
		numbers[number] = true
		at := s.spot(i)
		c.That(p.Action == 0 || at.Pose != nil && at.Within(free) && i < int(s.Next), "a piece cannot lie so")
		c.That(p.Action != 0 || i >= int(min(s.Next, s.Required)), "a required piece was left out")
		if at.Pose != nil {
			at.Flip(free)
			score += int(p.Value)
		}
	}
	c.That(slices.Equal(free, s.free()) && score == int(s.Score), "the packing does not add up")
	c.That(s.roomForRequired(), "there is no room for the required pieces")
	return c.Err
}

func (s *state) roomForRequired() bool {
	if s.Next >= s.Required {
		return true
	}
	for at := range s.piece(int(s.Next)).Spots(s.free()) {
		if s.allowed(at) {
			return true
		}
	}
	return false
}
