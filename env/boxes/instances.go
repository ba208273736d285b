package boxes

import (
	"errors"
	"fmt"
	"slices"

	"longline/env/bitset"
	"longline/env/prose"
	"longline/env/supply"
)

// Instance is one packing problem, as users write it.
type Instance struct {
	Version   int    `json:"version,omitempty" min:"1" max:"1"`
	Name      string `json:"name,omitempty"`
	Container []int  `json:"container,omitempty" min:"1" max:"32767" doc:"the config's if absent"`
	Items     []Item `json:"items" need:"true"`
}

// Item is so many copies of one kind.
type Item struct {
	Name  string `json:"name,omitempty"`
	Size  []int  `json:"size" min:"1" max:"32767" need:"true"`
	Count *int   `json:"count,omitempty" min:"0" max:"2000" doc:"1 if absent"`
	Turn  any    `json:"turn,omitempty" doc:"any, upright, never, or three flags for the sides that may be the height; the config's if absent"`
}

// start is an instance that has been checked.
type start struct {
	container vec
	items     int
	// These have an entry for each kind.
	sizes  []vec
	counts []uint16
	ways   []uint8
}

const longestName = 200

// Turns are the words for how an item may be turned.
var Turns = []string{"any", "upright", "never"}

func (r *rules) openInstances() error {
	instances := r.config.Instances
	r.starts = make([]start, len(instances))
	return supply.ReadEach(instances, func(in *Instance) string { return in.Name }, func(i int) error {
		in, sides := &instances[i], instances[i].Container
		if sides == nil {
			sides = r.config.Container
		}
		switch {
		case sides == nil:
			return errors.New(`it has no container: give its length, width and height, as in --set "container=[120,80,100]", or as container in the config`)
		case len(sides) != 2 && len(sides) != 3:
			return fmt.Errorf("its container has %d sides, but must have 2 or 3", len(sides))
		case i > 0 && r.flat != (len(sides) == 2):
			return fmt.Errorf("its container has %d sides, but that of the first instance has %d", len(sides), r.axes())
		case len(in.Items) > MostKinds:
			return fmt.Errorf("it has %d kinds of item, over the limit of %d", len(in.Items), MostKinds)
		case len(in.Name) > longestName:
			return fmt.Errorf("its name is over the limit of %d bytes", longestName)
		}
		r.flat, r.starts[i].container = len(sides) == 2, vecOf(sides)
		return r.readItems(in.Items, &r.starts[i], slices.Max(sides))
	})
}

func (r *rules) readItems(items []Item, to *start, side int) error {
	for i := range items {
		if err := r.readItem(&items[i], to); err != nil {
			return fmt.Errorf("items[%d]%s: %w", i, supply.Named(items[i].Name), err)
		}
		side = max(side, slices.Max(items[i].Size))
	}
	switch {
	case to.items == 0:
		return errors.New("it has no items")
	case to.items > MostItems:
		return fmt.Errorf("it has %d items, over the limit of %d", to.items, MostItems)
	}
	r.widen(len(items), to.items, side)
	return nil
}

func (r *rules) readItem(item *Item, to *start) error {
	switch {
	case len(item.Size) != r.axes():
		return fmt.Errorf("its size has %d sides, but the container has %d: either both have a height, or neither", len(item.Size), r.axes())
	case len(item.Name) > longestName:
		return fmt.Errorf("its name is over the limit of %d bytes", longestName)
	}
	ways, err := r.readTurn(item.Turn)
	if err != nil {
		return err
	}
	size, count, fits := vecOf(item.Size), 1, false
	if item.Count != nil {
		count = *item.Count
	}
	for way := range bitset.Ones(uint64(ways)) {
		if count > 0 {
			r.shortest = r.shortest.least(size.turned(way))
		}
		fits = fits || size.turned(way).within(r.asPlayed(to.container))
	}
	if !fits && count > 0 && r.goal != Fill {
		return fmt.Errorf("it is %s, and fits no empty container of %s in a way that it may be turned", r.spell(size), r.spell(r.asPlayed(to.container)))
	}
	to.items += count
	to.sizes, to.counts, to.ways = append(to.sizes, size), append(to.counts, uint16(count)), append(to.ways, size.distinct(ways))
	return nil
}

// readTurn returns the set of the orientations that are allowed. Each pair of them has the same side as its height.
func (r *rules) readTurn(turn any) (ways uint8, err error) {
	if turn == nil {
		turn = r.config.Turn
	}
	flags, listed := turn.([]any)
	if at := prose.Find(Turns, fmt.Sprint(turn)); at >= 0 && r.flat {
		return []uint8{0b11, 0b11, 1}[at], nil
	} else if at >= 0 {
		return []uint8{0b111111, 0b11, 1}[at], nil
	}
	for side := 0; listed && side < len(flags); side++ {
		at := prose.Find([]string{"0", "1", "false", "true", "no", "yes"}, fmt.Sprint(flags[side]))
		if listed = at >= 0 && len(flags) == 3; listed {
			ways |= uint8(at%2) * []uint8{0b110000, 0b1100, 0b11}[side]
		}
	}
	switch {
	case r.flat && listed:
		return 0, errors.New("turn is a list of the sides that may be the height, but a flat item has no height: give any or never")
	case !listed || ways == 0:
		return 0, fmt.Errorf("turn is %.80s, but must be any, upright, never, or three flags of which at least one is true", fmt.Sprint(turn))
	}
	return ways, nil
}

func (r *rules) spell(size vec) string { return prose.Joined(r.sides(size), "×") }

// instance is the one that is played.
func (s *state) instance() Instance {
	if s.starts != nil {
		in := s.config.Instances[s.Instance]
		in.Container = s.sides(s.starts[s.Instance].container)
		return in
	}
	return Instance{Container: s.sides(s.container), Items: prose.Each(s.sizes[:s.Kinds], func(size vec) Item { return Item{Size: s.sides(size)} })}
}

// nameOf is what the instance calls a kind, which may be nothing.
func (r *rules) nameOf(instance uint32, kind int) string {
	if r.starts == nil {
		return ""
	}
	return r.config.Instances[instance].Items[kind].Name
}

func (s *state) takeInstance(i int) {
	from := &s.starts[i]
	s.Instance, s.Kinds, s.Items, s.Container = uint32(i), uint16(len(from.sizes)), uint16(from.items), s.asPlayed(from.container)
	clear(s.sizes[copy(s.sizes, from.sizes):])
	clear(s.left[copy(s.left, from.counts):])
	clear(s.allowed[copy(s.allowed, from.ways):])
}
