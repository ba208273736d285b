package backpack

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"longline/env"
	"longline/env/bitset"
	"longline/env/kalapaniikki"
	"longline/env/polyomino"
)

const (
	largestPiece = 6
	// largestPage bounds the grid that instances of mixed size are padded to.
	largestPage = 1024
)

// catalog is the kinds of piece on one grid.
type catalog struct {
	kinds []kind
	index map[kindKey]uint16
	// pool is what plain mcts takes a piece out of view to be.
	pool []piece
}

type kind struct {
	polyomino.Piece
	fingerprint uint64
}

type kindKey struct {
	polyomino.Shape
	arrow bool
}

func newCatalog() *catalog { return &catalog{index: map[kindKey]uint16{}} }

func (c *catalog) add(p *polyomino.Piece, value int) piece {
	key := kindKey{p.Shape, p.Arrow}
	if _, known := c.index[key]; !known {
		c.index[key] = uint16(len(c.kinds))
		c.kinds = append(c.kinds, kind{*p, p.Fingerprint()})
	}
	return piece{Kind: c.index[key], Value: uint8(value)}
}

func (r *rules) addBoard(d polyomino.Drawing, c *catalog) {
	r.page = polyomino.Grid{Rows: max(r.page.Rows, d.Page.Rows), Cols: max(r.page.Cols, d.Page.Cols)}
	r.boards = append(r.boards, board{d, c, d.Stencil(), d.Crop(d.Cells).Fingerprint()})
}

func whole(g polyomino.Grid, cells uint64) polyomino.Drawing {
	return polyomino.Drawing{Shape: polyomino.Shape{Grid: g, Cells: cells}, Page: g}
}

func (r *rules) openSource(c *Config) (err error) {
	switch {
	case c.Instances != nil:
		return r.openInstances(c.Instances)
	case c.Source == "day":
		err = r.openDays()
	default:
		err = r.openRectangle(c)
	}
	if err == nil && c.Split != "all" {
		err = r.checkSplit()
	}
	return err
}

func (r *rules) openDays() error {
	parts, err := kalapaniikki.DefaultParts()
	if err != nil {
		return err
	}
	c := newCatalog()
	add := func(pieces []polyomino.Piece, value int) (added []piece) {
		for i := range pieces {
			added = append(added, c.add(&pieces[i], value))
		}
		return added
	}
	drills, rods, cards := add(parts.Drills, 0), add(parts.Rods, 0), add(parts.Cards, 1)
	for _, lake := range parts.Lakes {
		for card, copies := range lake {
			for range copies {
				c.pool = append(c.pool, cards[card])
			}
		}
	}
	for _, cells := range parts.Boards {
		r.addBoard(whole(parts.Grid, cells), c)
	}
	const fish = 3
	r.redeal = redealFish(parts.Lakes, cards)
	r.mostPieces, r.mostValue, r.maxScore = polyomino.MaxRequired+fish, 1, fish
	r.deal = func(rand *env.Rand, s *state) {
		s.Board, s.Required = uint32(rand.IntN(len(r.boards))), polyomino.MaxRequired
		s.add(drills[rand.IntN(len(drills))])
		s.add(rods[rand.IntN(len(rods))])
		var deck [64]uint8
		n := copy(deck[:], parts.Lakes[rand.IntN(len(parts.Lakes))])
		for range fish {
			card := env.Weighted(rand, deck[:n])
			deck[card]--
			s.add(cards[card])
		}
	}
	return nil
}

