package boxes

import (
	"math"

	"longline/env"
	"longline/env/bitset"
)

var heuristicKind = env.Plain("heuristic", "takes the move that touches most, and in free order prefers large items",
	variant(0).act)

var lowestCornerKind = env.Plain("lowest-corner", "takes the lowest corner that fits, and in free order the largest item",
	func(st env.State, legal env.Mask, _ *env.Rand) int {
		s := st.(*state)
		if s.picking() {
			return s.largestPick(legal)
		}
		best := legal.Nth(0)
		for action := range legal.All() {
			if s.goal == Strip && s.boxOf(action).lo.at(x) < s.boxOf(best).lo.at(x) { // for a strip, low is along its length
				best = action
			}
		}
		return best
	})

func (s *state) largestPick(legal env.Mask) (best int) {
	action, most := s.firstPick, 0
	for kind := range s.inView() {
		if volume := s.sizes[kind].volume(); volume > most && legal.Has(action) {
			best, most = action, volume
		}
		action++
	}
	return best
}

// move is an action, where it leads the item, and what the rule of thumb thinks of that.
type move struct {
	action int
	at     box
	rating float64
}

// Beside the share of an item's surface that touches, the rating of a stacked item has these weights for the share
// of the item's base that rests on something, and how low it lies in the container.
const forSupport, forDepth = 0.4, 0.2

// rank fills the empty slice, up to its capacity, with the best moves, the best first. A pick counts as its best placement.
func (s *state) rank(t variant, best []move) []move {
	if !s.picking() {
		return s.rankPlaces(t, s.inHand(), best, math.Inf(-1))
	}
	action := s.firstPick
	for kind := range s.inView() {
		if own := s.rankPlaces(t, kind, make([]move, 0, 1), toBeat(best, math.Inf(-1))); len(own) > 0 {
			own[0].action = action
			best = enter(best, own[0])
		}
		action++
	}
	return best
}

// rankPlaces leaves out what is not rated above the floor.
func (s *state) rankPlaces(t variant, kind int, best []move, floor float64) []move {
	volume, bonus := float64(s.sizes[kind].volume())/float64(s.Container.volume()), 0.0
	if s.stacks() {
		bonus = forSupport
	}
	blocks, largest := t.buildsBlocks(s.rules) && s.left[kind] > 1, volume
	if blocks {
		largest *= math.Sqrt(float64(s.left[kind]))
	}
	if largest*(1+bonus) <= floor {
		return best
	}
	for way := range bitset.Ones(uint64(s.allowed[kind])) {
		item, liked := s.sizes[kind].turned(way), volume*t.orientationWeight(kind, way)
		for i, space := range s.spaces() {
			if !item.within(space.size()) {
				continue
			}
			size, weight := item, liked
			if blocks { // the place is rated for the block that would start there, by the root of its count so that large items still come first
				var items int
				size, items = t.block(item, space.size(), int(s.left[kind]))
				weight *= math.Sqrt(float64(items))
			}
			// An item that neither sinks nor reaches a far side of its space touches with half its surface at most.
			most, behind := 1.0, s.stripCost(space)
			if !s.drops && !s.flat && (size + ones).within(space.size()) {
				most = 0.5
			}
			if float64(weight*(most+bonus))-behind <= toBeat(best, floor) || !s.admits(space, item) {
				continue
			}
			at := s.settled(space, size)
			if m := (move{s.placeOf(i, way), at, float64(weight*s.snugness(at)) - behind}); m.rating > toBeat(best, floor) {
				best = enter(best, m)
			}
		}
	}
	return best
}

// stacks reports whether it matters what an item rests on.
func (r *rules) stacks() bool { return r.drops || !r.flat && (!r.picks || r.config.Support > 0) }

// stripCost outweighs all else, so that a strip is filled from its near end.
func (r *rules) stripCost(space box) float64 {
	if r.goal != Strip {
		return 0
	}
	return float64(2 * space.lo.at(x))
}

// shares returns those of the item's surface that touches, and of its base that rests.
func (s *state) shares(at box) (touching, resting float64) {
	size := at.size()
	all, below := s.contact(at)
	surface := 2 * size.faces()
	if s.flat {
		all, surface = all-2*size.base(), surface-2*size.base()
	}
	return float64(all) / float64(surface), float64(below) / float64(size.base())
}

func (s *state) snugness(at box) float64 {
	touching, resting := s.shares(at)
	if !s.stacks() {
		return touching
	}
	return touching + float64(forSupport*resting) - forDepth*float64(at.lo.at(z))/float64(s.Container.at(z))
}

func toBeat(best []move, floor float64) float64 {
	if len(best) < cap(best) {
		return floor
	}
	return best[len(best)-1].rating
}

// enter inserts a move into the sorted list, and drops the worst if the list is full. It skips a move to a place that the list has.
func enter(best []move, m move) []move {
	for _, other := range best {
		if other.at == m.at {
			return best
		}
	}
	at := min(len(best), cap(best)-1)
	for best = best[:at+1]; at > 0 && best[at-1].rating < m.rating; at-- {
		best[at] = best[at-1]
	}
	best[at] = m
	return best
}
