package boxes

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
	"longline/env/raw"
)

const (
	choices = 6
	// whole is the feature for a share of 1.
	whole = 32
)

// probes are boxes, in tenths of the container's sides. How many spaces would hold each says how much room is of use.
var probes = [...][3]int{{2, 2, 2}, {3, 3, 3}, {4, 4, 4}, {5, 5, 5}, {5, 5, 2}, {4, 4, 2}, {5, 3, 3}, {3, 5, 3}}

// features are those of one choice.
type features struct {
	Behind   uint8              `doc:"how far heuristic rates it below the first choice, as a share of that one's rating"`
	Touching uint8              `doc:"the share of the item's surface that touches"`
	Resting  uint8              `doc:"the share of its base that rests on something"`
	Corner   [3]uint8           `doc:"its corner, as shares of the container's sides"`
	Size     [3]uint8           `doc:"its sides, likewise"`
	Top      uint8              `doc:"the height of its top, likewise"`
	Trapped  uint8              `doc:"the empty volume right below it, in 256ths of the container's"`
	Platform uint8              `doc:"the largest floor of a space that then starts at the height of its top, as a share of the container's"`
	Largest  uint8              `doc:"the volume of the largest space that is left, as a share of the container's"`
	Spaces   uint8              `doc:"how many spaces are left"`
	Room     [len(probes)]uint8 `doc:"how many of them hold each of eight boxes, from a fifth to half of the container's sides"`
}

func (r *rules) menu() *env.Menu {
	m := &env.Menu{Choices: prose.Named("move", prose.Numbers(1, choices)...), Offer: offer}
	limits := map[string]int{"trapped": 255, "spaces": r.config.Spaces, "room": r.config.Spaces}
	for _, name := range []string{"behind", "touching", "resting", "corner", "size", "top", "platform", "largest"} {
		limits[name] = whole
	}
	for _, number := range prose.Numbers(1, choices) {
		m.AddStruct("move"+number+"_", features{}, limits)
	}
	m.Add("filled", whole, "the share of the open container that is filled")
	m.Add("left", 255, "items still to pack; 255 at most")
	m.Add("picking", 1, "1 if the choices are kinds to pick, each described by its best place")
	return m
}

func share(part, of int) uint8 { return uint8(min((whole*part+of/2)/of, whole)) }

func offer(st env.State, _ env.Mask, actions []int16, row []byte) {
	s := st.(*state)
	best, size := s.rank(0, make([]move, 0, choices)), (len(row)-3)/choices
	clear(row)
	for i := range actions {
		actions[i] = env.NotOffered
	}
	for i, m := range best {
		actions[i] = int16(m.action)
		if len(best) > 1 {
			s.describe(m, best[0].rating, raw.At[features](row, i*size))
		}
	}
	volume := 0
	for _, at := range s.inside() {
		volume += at.size().volume()
	}
	rest := row[choices*size:]
	rest[0], rest[1], rest[2] = share(volume, s.frame().volume()), uint8(min(s.Items-s.Placed, 255)), bitset.Bit(s.picking())
}

// frame is the container. A strip is cut off at its used length plus its width.
func (s *state) frame() vec {
	if s.goal == Strip {
		return s.Container.with(x, min(int(s.Length)+s.Container.at(y), longest))
	}
	return s.Container
}

func (s *state) describe(m move, bestRating float64, f *features) {
	frame, size := s.frame(), m.at.size()
	touching, resting := s.shares(m.at)
	f.Behind = uint8(whole * min((bestRating-m.rating)/max(bestRating, -bestRating, 1e-30), 1))
	f.Touching, f.Resting, f.Top = uint8(whole*touching), uint8(whole*resting), share(m.at.hi.at(z), frame.at(z))
	for axis := range 3 {
		f.Corner[axis], f.Size[axis] = share(m.at.lo.at(axis), frame.at(axis)), share(size.at(axis), frame.at(axis))
	}
	shaft := box{m.at.lo.with(z, 0), m.at.hi.with(z, m.at.lo.at(z))}
	trapped := shaft.size().volume()
	for _, other := range s.inside() {
		if other.meets(shaft) {
			trapped -= other.shared(shaft).volume()
		}
	}
	f.Trapped = uint8(min((256*trapped+frame.volume()-1)/frame.volume(), 255))

	var room [mostSpaces]box
	spaces := s.carve(room[:copy(room[:], s.spaces()):len(s.room)], m.at)
	f.Spaces = uint8(min(len(spaces), 255))
	platform, largest := 0, 0
	for _, space := range spaces {
		largest = max(largest, space.size().least(frame).volume())
		if space.lo.at(z) == m.at.hi.at(z) {
			platform = max(platform, space.size().least(frame).base())
		}
	}
	f.Platform, f.Largest = share(platform, frame.base()), share(largest, frame.volume())
	for i, tenths := range probes {
		probe, count := newVec(tenths[x]*frame.at(x)/10, tenths[y]*frame.at(y)/10, tenths[z]*frame.at(z)/10), 0
		for _, space := range spaces {
			count += int(bitset.Bit(probe.within(space.size())))
		}
		f.Room[i] = uint8(min(count, 255))
	}
}
