package solver

import (
	"cmp"
	"slices"

	"longline/env/polyomino"
)

// chooser is the search for rectangles on a rectangle. It chooses how many of each kind to take,
// largest first and within the knapsack's bound, and asks a [fitter] whether they go together.
type chooser struct {
	*effort
	grid   polyomino.Grid
	kinds  []*kind
	bounds [][]int32
	fitter fitter
	// patience is the nodes that one question may take, and doubt bounds the choices for which that was too few.
	patience, doubt int
}

// packRectangles goes over the choices with more and more patience, so that a good packing is known early.
func packRectangles(e *effort, g polyomino.Grid, kinds []*kind) {
	const firstPatience, growth = 1 << 11, 8
	slices.SortStableFunc(kinds, func(a, b *kind) int { return cmp.Or(b.Size()-a.Size(), b.value-a.value) })
	c := chooser{effort: e, grid: g, kinds: kinds, bounds: knapsack(kinds, g.Area()), fitter: fitter{effort: e}}
	c.Bound = max(int(c.bounds[0][g.Area()]), -1)
	for c.patience = firstPatience; !c.Proved() && !c.stopped; c.patience *= growth {
		c.doubt = -1
		c.choose(0, g.Area(), 0)
		if !c.stopped {
			c.Bound = min(c.Bound, max(c.Value, c.doubt))
		}
	}
}

// bound is the most that can be added with so many more of kind i, and any of those after it.
func (c *chooser) bound(i, more, area int) int {
	k := c.kinds[i]
	if more*k.Size() > area {
		return impossible
	}
	return more*k.value + int(c.bounds[i+1][area-more*k.Size()])
}

// choose goes on from the pieces that are placed, with more of kind i or of those after it.
func (c *chooser) choose(i, area, value int) {
	c.offer(c.kinds, value)
	if i == len(c.kinds) || !c.spend(1) {
		return
	}
	k, with := c.kinds[i], impossible
	for more := max(k.least()-len(k.placed), 1); more <= k.left(); more++ {
		with = max(with, value+c.bound(i, more, area))
	}
	without := value + c.bound(i, 0, area)
	if len(k.placed) < k.least() {
		without = impossible
	}
	if without > with && without > c.Value {
		c.choose(i+1, area, value)
	}
	if with > c.Value {
		c.take(i, area, value, with)
	}
	if without <= with && without > c.Value {
		c.choose(i+1, area, value)
	}
}

// take adds one of kind i, if it can be fitted in. The others may be moved for that, and stay so.
func (c *chooser) take(i, area, value, bound int) {
	k := c.kinds[i]
	k.placed = append(k.placed, c.beside(k))
	fits := yes
	if k.placed[len(k.placed)-1].Pose == nil {
		fits = c.fitter.fit(c.grid, c.kinds[:i+1], c.patience)
	}
	switch fits {
	case yes:
		c.choose(i, area-k.Size(), value+k.value)
	case unknown:
		c.doubt = max(c.doubt, bound)
	case no:
	}
	k.placed = k.placed[:len(k.placed)-1]
}

// beside finds room for one more among the pieces as they lie.
func (c *chooser) beside(k *kind) polyomino.Spot {
	const squaresPerNode = 16
	free := polyomino.Set(new(polyomino.Room)[:(c.grid.Area()+63)/64])
	for w := range free {
		free[w] = ^uint64(0) // no pose's anchors let it reach beyond the grid
	}
	for _, other := range c.kinds {
		for _, at := range other.placed {
			at.Flip(free)
		}
	}
	c.spend(c.grid.Area() / squaresPerNode)
	return k.FirstSpot(free)
}
