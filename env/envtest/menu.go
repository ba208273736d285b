package envtest

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
)

// Offer returns what the game's menu offers in the match.
func Offer(m *env.Match) (actions []int16, features []byte) {
	menu := m.Game.Menu
	actions, features = make([]int16, len(menu.Choices)), slices.Repeat([]byte{0xAA}, menu.ObsSize) // all must be overwritten
	menu.Offer(m.State, m.Legal, actions, features)
	return actions, features
}

func checkMenu(t *testing.T, g *env.Game) {
	t.Helper()
	if g.Menu == nil {
		return
	}
	positions(t, g, 6, 2, func(m *env.Match) {
		if m.Over() {
			return
		}
		actions, features := Offer(m)
		offered := env.NewMask(len(g.Actions))
		for _, action := range actions {
			if action != env.NotOffered {
				require.True(t, m.Legal.Has(int(action)) && !offered.Has(int(action)), "action %d is illegal or offered twice in\n%s", action, lazy{m})
				offered.Add(int(action))
			}
		}
		require.Positive(t, offered.Count(), "%s", lazy{m})
		requireWithin(t, &g.Menu.Layout, features)

		other := clone(m)
		other.State.Redraw(m.Seat, &env.Chance{Key: uint64(m.Moves)})
		otherActions, otherFeatures := Offer(other)
		require.True(t, slices.Equal(actions, otherActions) && slices.Equal(features, otherFeatures), "the menu peeks in\n%s", lazy{m})
		require.Zero(t, testing.AllocsPerRun(1, func() { g.Menu.Offer(m.State, m.Legal, actions, features) }))
	})
}
