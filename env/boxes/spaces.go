package boxes

import "slices"

// carve returns the spaces that are left once the item is in. It works in the list's own room, which is its limit.
func (r *rules) carve(spaces []box, item box) []box {
	// One array has the spaces that the item cuts at its front, and those that it only touches at its back.
	var near, parts [mostSpaces]box
	cut, touched, kept := 0, len(near), spaces[:0]
	for _, space := range spaces {
		if space.overlaps(item) {
			near[cut] = space
			cut++
			continue
		}
		if space.meets(item) {
			touched--
			near[touched] = space
		}
		kept = append(kept, space)
	}
	// A part of a cut space can lie only in one that touches the item on the same side.
	for side := range 6 {
		largest := parts[:0]
		for _, space := range near[:cut] {
			if part, useful := r.beside(space, item, side); useful && !anyHolds(near[touched:], part) && !anyHolds(largest, part) {
				largest = append(slices.DeleteFunc(largest, part.holds), part)
			}
		}
		for _, part := range largest {
			kept = insert(kept, part)
		}
	}
	clear(spaces[min(len(kept), len(spaces)):])
	return kept
}

// beside is the part of a space that lies on one side of an item, unless that is to be forgotten.
func (r *rules) beside(space, item box, side int) (part box, useful bool) {
	axis := side / 2
	if side%2 == 0 {
		space.hi = space.hi.with(axis, item.lo.at(axis))
	} else {
		space.lo = space.lo.with(axis, item.hi.at(axis))
	}
	roofed := side == 2*z && r.drops
	return space, !roofed && space.lo.within(space.hi) && r.shortest.within(space.size())
}

func anyHolds(spaces []box, part box) bool {
	for _, space := range spaces {
		if space.holds(part) {
			return true
		}
	}
	return false
}

// insert puts a space in its place. A full list forgets the one of least volume, and of several the last.
func insert(spaces []box, space box) []box {
	if len(spaces) == cap(spaces) {
		at, least, volume := -1, space, space.size().volume()
		for i, other := range spaces {
			if v := other.size().volume(); v < volume || v == volume && least.before(other) {
				at, least, volume = i, other, v
			}
		}
		if at < 0 {
			return spaces
		}
		spaces = append(spaces[:at], spaces[at+1:]...)
	}
	at := len(spaces)
	for spaces = spaces[:at+1]; at > 0 && space.before(spaces[at-1]); at-- {
		spaces[at] = spaces[at-1]
	}
	spaces[at] = space
	return spaces
}

// settled is where an item that fits a space comes to lie.
func (s *state) settled(space box, size vec) box {
	at := box{space.lo, space.lo + size}
	if !s.drops || at.lo.at(z) == 0 {
		return at
	}
	shaft, top := box{at.lo.with(z, 0), at.hi}, 0
	for _, other := range s.inside() {
		if other.overlaps(shaft) {
			top = max(top, other.hi.at(z))
		}
	}
	lo := at.lo.with(z, top)
	return box{lo, lo + size}
}

// admits reports whether an item of that size may be put into the space.
func (s *state) admits(space box, size vec) bool {
	return size.within(space.size()) && (s.config.Support == 0 || s.supported(s.settled(space, size)))
}

func (s *state) supported(at box) bool {
	_, below := s.contact(at)
	return float64(below) >= s.config.Support*float64(at.size().base())*(1-1e-12) // as 0.7 × 10 is a little over 7
}

// contact is the area with which an item would touch the container and the other items, and the part of that below it.
func (s *state) contact(at box) (all, below int) {
	size := at.size()
	for axis := range 3 {
		face := size.with(axis, 1).volume()
		if at.lo.at(axis) == 0 {
			all += face
		}
		if at.hi.at(axis) == s.Container.at(axis) {
			all += face
		}
	}
	if at.lo.at(z) == 0 {
		below = size.base()
	}
	for _, other := range s.inside() {
		if other.meets(at) {
			area := other.shared(at).faces()
			if all += area; other.hi.at(z) == at.lo.at(z) {
				below += area
			}
		}
	}
	return all, below
}
