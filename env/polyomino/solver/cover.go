package solver

import (
	"cmp"
	"slices"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/raw"
)

// cover is the search for any pieces on any board. It takes the free square that can be covered in the
// fewest ways, and either covers it or leaves it empty. Every packing is then met once.
type cover struct {
	*effort
	grid polyomino.Grid
	free polyomino.Set
	// kinds are in order of worth for their size, the required first.
	kinds []*kind

	// anchors has a set for each pose of each kind, and fits says which kinds have any. A survey overwrites both.
	anchors []uint64
	fits    []bool
	// moves is a stack of the moves to try in each position on the way.
	moves []move
	// memo has what is known of positions that took some work.
	memo map[string]uint64
	key  []byte

	// An attempt looks for a value above floor, until it has come to the node until.
	floor, until int
	rand         env.Rand
}

type move struct {
	*kind
	at polyomino.Spot
}

func newCover(e *effort, g polyomino.Grid, free polyomino.Set, kinds []*kind) *cover {
	slices.SortStableFunc(kinds, func(a, b *kind) int {
		return cmp.Or(b.least()/len(b.items)-a.least()/len(a.items), b.value*a.Size()-a.value*b.Size(), b.Size()-a.Size())
	})
	return &cover{
		effort: e, grid: g, free: free, kinds: kinds, memo: map[string]uint64{},
		anchors: make([]uint64, len(kinds)*polyomino.Orientations*len(free)), fits: make([]bool, len(kinds)),
	}
}

func (c *cover) anchorsOf(kind, pose int) polyomino.Set {
	return c.anchors[(kind*polyomino.Orientations+pose)*len(c.free):][:len(c.free)]
}

// tally counts the ways to cover each of a word's squares, up to 15: entry i has bit i of each count.
type tally [4]uint64

func (t *tally) add(squares uint64) {
	twos := t[0] & squares
	fours := t[1] & twos
	eights := t[2] & fours
	full := t[3] & eights
	t[0], t[1], t[2], t[3] = t[0]^squares|full, t[1]^twos|full, t[2]^fours|full, t[3]|eights
}

// survey finds where the pieces that are left can lie, and drops the free squares that none can cover.
// It returns the square with the fewest ways, or -1 if there is none or the search must stop.
func (c *cover) survey() (square int) {
	const shiftsPerNode = 8
	var room [len(polyomino.Room{})]tally
	ways, shifts := room[:len(c.free)], 0
	for i, k := range c.kinds {
		c.fits[i] = false
		for n := 0; n < len(k.Poses) && k.left() > 0; n++ {
			pose, anchors := &k.Poses[n], c.anchorsOf(i, n)
			pose.AnchorsOn(anchors, c.free)
			shifts += len(ways) * min(k.Size(), 8)
			for w, word := range anchors {
				if word != 0 {
					c.fits[i], shifts = true, shifts+k.Size()
					addWays(ways[w:], word, pose.Squares)
				}
			}
		}
	}
	for w, t := range ways {
		c.free[w] &= t[0] | t[1] | t[2] | t[3]
	}
	if !c.spend(1 + shifts/shiftsPerNode) {
		return -1
	}
	return c.tightest(ways)
}

// addWays counts the squares that a pose covers from the anchors of the first word.
func addWays(ways []tally, anchors uint64, squares []uint16) {
	for _, square := range squares {
		w, shift := square/64, square%64
		ways[w].add(anchors << shift)
		if over := anchors >> 1 >> (63 - shift); over != 0 {
			ways[w+1].add(over)
		}
	}
}

// tightest breaks ties along the grid's short side, so that dead ends show early and positions repeat.
func (c *cover) tightest(ways []tally) (best int) {
	fewest := new(polyomino.Room).Copy(c.free)
	for bit := len(tally{}) - 1; bit >= 0; bit-- {
		var without uint64
		for w := range fewest {
			without |= fewest[w] &^ ways[w][bit]
		}
		for w := 0; w < len(fewest) && without != 0; w++ {
			fewest[w] &^= ways[w][bit]
		}
	}
	best = fewest.Nth(0)
	if cols := c.grid.Cols; cols > c.grid.Rows {
		for square := range fewest.All() {
			if square%cols < best%cols {
				best = square
			}
		}
	}
	return best
}

// listMoves pushes the ways to cover the square, as the last survey found them, and returns them.
func (c *cover) listMoves(square int) []move {
	first := len(c.moves)
	for i, k := range c.kinds {
		for n := 0; n < len(k.Poses) && c.fits[i]; n++ {
			for _, offset := range k.Poses[n].Squares {
				if anchor := square - int(offset); c.anchorsOf(i, n).Has(anchor) {
					c.moves = append(c.moves, move{k, polyomino.Spot{Pose: &k.Poses[n], Anchor: anchor}})
				}
			}
		}
	}
	return c.moves[first:]
}

func (c *cover) put(m move) {
	m.at.Flip(c.free)
	m.placed = append(m.placed, m.at)
}

func (c *cover) lift(m move) {
	m.at.Flip(c.free)
	m.placed = m.placed[:len(m.placed)-1]
}

// restore goes back to those free squares and so many moves.
func (c *cover) restore(free polyomino.Set, moves int) {
	copy(c.free, free)
	c.moves = c.moves[:moves]
}

// position is the key of the memo. It lasts until the next call.
func (c *cover) position() []byte {
	c.key = append(c.key[:0], raw.Bytes(c.free)...)
	for _, k := range c.kinds {
		c.key = append(c.key, byte(len(k.placed)))
	}
	return c.key
}

// remember forgets all else when the memo is full.
func (c *cover) remember(known uint64) {
	const mostBytes, perEntry = 8 << 20, 48
	if len(c.memo)*(len(c.key)+perEntry) > mostBytes {
		clear(c.memo)
	}
	c.memo[string(c.position())] = known
}

// ways counts the packings of all the pieces that are left, which have so many squares.
func (c *cover) ways(area int) (ways uint64) {
	if area == 0 {
		return 1
	}
	if ways, known := c.memo[string(c.position())]; known {
		return ways
	}
	before, depth, square := new(polyomino.Room).Copy(c.free), len(c.moves), c.survey()
	spare := c.free.Count() - area
	for i, k := range c.kinds {
		if square < 0 || spare < 0 || k.left() > 0 && !c.fits[i] {
			c.restore(before, depth)
			return 0
		}
	}
	for _, m := range c.listMoves(square) {
		if !c.stopped {
			c.put(m)
			ways = c.add(ways, c.ways(area-m.Size()), 1)
			c.lift(m)
		}
	}
	if spare > 0 && !c.stopped {
		c.free.Remove(square)
		ways = c.add(ways, c.ways(area), 1)
	}
	c.restore(before, depth)
	c.remember(ways)
	return ways
}
