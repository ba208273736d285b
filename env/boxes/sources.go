package boxes

import (
	"fmt"
	"slices"

	"longline/env"
	"longline/env/supply"
)

func (r *rules) openSource() (err error) {
	c := &r.config
	if c.Container == nil {
		c.Container = []int{10, 10, 10}
	}
	r.flat, r.container, r.shortest = len(c.Container) == 2, vecOf(c.Container), ones
	if c.Source == "cut" && c.Items > r.container.volume() {
		return fmt.Errorf("config.items is %d, but a container of %s can be cut into at most %d", c.Items, r.spell(r.container), r.container.volume())
	}
	r.widen(c.Items, c.Items, slices.Max(c.Container))
	r.ways, err = r.readTurn(nil)
	return err
}

// largestDealt bounds the sides of the source's items.
func (r *rules) largestDealt() vec {
	if r.config.Source == "cut" {
		return r.container
	}
	return (r.container >> 1 &^ topBits).most(ones)
}

// dealItems deals the source's items from the first on, and leaves those before it.
func (s *state) dealItems(r *env.Rand, first int) {
	sizes := s.sizes[:s.Kinds]
	if s.config.Source == "cut" {
		var pieces [MostKinds]vec
		cut(r, s.container, pieces[:len(sizes)])
		copy(sizes[first:], pieces[first:])
	}
	most := s.largestDealt()
	for kind := first; kind < len(sizes); kind++ {
		if s.config.Source == "random" {
			sizes[kind] = ones + newVec(r.IntN(most.at(x)), r.IntN(most.at(y)), r.IntN(most.at(z)))
		}
		s.left[kind], s.allowed[kind] = 1, sizes[kind].distinct(s.ways)
	}
}

// cut saws the container into the pieces, and shuffles them. A larger piece is likelier to be sawn next, and every cut through it is as likely as another.
func cut(r *env.Rand, container vec, pieces []vec) {
	pieces[0] = container
	for count := 1; count < len(pieces); count++ {
		piece, left := 0, int(r.Uint64()%uint64(container.volume()-count))
		for ; left >= pieces[piece].volume()-1; piece++ {
			left -= pieces[piece].volume() - 1
		}
		size, axis := pieces[piece], x
		at := r.IntN(size.at(x) + size.at(y) + size.at(z) - 3)
		for ; at >= size.at(axis)-1; axis++ {
			at -= size.at(axis) - 1
		}
		pieces[piece], pieces[count] = size.with(axis, at+1), size.with(axis, size.at(axis)-at-1)
	}
	for i := range pieces {
		other := r.IntN(i + 1)
		pieces[i], pieces[other] = pieces[other], pieces[i]
	}
}

// Redraw replaces the items out of view. Those of cut come from another cut, and so need not complete the container.
func (s *state) Redraw(_ int, c *env.Chance) {
	r, seen := c.Stream(0), min(int(s.Placed)+s.ahead+1, int(s.Items))
	if s.starts == nil {
		s.dealItems(&r, seen)
		return
	}
	s.takeInstance(supply.PickAlike(&r, len(s.starts), func(i int) bool { return s.beginsAs(i, seen) }))
	for _, p := range s.log[:s.Placed] {
		s.left[p.kind]--
	}
	s.skipSpent()
}

// beginsAs reports whether another instance has the same container, as many items, and the same first so many.
func (s *state) beginsAs(instance, items int) bool {
	own, other := &s.starts[s.Instance], &s.starts[instance]
	if own.container != other.container || own.items != other.items {
		return false
	}
	for kind := 0; items > 0; kind++ {
		count := min(int(own.counts[kind]), items)
		if count != min(int(other.counts[kind]), items) || own.sizes[kind] != other.sizes[kind] || own.ways[kind] != other.ways[kind] ||
			s.nameOf(s.Instance, kind) != s.nameOf(uint32(instance), kind) {
			return false
		}
		items -= count
	}
	return true
}
