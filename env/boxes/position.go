package boxes

import (
	"reflect"
	"slices"

	"longline/env"
	"longline/env/raw"
)

type progress struct {
	// Container is as it is played, and Volume is that of all the items that are in.
	Container vec
	Volume    int64
	Instance  uint32
	// Of the Items, so many are Placed, and of those so many lie in containers that are Closed.
	Kinds, Items, Placed, Closed uint16
	// Bins counts the containers that hold anything, and Length is the greatest x that an item reaches.
	Bins, Length uint16
	// Next is the first kind of which any is left, and Picked the one that is to be placed, plus 1.
	Next, Picked uint16
	Spaces       uint16
	Over         bool
}

// placing is what is kept of a placed item beside its box.
type placing struct{ kind, action, bin uint16 }

// state is a view of a position, whose size follows the config. What is not in use is 0.
type state struct {
	*rules
	*progress
	// These have an entry for each kind: its size, its distinct orientations, and how many are left.
	sizes   []vec
	allowed []uint8
	left    []uint16
	// These have one for each item, in the order placed.
	boxes []box
	log   []placing

	room     []box // for the spaces
	position any
}

func (s *state) spaces() []box { return s.room[:s.Spaces] }

// inside is the items of the open container.
func (s *state) inside() []box { return s.boxes[s.Closed:s.Placed] }

// positionType is a struct with an array of numbers for each of a state's slices.
func (r *rules) positionType() reflect.Type {
	array := func(name string, number any, count int) reflect.StructField {
		return reflect.StructField{Name: name, Type: reflect.ArrayOf(count, reflect.TypeOf(number))}
	}
	return reflect.StructOf([]reflect.StructField{
		{Name: "Progress", Type: reflect.TypeFor[progress]()},
		array("Spaces", vec(0), 2*r.config.Spaces), array("Sizes", vec(0), r.mostKinds), array("Boxes", vec(0), 2*r.mostItems),
		array("Log", uint16(0), 3*r.mostItems), array("Left", uint16(0), r.mostKinds), array("Allowed", uint8(0), r.mostKinds),
	})
}

// numbers returns the memory of a position's ith field.
func numbers[T any](position reflect.Value, i int) []T {
	field := position.Field(i)
	return field.Slice(0, field.Len()).Interface().([]T)
}

func (r *rules) newStates(positionType reflect.Type) func(n int) []env.State {
	return func(n int) []env.State {
		positions, states := reflect.MakeSlice(reflect.SliceOf(positionType), n, n), env.States(state{rules: r})(n)
		for i, st := range states {
			s, p := st.(*state), positions.Index(i)
			s.position, s.progress = p.Addr().Interface(), p.Field(0).Addr().Interface().(*progress)
			s.room, s.sizes, s.boxes = raw.Slice[box](raw.Bytes(numbers[vec](p, 1))), numbers[vec](p, 2), raw.Slice[box](raw.Bytes(numbers[vec](p, 3)))
			s.log, s.left, s.allowed = raw.Slice[placing](raw.Bytes(numbers[uint16](p, 4))), numbers[uint16](p, 5), numbers[uint8](p, 6)
		}
		return states
	}
}

func (s *state) Position() any { return s.position }

func (s *state) CopyFrom(other env.State) {
	from := other.(*state)
	placed, spaces := min(int(max(s.Placed, from.Placed)), len(s.log)), min(int(max(s.Spaces, from.Spaces)), len(s.room))
	*s.progress = *from.progress
	copy(s.sizes, from.sizes)
	copy(s.allowed, from.allowed)
	copy(s.left, from.left)
	copy(s.boxes[:placed], from.boxes)
	copy(s.log[:placed], from.log)
	copy(s.room[:spaces], from.room)
}

// Check packs the position's items again, and compares.
func (s *state) Check() error {
	var c env.Checks
	again := s.newStates(reflect.TypeOf(s.position).Elem())(1)[0].(*state)
	if !c.That(int(s.Placed) <= len(s.log) && again.takeItemsOf(s), "its items are not those of the config") {
		return c.Err
	}
	again.begin(&env.Chance{})
	legal := env.NewMask(s.firstPick + s.slots)
	take := func(action int) {
		if again.Legal(legal); c.That(c.Err == nil && legal.Has(action), "an item cannot lie so") {
			again.Apply(action, &env.Chance{})
		}
	}
	for _, p := range s.log[:s.Placed] {
		if s.picks {
			take(again.pickOf(int(p.kind)))
		}
		take(int(p.action))
	}
	if s.Picked > 0 {
		take(again.pickOf(int(s.Picked) - 1))
	}
	c.That(reflect.DeepEqual(s.position, again.position), "the packing does not add up")
	return c.Err
}

// takeItemsOf deals what the other state was dealt, if the config can deal that.
func (s *state) takeItemsOf(other *state) bool {
	if s.starts != nil {
		if int(other.Instance) < len(s.starts) {
			s.takeInstance(int(other.Instance))
		}
		return s.Items > 0
	}
	s.takeSource()
	for kind, size := range other.sizes[:s.Kinds] {
		s.sizes[kind], s.left[kind], s.allowed[kind] = size, 1, size.distinct(s.ways)
	}
	return !slices.ContainsFunc(s.sizes[:s.Kinds], func(size vec) bool {
		return size&^(longest*ones) != 0 || !ones.within(size) || !size.within(s.largestDealt())
	})
}