func (r *rules) openRectangle(config *Config) error {
	grid := polyomino.Grid{Rows: config.Height, Cols: config.Width}
	area := grid.Rows * grid.Cols
	if area < 2 || area > 64 {
		return fmt.Errorf("a board of width %d and height %d has %d squares, but must have 2 to 64", grid.Cols, grid.Rows, area)
	}
	c := newCatalog()
	var bySize [][]piece
	for size, shapes := range polyomino.Fixed(largestPiece) {
		var fitting []piece
		for _, shape := range shapes {
			if p := grid.Piece(shape, false); len(p.Poses) > 0 {
				fitting = append(fitting, c.add(&p, size))
			}
		}
		if len(fitting) > 0 {
			bySize = append(bySize, fitting)
		}
	}
	r.redeal = redealSizes(bySize, config.Source == "planted")
	bySize = bySize[1:] // no source deals a single square by choice
	// Every size is as likely as any other, though the larger have more shapes.
	for _, fitting := range bySize {
		for i := range len(bySize[len(bySize)-1]) {
			c.pool = append(c.pool, fitting[i%len(fitting)])
		}
	}
	r.addBoard(whole(grid, grid.All()), c)
	r.mostPieces, r.mostValue, r.maxScore = min(area/2+1, polyomino.MaxItems), largestPiece, area
	r.deal = plant
	if config.Source == "random" {
		r.deal = func(rand *env.Rand, s *state) {
			for filled := 0; filled <= area && int(s.Count) < r.mostPieces; filled += int(s.Pieces[s.Count-1].Value) {
				fitting := bySize[rand.IntN(len(bySize))]
				s.add(fitting[rand.IntN(len(fitting))])
			}
		}
	}
	return nil
}

// plant cuts the board up, and turns and shuffles the pieces. A piece is a single
// square only where the others have left no more.
func plant(rand *env.Rand, s *state) {
	b := s.board()
	for free := b.Cells; free != 0; {
		if int(s.Count) == s.mostPieces {
			s.Count, free = 0, b.Cells
		}
		cells := free & -free
		for size := 2 + rand.IntN(largestPiece-1); bits.OnesCount64(cells) < size; {
			edge := env.Mask{b.stencil.Beside(cells) & free &^ cells}
			if edge[0] == 0 {
				break
			}
			cells |= 1 << edge.Pick(rand)
		}
		free &^= cells
		shape := b.Crop(cells).Oriented(rand.IntN(polyomino.Orientations))
		s.add(piece{Kind: b.index[kindKey{Shape: shape}], Value: uint8(shape.Size())})
		last, other := s.Count-1, rand.IntN(int(s.Count))
		s.Pieces[last], s.Pieces[other] = s.Pieces[other], s.Pieces[last]
	}
	clear(s.Pieces[s.Count:])
}

func (r *rules) openInstances(instances []polyomino.Instance) error {
	catalogs := map[polyomino.Grid]*catalog{}
	var starts []position
	for i := range instances {
		puzzle, err := instances[i].Read()
		if err != nil {
			return fmt.Errorf("instances[%d]%s: %w", i, polyomino.Named(instances[i].Name), err)
		}
		if catalogs[puzzle.Grid] == nil {
			catalogs[puzzle.Grid] = newCatalog()
		}
		c := catalogs[puzzle.Grid]
		r.addBoard(puzzle.Board, c)
		if r.page.Rows*r.page.Cols > largestPage || len(c.kinds) > math.MaxUint16-polyomino.MaxItems {
			return fmt.Errorf("instances[%d]%s: with it the boards are padded to %d by %d and have %d shapes; the limits are %d squares and %d shapes",
				i, polyomino.Named(instances[i].Name), r.page.Rows, r.page.Cols, len(c.kinds), largestPage, math.MaxUint16-polyomino.MaxItems)
		}
		s, total := state{rules: r, position: position{Board: uint32(i)}}, 0
		for _, item := range puzzle.Items {
			s.add(c.add(item.Piece, item.Value))
			s.Required += bitset.Bit(item.Required)
			if !item.Required {
				c.pool = append(c.pool, s.Pieces[s.Count-1])
			}
			total, r.mostValue = total+item.Value, max(r.mostValue, item.Value)
		}
		r.mostPieces, r.maxScore = max(r.mostPieces, int(s.Count)), max(r.maxScore, total)
		if s.inSplit() {
			starts = append(starts, s.position)
		}
	}
	if len(instances) == 0 {
		return errors.New("instances is empty: give at least one, or leave it out")
	}
	if len(starts) == 0 {
		return fmt.Errorf("none of the %d instances is in the %s split", len(instances), r.split)
	}
	r.redeal = redealInstance(starts)
	r.deal = func(rand *env.Rand, s *state) { s.position = starts[rand.IntN(len(starts))] }
	return nil
}
