package solver

import (
	"math/bits"

	"longline/env/bitset"
	"longline/env/polyomino"
)

// best makes longer and longer attempts, of two sorts by turns. One asks only for the bound, and so
// never wastes a square that it cannot spare. The other asks for any gain, and proves the rest.
func (c *cover) best() {
	const firstAttempt = 1 << 16
	c.Bound = max(int(knapsack(c.kinds, c.free.Count())[0][c.free.Count()]), -1)
	c.packGreedily()
	for length := firstAttempt; !c.Proved() && !c.stopped; length += length / 4 {
		c.attempt(c.Value, length)
		c.attempt(c.Bound-1, length)
	}
}

// packGreedily finds a first packing: each piece in turn goes where it touches most.
func (c *cover) packGreedily() {
	var made []move
	value := 0
	for _, k := range c.kinds {
		for fits := true; fits && k.left() > 0 && c.spend(c.grid.Area()); {
			best, most, walls := move{kind: k}, -1, new(polyomino.Weights)
			walls.Walls(c.grid, c.free)
			for at := range k.Spots(c.free) {
				if touching := walls.Sum(at); touching > most {
					best.at, most = at, touching
				}
			}
			if fits = most >= 0; fits {
				c.put(best)
				made, value = append(made, best), value+k.value
			}
		}
	}
	c.offer(c.kinds, value)
	for _, m := range made {
		c.lift(m)
	}
}

func (c *cover) attempt(floor, length int) {
	if c.Proved() {
		return
	}
	c.floor, c.until = floor, c.Nodes+length
	if c.pack(0) {
		c.Bound = max(floor, c.Value)
	}
}

// pack reports whether it has seen every way on that could pass both the floor and the best value.
func (c *cover) pack(value int) (whole bool) {
	c.offer(c.kinds, value)
	if most, known := c.memo[string(c.position())]; known && int(most) <= max(c.floor, c.Value) || c.Proved() {
		return true
	}
	before, depth, square := new(polyomino.Room).Copy(c.free), len(c.moves), c.survey()
	bound := value + c.bound()
	if square < 0 || bound <= max(c.floor, c.Value) {
		c.restore(before, depth)
		return !c.stopped
	}
	whole = true
	for _, m := range c.shuffled(c.listMoves(square)) {
		if whole && bound > c.Value {
			c.put(m)
			whole = c.pack(value+m.value) && !c.late()
			c.lift(m)
		}
	}
	if whole && bound > c.Value {
		c.free.Remove(square)
		whole = c.pack(value)
	}
	c.restore(before, depth)
	if whole {
		c.remember(uint64(max(c.floor, c.Value)))
	}
	return whole
}

func (c *cover) late() bool { return c.stopped || c.Nodes > c.until }

// shuffled reorders the moves of kinds that are alike in size and worth, so that each attempt takes another way.
func (c *cover) shuffled(moves []move) []move {
	first := 0
	for i, m := range moves {
		if m.value != moves[first].value || m.Size() != moves[first].Size() {
			first = i
		}
		other := first + c.rand.IntN(i-first+1)
		moves[i], moves[other] = moves[other], m
	}
	return moves
}

// bound is no less than what the pieces that fit can add: the most squares that
// some of them sum to, filled with the densest, the last in part.
func (c *cover) bound() (value int) {
	area, sums := c.free.Count(), polyomino.Set(make([]uint64, len(polyomino.Room{})+1))
	sums[0] = 1
	for i, k := range c.kinds {
		if k.required {
			area, value = area-k.left()*k.Size(), value+k.left()*k.value
		}
		if area < 0 || k.required && k.left() > 0 && !c.fits[i] {
			return impossible
		}
		for n := k.left() * int(bitset.Bit(c.fits[i] && !k.required)); n > 0; n-- {
			for w := area / 64; w >= 0; w-- {
				sums[w] |= polyomino.Shifted(sums, k.Size(), w)
			}
		}
	}
	for sums[area/64]<<(63-area%64) == 0 {
		area = area/64*64 - 1
	}
	area -= bits.LeadingZeros64(sums[area/64] << (63 - area%64))
	for i, k := range c.kinds {
		if c.fits[i] && !k.required {
			used := min(area, k.left()*k.Size())
			area, value = area-used, value+k.value*used/k.Size()
		}
	}
	return value
}
