// Package envtest is the conformance suite that every game passes.
package envtest

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bot"
)

// Conform checks a configured game against the contract, and the bots that it has with these resources.
func Conform(t *testing.T, g *env.Game, r bot.Resources) {
	t.Helper()
	for name, check := range map[string]func(*testing.T, *env.Game){
		"spec is whole":                 checkSpec,
		"stays within bounds":           checkBounds,
		"every legal action applies":    checkLegalActions,
		"copies and seeds repeat":       checkRepeats,
		"hidden things do not leak":     func(t *testing.T, g *env.Game) { checkRedraws(t, g, r) }, //nolint:thelper // it calls one
		"the menu is sound":             checkMenu,
		"events tell no secrets":        checkEvents,
		"face down is face down":        checkFaceDown,
		"every choice can be clicked":   checkButtons,
		"every move is explained":       checkWords,
		"the ending adds up":            checkEnding,
		"rewinds to a seat's last step": checkRewinds,
		"a phone shows all":             checkPanes,
		"allocates nothing":             checkAllocations,
		"checked positions play to end": checkCorruption,
	} {
		t.Run(name, func(t *testing.T) { check(t, g) })
	}
}

// Lowest always takes the lowest legal action, and Highest the highest.
var (
	Lowest  = env.BotFunc(func(_ env.State, legal env.Mask, _ *env.Rand) int { return legal.Nth(0) })
	Highest = env.BotFunc(func(_ env.State, legal env.Mask, _ *env.Rand) int { return legal.Nth(legal.Count() - 1) })
)

// FastBots returns the game's bots that do not search, and Lowest and Highest.
func FastBots(tb testing.TB, g *env.Game) []env.Bot {
	tb.Helper()
	var bots []env.Bot
	for _, name := range bot.Names(g.Bots) {
		player, err := bot.New(g, name, bot.Resources{})
		require.NoError(tb, err)
		if !env.Searches(player.Bot) {
			bots = append(bots, player.Bot)
		}
	}
	return append(bots, Lowest, Highest)
}

// positions calls visit at every stride-th step of some games, and at their ends.
// Each bot plays one game alone; in the others the bots take turns at random.
func positions(t *testing.T, g *env.Game, games, stride int, visit func(m *env.Match)) {
	t.Helper()
	bots, m, r := FastBots(t, g), env.NewMatch(g), env.Rand(1)
	for seed := range games {
		for m.Deal(uint64(seed)); !m.Over(); {
			if r.IntN(stride) == 0 {
				visit(m)
			}
			bot := bots[r.IntN(len(bots))]
			if seed < len(bots) {
				bot = bots[seed]
			}
			action := m.Ask(t.Context(), bot)
			require.True(t, m.Legal.Has(action), "a bot chose illegal action %d in\n%s", action, lazy{m})
			m.Step(action)
		}
		visit(m)
	}
}

// lazy draws a position only if a message needs it.
type lazy struct{ m *env.Match }

func (l lazy) String() string { return l.m.State.(env.Texter).Text(max(l.m.Seat, 0)) }

// sparse is the stride at which about ten positions of a game are visited.
func sparse(g *env.Game) int { return 1 + g.Memory.LongGame/40 }

func clone(m *env.Match) *env.Match {
	c := env.NewMatch(m.Game)
	c.CopyFrom(m)
	return c
}

func observe(m *env.Match, seat int) []byte {
	row := slices.Repeat([]byte{0xAA}, m.Game.ObsSize) // Observe must overwrite all of it
	m.State.Observe(seat, row)
	return row
}

func pack(tb testing.TB, s env.State) []byte {
	tb.Helper()
	data, err := binary.Append(nil, binary.LittleEndian, s.(env.Storer).Position())
	require.NoError(tb, err)
	return data
}

// PlayOut plays to the end with the bots by turns, and fails if there is none.
func PlayOut(tb testing.TB, m *env.Match, bots []env.Bot) {
	tb.Helper()
	const endless = 1 << 20
	for n := 0; !m.Over(); n++ {
		action := m.Ask(context.Background(), bots[n%len(bots)])
		if n == endless || !m.Legal.Has(action) {
			require.Failf(tb, "the game cannot go on", "action %d at step %d of\n%s", action, n, lazy{m})
		}
		m.Step(action)
	}
}

