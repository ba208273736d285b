package kalapaniikki

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
)

func TestTheTablesFindWhatTryingEachPoseDoes(t *testing.T) {
	r, err := newRules(Defaults())
	require.NoError(t, err)
	pieces, tables, random := slices.Concat(r.gear, r.cards), slices.Concat(r.gearFits, r.cardFits), env.Rand(1)
	for i := range pieces {
		for range 100 {
			free := (random.Uint64() | random.Uint64() | random.Uint64()) & usable(slotChoices-1)
			var want places
			for at := range pieces[i].Placements(free) {
				env.Mask(want[:]).Add(placeIndex(at))
				require.EqualValues(t, at.Cells, tables[i].covered(placeIndex(at)))
			}
			require.Equal(t, want, tables[i].on(free), "piece %d on %025b", i, free)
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
