package boxes

import (
	"math"

	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
)

// camera shows a container in an area: a flat one from above, and any other isometrically, with the corner that is filled first at the back.
type camera struct {
	flat         bool
	frame        vec
	scale, x, y0 float64
}

const slant = 0.866 // the cosine of 30°

func newCamera(area Rect, frame vec, flat bool) camera {
	length, width, height := float64(frame.at(x)), float64(frame.at(y)), float64(frame.at(z))
	w, h, left, top := (length+width)*slant, (length+width)/2+height, width*slant, height
	if flat {
		w, h, left, top = length, width, 0, width
	}
	scale := min(area.W/w, area.H/h)
	return camera{flat, frame, scale, area.X + (area.W-scale*w)/2 + scale*left, area.Y + (area.H-scale*h)/2 + scale*top}
}

// outline returns corners of a box, as x and y by turns. In each corner's number, bit i is set if it lies at the far end of axis i.
func (c camera) outline(b box, corners ...int) (points []float64) {
	for _, corner := range corners {
		var p [3]float64
		for axis := range p {
			p[axis] = c.scale * float64([2]vec{b.lo, b.hi}[corner>>axis&1].at(axis))
		}
		if c.flat {
			points = append(points, c.x+p[x], c.y0-p[y])
		} else {
			points = append(points, c.x+(p[x]-p[y])*slant, c.y0+(p[x]+p[y])/2-p[z])
		}
	}
	return points
}

// faces are those that can be seen: the top, and unless it is flat the two in front.
func (c camera) faces(b box) [][]float64 {
	if c.flat {
		return [][]float64{c.outline(b, 4, 5, 7, 6)}
	}
	return [][]float64{c.outline(b, 4, 5, 7, 6), c.outline(b, 2, 3, 7, 6), c.outline(b, 1, 3, 7, 5)}
}

// draw shows the container's floor and back walls, and the items in the colors of their kinds.
func (c camera) draw(p *Picture, items []box, log []placing) {
	container := box{hi: c.frame}
	p.Polygon(Line, c.outline(container, 0, 1, 3, 2)...)
	if !c.flat {
		p.Polygon("#dfe6ec", c.outline(container, 0, 1, 5, 4)...)
		p.Polygon(Cloth, c.outline(container, 0, 2, 6, 4)...)
	}
	for _, i := range c.backToFront(items) {
		for side, face := range c.faces(items[i]) {
			p.Polygon(Faint, face...)
			p.Polygon(Hue(int(log[i].kind)), inset(face)...)
			if side > 0 {
				p.Polygon([]Color{1: "#00000018", 2: "#00000033"}[side], face...)
			}
		}
	}
}

// inset moves each side of a parallelogram in a little, so that what lies below shows as its edge.
func inset(face []float64) []float64 {
	const edge = 0.5
	points := append([]float64{}, face...)
	for i := 0; i < len(face); i += 2 {
		for _, next := range []int{(i + 2) % len(face), (i + len(face) - 2) % len(face)} {
			dx, dy := face[next]-face[i], face[next+1]-face[i+1]
			part := min(edge/math.Hypot(dx, dy), 0.25)
			points[i], points[i+1] = points[i]+float64(part*dx), points[i+1]+float64(part*dy)
		}
	}
	return points
}

// backToFront orders the items so that each comes after those that it hides a part of.
func (c camera) backToFront(items []box) (order []int) {
	seen := make([]bool, len(items))
	var visit func(i int)
	visit = func(i int) {
		seen[i] = true
		for other := 0; other < len(items) && !c.flat; other++ {
			if !seen[other] && hides(items[i], items[other]) {
				visit(other)
			}
		}
		order = append(order, i)
	}
	for i := range items {
		if !seen[i] {
			visit(i)
		}
	}
	return order
}

// hides reports whether a line of sight, which runs along all three axes at once, passes through the first box and then the second.
func hides(front, back box) bool {
	inFront := false
	for a := range 3 {
		b := (a + 1) % 3
		if front.lo.at(a)-front.hi.at(b) >= back.hi.at(a)-back.lo.at(b) || back.lo.at(a)-back.hi.at(b) >= front.hi.at(a)-front.lo.at(b) {
			return false
		}
		inFront = inFront || front.lo.at(a) >= back.hi.at(a)
	}
	return inFront
}
