package backpack

import (
	"fmt"
	"sync"

	"longline/env"
	"longline/env/kalapaniikki"
	"longline/env/polyomino"
)

// The most squares of a piece and of a board, for planted and random.
const largestPiece, largestRectangle = 6, 256

var shapes = sync.OnceValue(func() [][]polyomino.Shape { return polyomino.Fixed(largestPiece) })

func unpadded(s polyomino.Shape) polyomino.Drawing { return polyomino.Drawing{Shape: s, Page: s.Grid} }

func (r *rules) openSource(c *Config) (err error) {
	switch {
	case c.Instances != nil:
		err = r.openInstances(c.Instances)
	case c.Source == "day":
		err = r.openDays()
	default:
		err = r.openRectangle(c)
	}
	r.large = r.large || r.words > 1 || r.mostPieces > smallPieces
	if err == nil && c.Instances == nil && c.Split != "all" {
		err = r.checkSplit()
	}
	return err
}

func (r *rules) openDays() error {
	parts, err := kalapaniikki.PartsOf(kalapaniikki.FirstContent)
	if err != nil {
		return err
	}
	c := newCatalog(parts.Grid)
	add := func(pieces []polyomino.Piece, value int) (added []piece) {
		for i := range pieces {
			added = append(added, c.add(polyomino.Kind{Shape: pieces[i].Shape, Limits: pieces[i].Limits, Value: value}))
		}
		return added
	}
	drills, rods, cards := add(parts.Drills, 0), add(parts.Rods, 0), add(parts.Cards, 1)
	for _, cells := range parts.Boards {
		r.addBoard(unpadded(parts.Grid.Of(polyomino.Set{cells})), c)
	}
	const fish = 3
	r.redeal = redealFish(parts.Lakes, cards)
	r.mostPieces, r.mostValue, r.maxScore = mostRequired+fish, 1, fish
	r.deal = func(rand *env.Rand, s *state) {
		s.Board, s.Required = uint32(rand.IntN(len(r.boards))), mostRequired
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
	area := grid.Area()
	if area < 2 || area > largestRectangle {
		return fmt.Errorf("a board of width %d and height %d has %d squares, but must have 2 to %d", grid.Cols, grid.Rows, area, largestRectangle)
	}
	c := newCatalog(grid)
	var bySize [][]piece
	for size, shapes := range shapes() {
		var fitting []piece
		for _, shape := range shapes {
			if grid.Holds(shape.Grid) || grid.Holds(shape.Oriented(1).Grid) {
				fitting = append(fitting, c.add(polyomino.Kind{Shape: shape, Value: size}))
			}
		}
		if len(fitting) > 0 {
			bySize = append(bySize, fitting)
		}
	}
	r.redeal = redealSizes(bySize, config.Source == "planted")
	bySize = bySize[1:] // no source deals a single square by choice
	r.addBoard(unpadded(grid.Whole()), c)
	r.mostPieces, r.mostValue, r.maxScore = min(area/2+1, polyomino.MaxPieces), largestPiece, area
	if grid.Small() {
		r.mostPieces = min(r.mostPieces, smallPieces)
	}
	r.deal = newPlanter(c).deal
	if config.Source == "random" {
		r.deal = func(rand *env.Rand, s *state) {
			for filled := 0; filled <= area && int(s.Count) < r.mostPieces; filled += int(s.pieces[s.Count-1].Value) {
				fitting := bySize[rand.IntN(len(bySize))]
				s.add(fitting[rand.IntN(len(fitting))])
			}
		}
	}
	return nil
}