func checkSpec(t *testing.T, g *env.Game) {
	t.Helper()
	assert.Equal(t, "pass", g.Actions[env.Pass])
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(g.Actions))), len(g.Actions), "action names repeat")
	end, names := 0, map[string]bool{}
	for _, f := range g.Fields {
		assert.Equal(t, end, f.Offset, f.Name)
		assert.False(t, names[f.Name], "%s repeats", f.Name)
		end, names[f.Name] = end+f.Size(), true
	}
	assert.Equal(t, g.ObsSize, end)
	if grid := g.Grid; grid != nil {
		assert.Equal(t, "place 0 0 0", g.Actions[grid.First])
		assert.Equal(t, fmt.Sprintf("place %d %d %d", grid.Orientations-1, grid.Rows-1, grid.Cols-1), g.Actions[grid.First+grid.Orientations*grid.Rows*grid.Cols-1])
	}
}

func checkBounds(t *testing.T, g *env.Game) {
	t.Helper()
	positions(t, g, 12, 1, func(m *env.Match) {
		require.NoError(t, m.State.(env.Storer).Check(), "%s", lazy{m})
		require.True(t, m.Over() || m.Legal.Count() >= 2 || g.ForcedSteps, "a step offers no choice")
		dirty := env.Mask(slices.Repeat([]uint64{math.MaxUint64}, len(m.Legal)))
		m.State.Legal(dirty)
		require.Equal(t, m.Legal, dirty, "Legal keeps some of the mask before")
		for seat := range g.Players {
			requireWithin(t, &g.Layout, observe(m, seat))
			require.LessOrEqual(t, int(m.State.Scores()[seat]), g.MaxScore)
		}
	})
}

func requireWithin(t *testing.T, layout *env.Layout, row []byte) {
	t.Helper()
	for _, f := range layout.Fields {
		if most := slices.Max(row[f.Offset:][:f.Size()]); int(most) > f.Max {
			require.Failf(t, "a field is over its max", "%s is %d, and its max %d", f.Name, most, f.Max)
		}
	}
}

func checkLegalActions(t *testing.T, g *env.Game) {
	t.Helper()
	positions(t, g, 8, sparse(g), func(m *env.Match) {
		for action := range m.Legal.All() {
			next := clone(m)
			next.Step(action)
			require.NoError(t, next.State.(env.Storer).Check(), "after %s in\n%s", g.Actions[action], lazy{m})
			require.NotEqual(t, pack(t, m.State), pack(t, next.State), "%s changes nothing", g.Actions[action])
		}
	})
}

// checkButtons leaves out passes, bids and placements, which the page has other ways to ask for.
func checkButtons(t *testing.T, g *env.Game) {
	t.Helper()
	positions(t, g, 8, 3, func(m *env.Match) {
		var clickable []int
		for _, button := range m.State.(env.Drawer).Picture(max(m.Seat, 0)).Buttons {
			clickable = append(clickable, button.Actions...)
		}
		for action := range m.Legal.All() {
			if verb, _, _ := strings.Cut(g.Actions[action], " "); verb != "pass" && verb != "bid" && verb != "place" {
				require.Contains(t, clickable, action, g.Actions[action])
			}
		}
	})
}

func checkRepeats(t *testing.T, g *env.Game) {
	t.Helper()
	bots := FastBots(t, g)
	positions(t, g, 4, sparse(g), func(m *env.Match) {
		before, a, b := pack(t, m.State), clone(m), clone(m)
		PlayOut(t, a, bots)
		PlayOut(t, b, bots)
		require.Equal(t, pack(t, a.State), pack(t, b.State), "two copies have different futures")
		require.Equal(t, before, pack(t, m.State), "playing a copy changed the original")

		fresh := env.NewMatch(g)
		a.Deal(7)
		fresh.Deal(7)
		require.Equal(t, pack(t, fresh.State), pack(t, a.State), "a deal depends on the game before")
	})
}

