package solver

import (
	"context"
	"slices"

	"longline/env"
	"longline/env/polyomino"
)

// Tally is the number of ways to place every item.
type Tally struct {
	// Ways is a lower bound unless Proved.
	Ways   uint64
	Proved bool
	Nodes  int
}

// Count counts packings of all the items. Equal items are interchangeable; turned and mirrored packings count apart.
func (p *Problem) Count(ctx context.Context, limit Limit) Tally {
	return p.count(ctx, limit, p.small())
}

func (p *Problem) count(ctx context.Context, limit Limit, small bool) Tally {
	e := new(effort)
	e.begin(ctx, limit)
	defer e.turn.Leave()
	c := counter{effort: e, grid: p.Grid, free: slices.Clone(p.Free), kinds: kindsOf(p.Items)}
	if small {
		c.rest = smallCounter(e, p, c.free, c.kinds)
	} else {
		c.rest = newCover(e, p.Grid, c.free, c.kinds).ways
	}
	area := 0
	for _, it := range p.Items {
		area += it.Size()
	}
	ways := c.ways(c.symmetries(), area)
	return Tally{ways, !e.stopped, e.Nodes}
}

// counter spares a search the packings that are images of each other.
type counter struct {
	*effort
	grid  polyomino.Grid
	free  polyomino.Set
	kinds []*kind
	// rest counts the ways to put the pieces that are left, which have so many squares, on the free ones.
	rest func(area int) uint64
}

// symmetries lists the orientations that leave the board as it is, and each piece with the same poses.
func (c *counter) symmetries() (group []int) {
	board := c.grid.Of(c.free)
	for o := range polyomino.Orientations {
		keeps := board.Oriented(o) == board
		for _, k := range c.kinds {
			var poses []polyomino.Shape
			for _, pose := range k.Poses {
				poses = append(poses, k.Oriented(pose.Orientation))
			}
			keeps = keeps && !slices.ContainsFunc(poses, func(s polyomino.Shape) bool { return !slices.Contains(poses, s.Oriented(o)) })
		}
		if keeps {
			group = append(group, o)
		}
	}
	return group
}

// ways places a piece that has no twin. Of its spots that are images of each other, it tries one for all.
func (c *counter) ways(group []int, area int) (ways uint64) {
	const mostPlaced = 2 // few spots are their own image, so more would gain little
	k, placed := c.leastFree()
	if k == nil || len(group) == 1 || placed == mostPlaced {
		return c.rest(area)
	}
	for _, at := range slices.Collect(k.Spots(c.free)) {
		shape, first, kept := at.Shape(c.grid), true, []int{}
		for _, o := range group {
			image := shape.Oriented(o)
			if image == shape {
				kept = append(kept, o)
			}
			first = first && c.scanned(image) >= c.scanned(shape)
		}
		if !c.spend(c.grid.Area() * len(group)) {
			break
		}
		if first {
			at.Flip(c.free)
			k.placed = append(k.placed, at)
			ways = c.add(ways, c.ways(kept, area-k.Size()), uint64(len(group)/len(kept)))
			k.placed = k.placed[:0]
			at.Flip(c.free)
		}
	}
	return ways
}

// scanned orders spots as a search comes to them. The sooner it meets the piece, the sooner dead ends show.
func (c *counter) scanned(s polyomino.Shape) string {
	const transposed = 7
	if c.grid.Cols > c.grid.Rows {
		return s.Oriented(transposed).Marks
	}
	return s.Marks
}

// leastFree returns the piece without a twin that has the fewest spots, and how many are placed already.
func (c *counter) leastFree() (best *kind, placed int) {
	fewest, anchors := 0, env.NewMask(c.grid.Area())
	for _, k := range c.kinds {
		spots := 0
		for i := range k.Poses {
			k.Poses[i].AnchorsOn(anchors, c.free)
			spots += anchors.Count()
		}
		if placed += len(k.placed); len(k.items) == 1 && k.left() == 1 && (best == nil || spots < fewest) {
			best, fewest = k, spots
		}
	}
	return best, placed
}
