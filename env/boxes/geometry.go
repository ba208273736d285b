package boxes

// The axes: length, width and height.
const (
	x = iota
	y
	z
)

// longest is the greatest side. It leaves the top bit of 16 free, so that a vec compares all its numbers at once.
const longest = 1<<15 - 1

// vec is a point or a size, with 16 bits for each of z, x and y from the top down. So vecs sort as spaces are listed.
type vec uint64

const (
	ones    vec = 1<<32 | 1<<16 | 1
	topBits     = ones << 15
)

func newVec(length, width, height int) vec { return vec(height)<<32 | vec(length)<<16 | vec(width) }

// shift is 16 for x, 0 for y and 32 for z. Unlike a table, it is worked out by the compiler.
func shift(axis int) int { return 16 * (axis ^ (1 - axis/2)) }

func (v vec) at(axis int) int { return int(v >> shift(axis) & longest) }

func (v vec) with(axis, n int) vec { return v&^(longest<<shift(axis)) | vec(n)<<shift(axis) }

// within reports whether each of its numbers is at most the other's.
func (v vec) within(other vec) bool { return ((other|topBits)-v)&topBits == topBits }

func (v vec) least(other vec) vec {
	bits := ((other | topBits) - v) & topBits
	own := bits - bits>>15
	return v&own | other&^own
}

func (v vec) most(other vec) vec { return v + other - v.least(other) }

func (v vec) base() int   { return v.at(x) * v.at(y) }
func (v vec) volume() int { return v.base() * v.at(z) }

// faces is the area of three faces that meet in a corner.
func (v vec) faces() int { return v.base() + (v.at(x)+v.at(y))*v.at(z) }

// orders has, for each orientation, the sides of an item that lie along x, y and z.
var orders = [...][3]int{{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 0, 1}, {1, 2, 0}, {2, 1, 0}}

func (v vec) turned(way int) vec {
	sides, order := [3]int{v.at(x), v.at(y), v.at(z)}, &orders[way]
	return newVec(sides[order[x]], sides[order[y]], sides[order[z]])
}

// distinct keeps, of a set of orientations, the lowest of those that look alike.
func (v vec) distinct(ways uint8) (kept uint8) {
	var sizes [len(orders)]vec
	for way := range orders {
		if ways>>way&1 == 0 {
			continue
		}
		sizes[way], kept = v.turned(way), kept|1<<way
		for _, earlier := range sizes[:way] {
			if earlier == sizes[way] {
				kept &^= 1 << way
			}
		}
	}
	return kept
}

// box is all between two corners.
type box struct{ lo, hi vec }

func (b box) size() vec { return b.hi - b.lo }

func (b box) holds(other box) bool { return b.lo.within(other.lo) && other.hi.within(b.hi) }

// meets reports whether the two share any point, if only on their surfaces.
func (b box) meets(other box) bool { return b.lo.within(other.hi) && other.lo.within(b.hi) }

func (b box) overlaps(other box) bool {
	return (b.lo + ones).within(other.hi) && (other.lo + ones).within(b.hi)
}

// shared is the size of what two boxes that meet have in common.
func (b box) shared(other box) vec { return b.hi.least(other.hi) - b.lo.most(other.lo) }

// before is the order of the list of spaces.
func (b box) before(other box) bool { return b.lo < other.lo || b.lo == other.lo && b.hi < other.hi }