func checkRedraws(t *testing.T, g *env.Game, r bot.Resources) {
	t.Helper()
	bots, key := FastBots(t, g), uint64(0)
	for _, name := range []string{"mcts:sims=60", "optimal:nodes=2000", "expert:temperature=1", "mcts:net=expert,sims=8,horizon=4,doubt=0"} {
		if player, err := bot.New(g, name, r); err == nil {
			bots = append(bots, player.Bot)
		}
	}
	redraw := func(m *env.Match, seat int) *env.Match {
		other := clone(m)
		other.State.Redraw(seat, &env.Chance{Key: key})
		other.Seat = other.State.Legal(other.Legal)
		return other
	}
	positions(t, g, 6, sparse(g), func(m *env.Match) {
		for seat := range g.Players {
			key++
			other := redraw(m, seat)
			require.NoError(t, other.State.(env.Storer).Check(), "%s", lazy{m})
			require.Equal(t, observe(m, seat), observe(other, seat), "%s", lazy{m})
			require.Equal(t, m.State.(env.Texter).Text(seat), other.State.(env.Texter).Text(seat))
			require.Equal(t, m.State.(env.Drawer).Picture(seat), other.State.(env.Drawer).Picture(seat))
			require.Equal(t, m.Seat, other.Seat)
			require.Equal(t, m.Prompt(nil, seat, false), other.Prompt(nil, seat, false))
			key++
			require.Equal(t, pack(t, redraw(m, seat).State), pack(t, redraw(other, seat).State), "a redraw depends on what is hidden in\n%s", lazy{m})
			for i := 0; i < len(bots) && seat == m.Seat; i++ {
				require.Equal(t, m.Legal, other.Legal)
				require.Equal(t, m.Ask(t.Context(), bots[i]), other.Ask(t.Context(), bots[i]), "bot %d peeks in\n%s", i, lazy{m})
			}
			other.Settle()
			PlayOut(t, other, bots[:2])
		}
	})
}

// Redraws counts the different positions among 200 redraws, each played to its end.
func Redraws(t *testing.T, m *env.Match, seat int) int {
	t.Helper()
	seen, bots := map[string]bool{}, FastBots(t, m.Game)
	for key := range uint64(200) {
		other := clone(m)
		other.State.Redraw(seat, &env.Chance{Key: key})
		seen[string(pack(t, other.State))] = true
		other.Settle()
		PlayOut(t, other, bots)
	}
	return len(seen)
}

func checkAllocations(t *testing.T, g *env.Game) {
	t.Helper()
	bots, m, row, seed := FastBots(t, g), env.NewMatch(g), make([]byte, g.ObsSize), uint64(0)
	ctx := t.Context()
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for _, bot := range bots {
			seed++
			for m.Deal(seed); !m.Over(); m.Step(m.Ask(ctx, bot)) {
				m.State.Observe(m.Seat, row)
			}
		}
	}))
}

// checkCorruption changes a byte or two of real positions. Whatever Check lets
// through must be safe, since snapshots come from outside.
func checkCorruption(t *testing.T, g *env.Game) {
	t.Helper()
	bots, r, refused := FastBots(t, g), env.Rand(2), 0
	positions(t, g, 6, sparse(g), func(m *env.Match) {
		for range 40 {
			data, other := pack(t, m.State), clone(m)
			for range 1 + r.IntN(2) {
				data[r.IntN(1+r.IntN(len(data)))] += byte([]int{1, -1, 2, r.IntN(256)}[r.IntN(4)])
			}
			_, err := binary.Decode(data, binary.LittleEndian, other.State.(env.Storer).Position())
			require.NoError(t, err)
			if other.State.(env.Storer).Check() != nil {
				refused++
				continue
			}
			Exercise(t, other, bots)
		}
	})
	assert.Positive(t, refused)
}

// Exercise draws and redraws a position for every seat, and plays it to its end.
func Exercise(tb testing.TB, m *env.Match, bots []env.Bot) {
	tb.Helper()
	for seat := range m.Game.Players {
		observe(m, seat)
		require.NotEmpty(tb, m.State.(env.Texter).Text(seat))
		require.NotEmpty(tb, m.State.(env.Drawer).Picture(seat).Figures)
		other := clone(m)
		other.State.Redraw(seat, &env.Chance{})
		other.Settle()
		PlayOut(tb, other, bots[:1])
	}
	m.Settle()
	PlayOut(tb, m, bots)
}
