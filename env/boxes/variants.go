package boxes

import "longline/env"

// variant is a version of the rule of thumb, for a search to play on with. Variant 0 is the rule itself. Each other one likes
// each kind a little more in some orientations than in others, and builds blocks of like items in its own order of the axes.
type variant uint64

// orientationNoise is the most by which a variant likes an orientation less. Much more makes it a poor packer, and much less makes all variants alike.
const orientationNoise = 0.2

func (t variant) orientationWeight(kind, way int) float64 {
	if t == 0 {
		return 1
	}
	return 1 - float64(orientationNoise*float64(env.Hash(uint64(t), uint64(len(orders)*kind+way))>>56)/256)
}

// buildsBlocks reports whether the variant packs like items as blocks. It never does in a strip, which a block would make longer.
func (t variant) buildsBlocks(r *rules) bool { return t != 0 && r.goal != Strip }

// axes are those of a block's rows, of the rows in a layer, and of its layers. The first variants build walls across the length.
func (t variant) axes() [3]int { return orders[len(orders)-1-int(t-1)%len(orders)] }

// block returns the size of the block that at most so many items make in the room, and how many it has.
func (t variant) block(item, room vec, most int) (size vec, items int) {
	size, items = item, 1
	for _, axis := range t.axes() {
		n := min(room.at(axis)/item.at(axis), most/items)
		size, items = size.with(axis, n*item.at(axis)), items*n
	}
	return size, items
}

func (t variant) act(st env.State, legal env.Mask, _ *env.Rand) int {
	s := st.(*state)
	if t.buildsBlocks(s.rules) {
		if action := s.buildOn(t.axes()); action != env.Pass && legal.Has(action) {
			return action
		}
	}
	return s.rank(t, make([]move, 0, 1))[0].action
}

// buildOn returns the action that adds to the latest block, or else Pass. It reads the block from the position and keeps
// no plan, so that a search finds the same packing again after each move.
func (s *state) buildOn(axes [3]int) int {
	if len(s.inside()) == 0 {
		return env.Pass
	}
	last, latest := s.boxes[s.Placed-1], s.log[s.Placed-1]
	kind := int(latest.kind)
	if s.left[kind] == 0 || !s.picking() && s.inHand() != kind {
		return env.Pass
	}
	for _, part := range additions(s.latestBlock(axes), last, axes, make([]box, 0, len(axes))) {
		if part.size().volume() > int(s.left[kind])*last.size().volume() {
			continue
		}
		for i, space := range s.spaces() {
			if space.lo != part.lo || !space.holds(part) {
				continue
			}
			if s.picking() {
				return s.pickOf(kind)
			}
			return s.placeOf(i, (int(latest.action)-1)%s.turns)
		}
	}
	return env.Pass
}

// latestBlock is the box around the last items, as far back as they are alike and follow each other as a block's do.
func (s *state) latestBlock(axes [3]int) box {
	items := s.inside()
	block := items[len(items)-1]
	for i := len(items) - 1; i > 0 && follows(items[i], items[i-1], axes); i-- {
		block = box{block.lo.least(items[i-1].lo), block.hi.most(items[i-1].hi)}
	}
	return block
}

// follows reports whether the item is like the one before, and lies in the next layer, in the next row, or next in the row.
func follows(item, before box, axes [3]int) bool {
	for i := len(axes) - 1; i >= 0; i-- {
		if start := item.lo.at(axes[i]); start != before.lo.at(axes[i]) {
			return start == before.hi.at(axes[i]) && item.size() == before.size()
		}
	}
	return false
}

// additions appends what may be added to a block next: the one item that it lacks next, or else a longer row, a whole row or a whole layer.
func additions(block, last box, axes [3]int, parts []box) []box {
	size, corner := last.size(), last.lo
	for _, axis := range axes {
		if last.hi.at(axis) < block.hi.at(axis) {
			corner = corner.with(axis, last.hi.at(axis))
			return append(parts, box{corner, corner + size})
		}
		corner = corner.with(axis, block.lo.at(axis))
	}
	for _, axis := range axes {
		end := block.hi.at(axis)
		if block.size().at(axis) > size.at(axis) { // a block that has grown along this axis is finished along those before it
			parts = parts[:0]
		}
		if end+size.at(axis) <= longest {
			parts = append(parts, box{block.lo.with(axis, end), block.hi.with(axis, end+size.at(axis))})
		}
	}
	return parts
}
