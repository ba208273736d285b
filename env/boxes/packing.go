package boxes

import (
	"math"

	"longline/env"
	"longline/env/bitset"
)

// Packing is an episode's result, for people and their programs.
type Packing struct {
	Name      string `json:"name"`
	Goal      string `json:"goal"`
	Container []int  `json:"container"`
	Items     int    `json:"items"`
	// Fill is the share of the containers, or of the length that is used, that the items take.
	Fill   float64 `json:"fill"`
	Bins   int     `json:"bins"`
	Length int     `json:"length"`
	// Bound is a fill that no packing exceeds, or so few bins or so short a length that none needs less.
	Bound      float64     `json:"bound"`
	Placements []Placement `json:"placements"`
	Left       []Leftover  `json:"left"`
}

// Leftover is so many items of a kind that are not packed.
type Leftover struct {
	Item  int    `json:"item"`
	Name  string `json:"name,omitempty"`
	Count int    `json:"count"`
}

// Placement is where one item lies. Item is the index of its kind, and Size is as it is turned.
type Placement struct {
	Item int    `json:"item"`
	Name string `json:"name,omitempty"`
	Bin  int    `json:"bin"`
	At   []int  `json:"at"`
	Size []int  `json:"size"`
}

// PackingOf describes a state of this game.
func PackingOf(st env.State) Packing {
	s := st.(*state)
	in := s.instance()
	p := Packing{
		Name: in.Name, Goal: s.goal, Container: in.Container, Items: int(s.Items), Bins: int(s.Bins), Length: int(s.Length),
		Fill: s.fill(), Bound: s.bound(), Placements: []Placement{}, Left: []Leftover{},
	}
	for i, at := range s.boxes[:s.Placed] {
		kind := int(s.log[i].kind)
		p.Placements = append(p.Placements, Placement{kind, s.nameOf(s.Instance, kind), int(s.log[i].bin), s.sides(at.lo), s.sides(at.size())})
	}
	for kind, count := range s.left {
		if count > 0 {
			p.Left = append(p.Left, Leftover{kind, s.nameOf(s.Instance, kind), int(count)})
		}
	}
	return p
}

func (s *state) fill() float64 {
	used := s.Container.volume() * int(s.Bins)
	if s.goal == Strip {
		used = s.Container.with(x, int(s.Length)).volume()
	}
	return float64(s.Volume) / float64(max(used, 1))
}

// bound rests on the items' volume, and on the items that are too large to share a container, or to lie side by side in a strip.
func (s *state) bound() float64 {
	counts := append([]uint16{}, s.left...)
	for _, p := range s.log[:s.Placed] {
		counts[p.kind]++
	}
	volume, lonely, inLine, longestItem := 0, 0, 0, 0
	for kind, count := range counts {
		least := longest * ones
		for way := range bitset.Ones(uint64(s.allowed[kind])) {
			if size := s.sizes[kind].turned(way); size.within(s.Container) {
				least = least.least(size)
			}
		}
		if count == 0 || !least.within(s.Container) {
			continue
		}
		volume, longestItem = volume+int(count)*s.sizes[kind].volume(), max(longestItem, least.at(x))
		if 2*least.at(y) > s.Container.at(y) && 2*least.at(z) > s.Container.at(z) {
			inLine += int(count) * least.at(x)
			lonely += int(count) * int(bitset.Bit(2*least.at(x) > s.Container.at(x)))
		}
	}
	atLeast := func(each int) int { return (volume + each - 1) / each }
	switch s.goal {
	case Bins:
		return float64(max(atLeast(s.Container.volume()), lonely))
	case Strip:
		return float64(max(atLeast(s.Container.with(x, 1).volume()), inLine, longestItem))
	}
	return math.Min(float64(volume)/float64(s.Container.volume()), 1)
}

// MostMoves is how many it takes to pack all the items of all the instances of this game.
func MostMoves(g *env.Game) (moves int) {
	r := g.NewStates(1)[0].(*state).rules
	for _, start := range r.starts {
		moves += start.items * int(1+bitset.Bit(r.picks))
	}
	return moves
}
