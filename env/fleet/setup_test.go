package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
)

func TestTheCardsHaveThePrintedFigures(t *testing.T) {
	tb := newRig(t, 4, "english")
	assert.Equal(t, [boatKinds]Boat{{20, 1, 1, 2}, {12, 2, 2, 1}, {20, 2, 2, 2}, {12, 1, 1, 3}, {20, 2, 2, 2}, {12, 3, 3, 1}}, tb.boats)
	assert.Equal(t, [licenseKinds]License{{4, 4, 4}, {4, 4, 4}, {4, 5, 3}, {4, 5, 3}, {4, 5, 3}, {1, 10, 5}, {1, 10, 5}, {1, 10, 5}, {3, 10, 10}}, tb.licenses)
}

func TestActionsAndPilesAreNumberedAsInTheRules(t *testing.T) {
	g := newRig(t, 2, "english").game
	require.Len(t, g.Actions, 80)
	for index, name := range map[int]string{
		0: "pass", 1: "open shrimp", 6: "open crab-captains", 9: "open pub", 10: "pay shrimp", 15: "pay crab", 16: "pay crate", 17: "launch shrimp",
		23: "hire shrimp", 29: "process 1", 32: "process 4", 33: "trade", 34: "discard shrimp", 39: "discard crab", 40: "bid 1", 79: "bid 40",
	} {
		assert.Equal(t, name, g.Actions[index])
	}
	assert.Equal(t, []string{"start", "licenses", "boats"}, []string{g.Piles[0].Name, g.Piles[1].Name, g.Piles[2].Name})
}

func TestEachPlayerGetsOneCardOfEachKindAndTheSupply25Crates(t *testing.T) {
	tb := newRig(t, 3, "english")
	assert.Equal(t, cards{1, 1, 1, 1, 1, 1}, tb.Players[2].Hand)
	assert.Equal(t, cards{17, 9, 17, 9, 17, 9}, tb.Deck)
	assert.EqualValues(t, 75, tb.Supply)
}

func TestTheLicenseDeckAndTheRowFollowThePlayers(t *testing.T) {
	for players, want := range map[int]struct{ deck, standard int }{2: {17, 14}, 3: {22, 18}, 4: {26, 20}} {
		tb := newRig(t, players, "english")
		tb.Deal(&tb.chance)
		standard := 0
		for i, kind := range tb.LicenseDeck[:want.deck] {
			standard += int(bitset.Bit(kind < standardKinds))
			assert.True(t, kind < standardKinds || i >= 2*players, "two standard licenses a player lie on top")
		}
		assert.Equal(t, []int{want.deck, want.standard, players}, []int{tb.licenseDeck(), standard, bitset.Sum(tb.Row[:])})
	}
}

func TestTheStartPlayerIsDrawnAtRandom(t *testing.T) {
	tb, starts := newRig(t, 4, "english"), make([]int, 4)
	for range 2000 {
		tb.Deal(&tb.chance)
		require.Equal(t, tb.Start, tb.Seat)
		starts[tb.Start]++
	}
	assert.InDeltaSlice(t, []int{500, 500, 500, 500}, starts, 60)
}

func TestADecisionWithOneLegalActionIsNoStep(t *testing.T) {
	m := env.NewMatch(newRig(t, 2, "english").game)
	m.Deal(0)
	first := m.Seat
	m.Step(env.Pass)
	m.Step(m.Legal.Nth(1))
	m.Step(actBid + 10) // all of its $11
	for range 4 {
		m.Step(m.Legal.Nth(0))
	}
	before := m.Moves
	m.Step(m.Legal.Nth(0))
	assert.Zero(t, m.State.(*state).Players[1-first].Hand[crab]-m.State.(*state).Players[1-first].Drawn[crab], "the last card was paid unasked")
	assert.Equal(t, before+1, m.Moves)
}

func TestKnownValues(t *testing.T) {
	for players, rounds := range map[int]uint8{2: 8, 3: 7, 4: 6} {
		tb := newRig(t, players, "english")
		assert.Equal(t, 11, tb.funds(tb.mover()))
		for tb.Decision != over {
			tb.play(tb.legal()[0])
		}
		assert.Equal(t, rounds, tb.Round)
	}
}

func TestSetUp(t *testing.T) {
	for setup, onTop := range map[string]int{"standard": 6, "expert": 3} {
		c := Defaults()
		c.Players, c.Setup = 3, setup
		g, err := New(c)
		require.NoError(t, err)
		s, firstPremium, pubs := g.NewStates(1)[0].(*state), maxLicenses, 0
		const deals = 3000
		for key := range uint64(deals) {
			s.Deal(&env.Chance{Key: key})
			premium := 0
			for i, kind := range s.LicenseDeck[:22] {
				pubs += int(bitset.Bit(kind == pub))
				if kind >= standardKinds {
					premium, firstPremium = premium+1, min(firstPremium, i)
				}
			}
			require.Equal(t, 4, premium)
		}
		assert.Equal(t, onTop, firstPremium)
		assert.InDelta(t, 2, float64(pubs)/deals, 0.05, "four of six premium licenses stay, and three of the six are pubs")
	}
}
