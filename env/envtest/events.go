package envtest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
)

// checkEvents takes a few actions in a position, and in one that a seat cannot tell from it.
// Wherever the seat is shown the same afterwards, it must have been told the same, if in another order.
func checkEvents(t *testing.T, g *env.Game) {
	t.Helper()
	const mostActions = 4
	r, told := env.Rand(3), 0
	positions(t, g, 6, sparse(g), func(m *env.Match) {
		seat, heard := r.IntN(g.Players), map[string][]env.Event{}
		for i := 0; i < 2*mostActions && !m.Over(); i++ {
			next, legal, log := clone(m), env.NewMask(len(g.Actions)), env.Log{}
			if i%2 == 1 {
				next.State.Redraw(seat, &env.Chance{Key: r.Uint64()})
			}
			if next.State.Legal(legal) == seat && i >= 2 {
				continue // its own choices are no secret from it
			}
			action := legal.Nth(0)
			if m.Seat != seat {
				action = legal.Pick(&r)
			}
			next.Chance.Log = &log
			next.State.Apply(action, &next.Chance)
			require.True(t, log.Fits(g))
			seen, shown := slices.Collect(g.Seen(log, seat)), fmt.Sprint(string(observe(next, seat)), next.State.(env.Drawer).Picture(seat).Figures)
			if before, again := heard[shown]; again {
				require.ElementsMatch(t, before, seen, "seat %d is told more than it is shown after\n%s", seat, lazy{m})
			}
			heard[shown], told = seen, told+len(seen)
			for _, e := range seen {
				require.NotContains(t, g.Say(e, seat), "{")
			}
		}
	})
	require.Positive(t, told)
}
