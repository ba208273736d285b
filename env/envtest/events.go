package envtest

import (
	"fmt"
	"slices"
	"strings"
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

// checkFaceDown is the converse. Two moves that are made out of sight, and lead to the same kind of
// decision, must show the other seats the same.
func checkFaceDown(t *testing.T, g *env.Game) {
	t.Helper()
	const mostActions = 8
	public := func(e env.Event) bool { return !g.EventKinds[e.Kind].Private && g.EventKinds[e.Kind].FaceDown == "" }
	positions(t, g, 6, 3, func(m *env.Match) {
		actions, shown := slices.Collect(m.Legal.All()), map[string]string{}
		for _, action := range actions[:min(len(actions), mostActions)] {
			next, log := clone(m), env.Log{}
			next.Chance.Log = &log
			next.State.Apply(action, &next.Chance)
			mover := next.State.Legal(next.Legal)
			if mover == env.Nobody || slices.ContainsFunc(log, public) {
				continue
			}
			decision, _, _ := strings.Cut(g.Actions[next.Legal.Nth(next.Legal.Count()-1)], " ")
			for seat := range g.Players {
				if seat == m.Seat {
					continue
				}
				told := fmt.Sprint(seat, mover, decision, slices.Collect(g.Seen(log, seat)))
				view := fmt.Sprintf("%x\n%s", observe(next, seat), next.State.(env.Texter).Text(seat))
				if before, again := shown[told]; again {
					require.Equal(t, before, view, "%s shows seat %d more than it is told after\n%s", g.Actions[action], seat, lazy{m})
				}
				shown[told] = view
			}
		}
	})
}
