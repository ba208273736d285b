package solver

import (
	"math"
	"slices"

	"longline/env/polyomino"
)

type answer uint8

const (
	no answer = iota
	yes
	unknown
)

// fitter decides whether some rectangles go on a sheet together, in two steps (Clautiaux, Carlier and Moukrim, 2007).
// The first gives each its place along the sheet, so that nowhere are they too thick together. That is
// seldom possible unless they fit. The second then stacks them.
//
// Any packing can be pushed to the start, and down. So a rectangle starts at 0 or where another ends.
type fitter struct {
	*effort
	until int

	// The sheet is so long and so thick. It is the grid, or the grid on its side.
	length, thickness int
	sorts             []sort
	laid              []laid
	// room is the thickness still free at each place along the sheet, and top how high the stack is there.
	room, top []int
}

// sort is the rectangles of one kind, which are taken in order.
type sort struct {
	*kind
	// sides has each pose's length and thickness.
	sides       [][2]int
	waiting     int
	leastLength int
}

type laid struct {
	sort, pose        int
	start, end, thick int
	// floor is where the second step has put it, or -1.
	floor int
}

// fit moves the kinds' placed pieces, of which one has no spot yet, so that all have one. Unless it says yes, they stay.
// One direction is often far easier than the other, so it tries both, for longer and longer.
func (f *fitter) fit(g polyomino.Grid, kinds []*kind, patience int) answer {
	const firstTry = 1 << 8
	for nodes := firstTry; nodes <= patience && !f.stopped; nodes *= 4 {
		for _, sideways := range []bool{false, true} {
			f.until = f.Nodes + nodes
			if f.lay(0, 0, f.prepare(g, kinds, sideways)) {
				f.write(g, sideways)
				return yes
			}
			if !f.late() {
				return no
			}
		}
	}
	return unknown
}

func (f *fitter) late() bool { return f.stopped || f.Nodes > f.until }

// prepare returns the area that may be left empty.
func (f *fitter) prepare(g polyomino.Grid, kinds []*kind, sideways bool) (spare int) {
	sides := func(box polyomino.Grid) [2]int {
		if sideways {
			return [2]int{box.Rows, box.Cols}
		}
		return [2]int{box.Cols, box.Rows}
	}
	f.length, f.thickness, f.sorts, f.laid, spare = sides(g)[0], sides(g)[1], f.sorts[:0], f.laid[:0], g.Area()
	for _, k := range kinds {
		if len(k.placed) == 0 {
			continue
		}
		s := sort{kind: k, waiting: len(k.placed), leastLength: f.length + 1}
		for _, pose := range k.Poses {
			s.sides, s.leastLength = append(s.sides, sides(pose.Box)), min(s.leastLength, sides(pose.Box)[0])
		}
		f.sorts, spare = append(f.sorts, s), spare-s.waiting*k.Size()
	}
	f.room, f.top = slices.Grow(f.room[:0], f.length)[:f.length], slices.Grow(f.top[:0], f.length)[:f.length]
	for x := range f.room {
		f.room[x] = f.thickness
	}
	return spare
}

// lay starts more rectangles at x, of the poses from the first on, and then goes on to the next end.
func (f *fitter) lay(x, first, spare int) bool {
	if !f.spend(2) || f.late() {
		return false
	}
	waiting := 0
	for n := range f.sorts {
		s := &f.sorts[n]
		waiting += s.waiting
		for pose, sides := range s.sides {
			if order := 2*n + pose; order >= first && s.waiting > 0 && x+sides[0] <= f.length && sides[1] <= f.room[x] {
				f.laid = append(f.laid, laid{n, pose, x, x + sides[0], sides[1], -1})
				f.occupy(1)
				if f.lay(x, order, spare) {
					return true
				}
				f.occupy(-1)
				f.laid = f.laid[:len(f.laid)-1]
			}
		}
	}
	if waiting == 0 {
		clear(f.top)
		return f.stack(len(f.laid), 0, -1)
	}
	next := f.length
	for _, r := range f.laid {
		if r.end > x {
			next = min(next, r.end)
		}
	}
	spare -= f.room[x] * (next - x)
	return spare >= 0 && f.hopeful(next, spare) && f.lay(next, 0, spare)
}

