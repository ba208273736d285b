package boxes

import (
	"longline/env"
	"longline/env/bitset"
)

// wide is where a field starts, and where its second bytes do. That is 0 if no number of the config needs one.
type wide struct{ low, high int }

// offsets says where each field of an observation starts.
type offsets struct {
	container, sizes, corners, extents, counts, left, length wide
	orientations, picked                                     int
}

func (r *rules) layOut() env.Layout {
	var l env.Layout
	add := func(name string, most int, doc string, shape ...int) wide {
		field := wide{low: l.Add(name, most, doc, shape...)}
		if most > 255 {
			field.high = l.Add(name+"_high", most/256, "256s to add to "+name, shape...)
		}
		return field
	}
	side, axes := r.longestSide, r.axes()
	r.at = offsets{
		container:    add("container", side, "its sides", axes),
		sizes:        add("sizes", side, "the sides of each kind in view, the next first", r.slots, axes),
		counts:       add("counts", r.ahead+1, "how many of each are in view", r.slots),
		orientations: l.Add("orientations", 1, "those that each may take, and that look unlike a lower one", r.slots, r.turns),
		corners:      add("corners", side, "each space's corner", r.config.Spaces, axes),
		extents:      add("extents", side, "each space's sides; 0 past the end of the list", r.config.Spaces, axes),
		left:         add("left", r.mostItems, "items still to pack, in view or not"),
	}
	if r.goal == Strip {
		r.at.length = add("length", side, "the length used")
	}
	if r.picks {
		r.at.picked = l.Add("picked", 1, "one-hot: the kind that is to be placed; all 0 if the step picks one", r.slots)
	}
	return l
}

func (w wide) put(row []byte, i, number int) {
	if row[w.low+i] = byte(number); w.high > 0 {
		row[w.high+i] = byte(number >> 8)
	}
}

// putSides writes the ith of a field's points or sizes.
func (r *rules) putSides(w wide, row []byte, i int, v vec) {
	i *= r.axes()
	w.put(row, i+x, v.at(x))
	w.put(row, i+y, v.at(y))
	if !r.flat {
		w.put(row, i+z, v.at(z))
	}
}

func (s *state) Observe(_ int, row []byte) {
	at, slot := &s.at, 0
	clear(row)
	s.putSides(at.container, row, 0, s.Container)
	for kind, count := range s.inView() {
		s.putSides(at.sizes, row, slot, s.sizes[kind])
		at.counts.put(row, slot, count)
		for way := range bitset.Ones(uint64(s.allowed[kind])) {
			row[at.orientations+slot*s.turns+way] = 1
		}
		if int(s.Picked) == kind+1 {
			row[at.picked+slot] = 1
		}
		slot++
	}
	for i, space := range s.spaces() {
		s.putSides(at.corners, row, i, space.lo)
		s.putSides(at.extents, row, i, space.size())
	}
	at.left.put(row, 0, int(s.Items-s.Placed))
	if s.goal == Strip {
		at.length.put(row, 0, int(s.Length))
	}
}
