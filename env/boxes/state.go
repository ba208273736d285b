package boxes

import (
	"iter"

	"longline/env"
	"longline/env/bitset"
)

// full is the score of a container without a gap.
const full = 10_000

func (s *state) Deal(c *env.Chance) {
	r := c.Stream(0)
	if s.starts != nil {
		s.beginInstance(r.IntN(len(s.starts)))
		return
	}
	s.empty()
	s.takeSource()
	s.dealItems(&r, 0)
	s.begin(c)
}

func (s *state) beginInstance(i int) {
	s.empty()
	s.takeInstance(i)
	s.begin(&env.Chance{})
}

func (s *state) empty() {
	clear(s.boxes[:s.Placed])
	clear(s.log[:s.Placed])
	clear(s.spaces())
	*s.progress = progress{}
}

func (s *state) takeSource() {
	s.Kinds, s.Items, s.Container = uint16(s.config.Items), uint16(s.config.Items), s.asPlayed(s.container)
}

// begin readies items that have just been dealt.
func (s *state) begin(c *env.Chance) {
	s.openContainer()
	s.goOn(c)
}

func (s *state) openContainer() {
	clear(s.spaces())
	s.room[0], s.Spaces, s.Closed = box{hi: s.Container}, 1, s.Placed
}

// goOn ends the episode, or opens another container, if nothing can be placed.
func (s *state) goOn(c *env.Chance) {
	s.skipSpent()
	switch {
	case s.Placed == s.Items:
		s.Over = true
	case s.canGoOn():
	case s.goal == Bins:
		c.Tell(closed, env.Nobody, 0, int(s.Bins))
		s.openContainer()
	default:
		c.Tell(stuck, env.Nobody, 0, int(s.Items-s.Placed))
		s.Over = true
	}
}

func (s *state) skipSpent() {
	for s.Next < s.Kinds && s.left[s.Next] == 0 && s.Placed < s.Items {
		s.Next++
	}
}

// inView yields each kind that is in view, and how many of its items are.
func (s *state) inView() iter.Seq2[int, int] {
	return func(yield func(kind, count int) bool) {
		for kind, items := int(s.Next), s.ahead+1; items > 0 && kind < int(s.Kinds); kind++ {
			count := min(int(s.left[kind]), items)
			if items -= count; count > 0 && !yield(kind, count) {
				return
			}
		}
	}
}

// pickOf is the action that picks the kind, or one that is never legal.
func (s *state) pickOf(kind int) int {
	action := s.firstPick
	for other := range s.inView() {
		if other == kind {
			return action
		}
		action++
	}
	return env.Pass
}

func (s *state) picking() bool { return s.picks && s.Picked == 0 }

// inHand is the kind to place.
func (s *state) inHand() int {
	if s.picks {
		return int(s.Picked) - 1
	}
	return int(s.Next)
}

func (s *state) canGoOn() bool {
	for kind := range s.inView() {
		if fits := s.fits(kind); fits || !s.picks {
			return fits
		}
	}
	return false
}

func (s *state) fits(kind int) bool {
	for way := range bitset.Ones(uint64(s.allowed[kind])) {
		size := s.sizes[kind].turned(way)
		for _, space := range s.spaces() {
			if size.within(space.size()) && s.admits(space, size) {
				return true
			}
		}
	}
	return false
}

func (r *rules) placeOf(space, way int) int { return 1 + r.turns*space + way }

func (s *state) Legal(m env.Mask) int {
	m.Clear()
	switch {
	case s.Over:
		return env.Nobody
	case s.picking():
		action := s.firstPick
		for kind := range s.inView() {
			if s.fits(kind) {
				m.Add(action)
			}
			action++
		}
	default:
		for way := range bitset.Ones(uint64(s.allowed[s.inHand()])) {
			size := s.sizes[s.inHand()].turned(way)
			for i, space := range s.spaces() {
				if size.within(space.size()) && s.admits(space, size) {
					m.Add(s.placeOf(i, way))
				}
			}
		}
	}
	return 0
}

// boxOf is where a legal action puts the item in hand.
func (s *state) boxOf(action int) box {
	return s.settled(s.room[(action-1)/s.turns], s.sizes[s.inHand()].turned((action-1)%s.turns))
}

func (s *state) Apply(action int, c *env.Chance) {
	if s.picking() {
		s.pick(action-s.firstPick, c)
	} else {
		s.place(action, c)
	}
}

func (s *state) pick(slot int, c *env.Chance) {
	for kind := range s.inView() {
		if slot == 0 {
			s.Picked = uint16(kind + 1)
			c.Tell(picked, 0, kind, 0)
			return
		}
		slot--
	}
}

func (s *state) place(action int, c *env.Chance) {
	kind, at := s.inHand(), s.boxOf(action)
	s.Bins += uint16(bitset.Bit(s.Closed == s.Placed))
	s.boxes[s.Placed], s.log[s.Placed] = at, placing{uint16(kind), uint16(action), s.Bins - 1}
	s.Placed, s.Picked, s.Length = s.Placed+1, 0, max(s.Length, uint16(at.hi.at(x)))
	s.Volume += int64(at.size().volume())
	s.left[kind]--
	s.Spaces = uint16(len(s.carve(s.spaces(), at)))
	c.Tell(packed, 0, kind, int(s.Items-s.Placed))
	s.goOn(c)
}

func (s *state) Scores() env.Scores {
	switch {
	case s.goal == Fill:
		return env.Scores{int16(full * s.Volume / int64(s.Container.volume()))}
	case s.goal == Bins:
		return env.Scores{-int16(s.Bins)}
	case s.Over && s.Placed < s.Items:
		return env.Scores{-longest}
	}
	return env.Scores{-int16(s.Length)}
}

func (s *state) Outcome() env.Outcome { return env.Outcome{Winners: 1} }