// occupy adds the last rectangle, or with -1 takes it away.
func (f *fitter) occupy(times int) {
	r := f.laid[len(f.laid)-1]
	f.sorts[r.sort].waiting -= times
	for x := r.start; x < r.end; x++ {
		f.room[x] -= times * r.thick
	}
}

// hopeful reports whether the waiting rectangles may yet fit from x on.
func (f *fitter) hopeful(x, spare int) bool {
	// A packing's mirror image is one too, so one of the largest may be taken to lie in the first half.
	if s := &f.sorts[0]; s.waiting == len(s.placed) && 2*x+s.leastLength > f.length {
		return false
	}
	// Each place holds a sum of their thicknesses, and each layer a sum of their lengths. The rest is lost.
	thicknesses, lengths := sums(1), sums(1)
	for n := range f.sorts {
		s := &f.sorts[n]
		if s.waiting > 0 && x+s.leastLength > f.length {
			return false
		}
		for range s.waiting {
			first, last := s.sides[0], s.sides[len(s.sides)-1]
			lengths, thicknesses = lengths.with(first[0], last[0]), thicknesses.with(first[1], last[1])
		}
	}
	f.spend(1 + (f.length-x)/8)
	across, along, layers := 0, 0, 0
	for at := x; at < f.length; at++ {
		across += thicknesses.shortOf(f.room[at])
		along, layers = along+(f.room[at]-layers)*lengths.shortOf(f.length-at), f.room[at]
	}
	return max(across, along) <= spare
}

// stack drops the rectangles that are left, in the order of their floors and then of their indices.
func (f *fitter) stack(left, floor, last int) bool {
	if left == 0 {
		return true
	}
	if !f.spend(1+len(f.laid)) || f.late() {
		return false
	}
	lowestTop := math.MaxInt // nothing is dropped above a gap that would hold another
	for _, r := range f.laid {
		if r.floor < 0 {
			lowestTop = min(lowestTop, slices.Max(f.top[r.start:r.end])+r.thick)
		}
	}
	for i := range f.laid {
		r := &f.laid[i]
		at := slices.Max(f.top[r.start:r.end])
		twin := i > 0 && f.laid[i-1] == *r
		if r.floor >= 0 || twin || at >= lowestTop || at < floor || at == floor && i < last {
			continue
		}
		below := slices.Clone(f.top[r.start:r.end])
		fits := f.drop(r, at, below, 1)
		if fits && f.stack(left-1, at, i) {
			return true
		}
		f.drop(r, at, below, -1)
		copy(f.top[r.start:], below)
		r.floor = -1
	}
	return false
}

// drop puts the rectangle on that floor, which loses the gaps under it, or with -1 gives them back.
// It reports whether there was room for them.
func (f *fitter) drop(r *laid, floor int, below []int, times int) (fits bool) {
	r.floor, fits = floor, true
	for x := r.start; x < r.end; x++ {
		f.room[x] -= times * (floor - below[x-r.start])
		f.top[x], fits = floor+r.thick, fits && f.room[x] >= 0
	}
	return fits
}

func (f *fitter) write(g polyomino.Grid, sideways bool) {
	for n := range f.sorts {
		f.sorts[n].placed = f.sorts[n].placed[:0]
	}
	for _, r := range f.laid {
		k, anchor := f.sorts[r.sort].kind, r.floor*g.Cols+r.start
		if sideways {
			anchor = r.start*g.Cols + r.floor
		}
		k.placed = append(k.placed, polyomino.Spot{Pose: &k.Poses[r.pose], Anchor: anchor})
	}
}
