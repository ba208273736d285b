package backpack

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/supply"
)

// start is one of the user's instances. Its board has the same index.
type start struct {
	pieces   []piece
	required uint8
	inSplit  bool
}

func (s *state) take(index int, from *start) {
	*s.progress = progress{Board: uint32(index), Count: uint8(len(from.pieces)), Required: from.required}
	copy(s.pieces, from.pieces)
}

func (r *rules) openInstances(instances []polyomino.Instance) error {
	catalogs, starts := map[polyomino.Grid]*catalog{}, make([]start, len(instances))
	var dealt []int
	err := supply.ReadEach(instances, func(in *polyomino.Instance) string { return in.Name }, func(i int) error {
		err := r.addInstance(&instances[i], catalogs, &starts[i])
		if starts[i].inSplit {
			dealt = append(dealt, i)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(dealt) == 0 {
		return fmt.Errorf("none of the %d instances is in the %s split", len(instances), r.split)
	}
	r.redeal = redealInstance(starts)
	r.deal = func(rand *env.Rand, s *state) {
		i := dealt[rand.IntN(len(dealt))]
		s.take(i, &starts[i])
	}
	r.instances = dealt
	r.beginInstance = func(s env.State, i int) {
		s.(*state).take(i, &starts[i])
		s.(*state).begin()
	}
	return nil
}

func (r *rules) addInstance(in *polyomino.Instance, catalogs map[polyomino.Grid]*catalog, to *start) error {
	const mostKinds = math.MaxUint16 - smallPieces
	puzzle, err := in.Read()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(in.Pieces, func(e polyomino.Entry) bool { return e.Least > 0 }); i >= 0 {
		return fmt.Errorf("pieces[%d] has a least number of copies, which solve can meet, but the game cannot", i)
	}
	grid := puzzle.Board.Grid
	if catalogs[grid] == nil {
		catalogs[grid] = newCatalog(grid)
	}
	c, total := catalogs[grid], 0
	r.addBoard(puzzle.Board, c)
	for _, kind := range puzzle.Kinds {
		r.allow(kind)
	}
	for _, one := range puzzle.Copies {
		kind := puzzle.Kinds[one.Entry]
		p := c.add(kind)
		to.pieces, to.required = append(to.pieces, p), to.required+bitset.Bit(one.Required)
		total, r.mostValue = total+kind.Value, max(r.mostValue, kind.Value)
	}
	r.mostPieces, r.maxScore = max(r.mostPieces, len(to.pieces)), max(r.maxScore, total)

	s := state{rules: r, progress: new(progress), words: r.boards[len(r.boards)-1].squares, pieces: to.pieces}
	s.take(len(r.boards)-1, to)
	switch {
	case r.page.Area() > polyomino.MaxSquares:
		return fmt.Errorf("with it the boards are padded to %d by %d, over the limit of %d squares", r.page.Rows, r.page.Cols, polyomino.MaxSquares)
	case len(c.kinds) > mostKinds:
		return fmt.Errorf("with it the boards of its size have %d shapes, over the limit of %d", len(c.kinds), mostKinds)
	case to.required > mostRequired:
		return fmt.Errorf("%d pieces are required, but at most %d may be", to.required, mostRequired)
	case !s.roomForRequired():
		return errors.New("its required pieces do not fit on the board")
	}
	to.inSplit = s.inSplit()
	return nil
}

// allow widens the bounds for an entry.
func (b *bounds) allow(k polyomino.Kind) {
	b.highValues, b.highSizes = b.highValues || k.Value > math.MaxUint8, b.highSizes || k.Size() > math.MaxUint8
	b.oneSided, b.large = b.oneSided || k.OneSided, b.large || b.highValues || !k.Small()
}
