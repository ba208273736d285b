package kalapaniikki

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
)

// withANewFish has one shape that the default content lacks.
func withANewFish(t *testing.T) *rules {
	t.Helper()
	c := Defaults()
	c.Content.Fish[0].Shape = []string{"#####", "#...."}
	r, err := newRules(c)
	require.NoError(t, err)
	return r
}

func TestOnlyNewShapesTakeMemoryForTables(t *testing.T) {
	usual, err := newRules(Defaults())
	require.NoError(t, err)
	other := withANewFish(t)
	require.Same(t, usual.gearFits[0], other.gearFits[0])
	require.Zero(t, usual.ownFits)
	require.InDelta(t, 2*5<<10, other.tableSize()-usual.tableSize(), 100, "the fish, with and without an arrow")
}

func TestTheTablesFindWhatTryingEachPoseDoes(t *testing.T) {
	r := withANewFish(t)
	pieces, tables, random := slices.Concat(r.gear, r.cards), slices.Concat(r.gearFits, r.cardFits), env.Rand(1)
	for i := range pieces {
		for range 100 {
			a, b, c := random.Uint64(), random.Uint64(), random.Uint64()
			free := (a | b | c) & usable(slotChoices-1)
			var want, found places
			for at := range pieces[i].Placements(free) {
				env.Mask(want[:]).Add(placeIndex(at))
				require.EqualValues(t, at.Cells, tables[i].covered(placeIndex(at)))
			}
			tables[i].find(free, &found)
			require.Equal(t, want, found, "piece %d on %025b", i, free)
		}
	}
}

// Content moves the first place action, so every offset in a word is tried.
func TestEachPlaceIsOfferedAsItsAction(t *testing.T) {
	const count = polyomino.Orientations * squares
	for first := 1; first < 130; first++ {
		for place := range count {
			var one places
			env.Mask(one[:]).Add(place)
			m := env.NewMask(first + count)
			m.Add(env.Pass)
			one.offer(m, first)
			require.Equal(t, []int{env.Pass, first + place}, slices.Collect(m.All()))
		}
	}
}
