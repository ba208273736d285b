package boxes

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
)

// cuboid is a corner and a size, in plain numbers.
type cuboid struct{ at, size [3]int }

func (c cuboid) cells() (all [][3]int) {
	for i := range c.size[0] * c.size[1] * c.size[2] {
		all = append(all, [3]int{c.at[0] + i%c.size[0], c.at[1] + i/c.size[0]%c.size[1], c.at[2] + i/c.size[0]/c.size[1]})
	}
	return all
}

// grid plays the rules cell by cell, in a small container.
type grid struct {
	Config
	sides [3]int
	taken map[[3]int]bool
}

func (g *grid) empty(c cuboid) bool {
	for axis, side := range g.sides {
		if c.at[axis] < 0 || c.at[axis]+c.size[axis] > side {
			return false
		}
	}
	return !slices.ContainsFunc(c.cells(), func(cell [3]int) bool { return g.taken[cell] })
}

func (g *grid) canGrow(c cuboid) bool {
	for side := range 6 {
		grown := c
		grown.size[side/2]++
		grown.at[side/2] -= side % 2
		if g.empty(grown) {
			return true
		}
	}
	return false
}

func (g *grid) spaces() (spaces []cuboid) {
	cells := cuboid{size: g.sides}.cells()
	for _, at := range cells {
		for _, far := range cells {
			c := cuboid{at, [3]int{far[0] - at[0] + 1, far[1] - at[1] + 1, far[2] - at[2] + 1}}
			if slices.Min(c.size[:]) > 0 && (!g.Drop || far[2] == g.sides[2]-1) && g.empty(c) && !g.canGrow(c) {
				spaces = append(spaces, c)
			}
		}
	}
	key := func(c cuboid) []int { return []int{c.at[2], c.at[0], c.at[1], c.size[2], c.size[0], c.size[1]} }
	slices.SortFunc(spaces, func(a, b cuboid) int { return slices.Compare(key(a), key(b)) })
	return spaces
}

// places returns where each legal action puts the item.
func (g *grid) places(item [3]int) map[string]cuboid {
	places, ways := map[string]cuboid{}, map[string]int{"any": 6, "upright": 2, "never": 1}[g.Turn]
	if len(g.Container) == 2 {
		ways = min(ways, 2)
	}
	for i, space := range g.spaces() {
		var sizes [][3]int
		for way, order := range []string{"123", "213", "132", "312", "231", "321"}[:ways] {
			c := cuboid{space.at, [3]int{item[order[0]-'1'], item[order[1]-'1'], item[order[2]-'1']}}
			again := slices.Contains(sizes, c.size)
			if sizes = append(sizes, c.size); again || c.size[0] > space.size[0] || c.size[1] > space.size[1] || c.size[2] > space.size[2] {
				continue
			}
			for g.Drop && g.empty(cuboid{[3]int{c.at[0], c.at[1], c.at[2] - 1}, c.size}) {
				c.at[2]--
			}
			if g.restsOn(c) >= g.Support*float64(c.size[0]*c.size[1]) {
				places[fmt.Sprintf("place %d %d", i, way)] = c
			}
		}
	}
	return places
}

func (g *grid) restsOn(c cuboid) (cells float64) {
	for _, cell := range (cuboid{[3]int{c.at[0], c.at[1], c.at[2] - 1}, [3]int{c.size[0], c.size[1], 1}}).cells() {
		if cell[2] < 0 || g.taken[cell] {
			cells++
		}
	}
	return cells
}

func plain(v vec) [3]int { return [3]int{v.at(x), v.at(y), v.at(z)} }

func TestSpacesAndMovesAreThoseOfAGridOfCells(t *testing.T) {
	r := env.Rand(1)
	for seed := range uint64(60) {
		c := Defaults()
		c.Goal, c.Items, c.Spaces, c.Drop, c.Support = Bins, 14, mostSpaces, r.IntN(2) == 0, []float64{0, 0, 0.5, 1}[r.IntN(4)]
		c.Turn, c.Source = []string{"any", "any", "upright", "never"}[r.IntN(4)], []string{"random", "cut"}[r.IntN(2)]
		c.Container = []int{4 + r.IntN(3), 4 + r.IntN(2), 4}[:min(2+r.IntN(4), 3)]
		game, err := New(c)
		require.NoError(t, err)
		m, g := env.NewMatch(game), grid{c, plain(vecOf(c.Container)), map[[3]int]bool{}}
		m.Deal(seed)
		s, bins := m.State.(*state), 1
		for _, item := range slices.Clone(s.sizes) {
			places := g.places(plain(item))
			if len(places) == 0 {
				clear(g.taken)
				places, bins = g.places(plain(item)), bins+1
			}
			var spaces []cuboid
			for _, space := range s.spaces() {
				spaces = append(spaces, cuboid{plain(space.lo), plain(space.size())})
			}
			require.Equal(t, g.spaces(), spaces, "%+v", c)
			require.Len(t, places, m.Legal.Count(), "%+v", c)
			for _, name := range game.Names(m.Legal) {
				require.Contains(t, places, name)
			}
			action := m.Legal.Pick(&r)
			m.Step(action)
			at, want := s.boxes[s.Placed-1], places[game.Actions[action]]
			require.Equal(t, want, cuboid{plain(at.lo), plain(at.size())})
			for _, cell := range want.cells() {
				g.taken[cell] = true
			}
		}
		require.True(t, m.Over())
		require.Equal(t, env.Scores{int16(-bins)}, s.Scores())
	}
}
