package kalapaniikki

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// rig is a game that a test sets up by hand and plays without skipping forced
// decisions. It has the first content, and seat 0 starts. The quests are cat-food,
// bait-bucket, stock-pot and fish-loaf, and the shop has the first three augers.
type rig struct {
	*state
	t      *testing.T
	game   *env.Game
	chance env.Chance
}

func newRig(t *testing.T, players int, changes ...func(*Config)) *rig {
	t.Helper()
	c := Defaults()
	c.Players, c.Content = players, builtIn(FirstContent)
	for _, change := range changes {
		change(&c)
	}
	g, err := New(c)
	require.NoError(t, err)
	tb := &rig{state: g.NewStates(1)[0].(*state), t: t, game: g}
	tb.chance.Tape = &env.Tape{Outcomes: [env.MaxPiles][]uint16{startPile: {0}, questPile: {0, 1, 2, 12}, shopPile: {0, 1, 2}}}
	tb.Deal(&tb.chance)
	return tb
}

// drafted is a table on the morning of day 1. Seat 0 has the hand auger and the willow rod.
func drafted(t *testing.T, players int, changes ...func(*Config)) *rig {
	t.Helper()
	tb := newRig(t, players, changes...)
	tb.play([]string{"take hand-auger", "take spoon-auger", "take crank-auger"}[:players]...)
	tb.play([]string{"take juniper-rod", "take birch-rod", "take willow-rod"}[3-players:]...)
	return tb
}

// smallGear makes all gear a single square, so that three fish always fit.
func smallGear(c *Config) {
	for i := range c.Content.Gear {
		c.Content.Gear[i].Shape = []string{"#"}
	}
}

func (tb *rig) legal() []string {
	mask := env.NewMask(len(tb.game.Actions))
	tb.Legal(mask)
	return tb.game.Names(mask)
}

func (tb *rig) play(moves ...string) {
	tb.t.Helper()
	for _, move := range moves {
		require.Contains(tb.t, tb.legal(), move)
		tb.Apply(slices.Index(tb.game.Actions, move), &tb.chance)
	}
}

// offered is the legal actions that start with the verb.
func (tb *rig) offered(verb string) []string {
	return slices.DeleteFunc(tb.legal(), func(name string) bool { return !strings.HasPrefix(name, verb) })
}

// playUntil takes the lowest action until the decision is due.
func (tb *rig) playUntil(d decision) {
	for tb.Decision != d {
		tb.play(tb.legal()[0])
	}
}

// stack makes these the next fish cards.
func (tb *rig) stack(cards ...string) {
	for _, card := range cards {
		pile := &tb.chance.Tape.Outcomes[fishPile]
		*pile = append(*pile, uint16(slices.Index(tb.game.Piles[fishPile].Outcomes, card)))
	}
}

// trip sends the seat to move to the forest pond, where it packs so many of three roach.
func (tb *rig) trip(packs int) {
	tb.stack("roach", "roach", "roach^")
	tb.playUntil(placingFish)
	for i := range cardsADay {
		tb.play(tb.legal()[bitset.Bit(i < packs)])
	}
}

// give puts fish in a freshness slot, counted from 1.
func (tb *rig) give(seat, slot int, species ...string) {
	for _, name := range species {
		p, i := &tb.Players[seat], slices.Index(tb.rules.fishNames, name)
		tb.rules.row(p, slot-1)[i]++
		p.Stock[i]++
	}
}

// board spells a seat's five freshness slots.
func (tb *rig) board(seat int) (slots []string) {
	for age := range freshDays {
		slots = append(slots, prose.Tally(tb.rules.row(&tb.Players[seat], age), tb.rules.fishNames))
	}
	return slots
}

func (tb *rig) sees(seat int) []byte {
	row := make([]byte, tb.game.ObsSize)
	tb.Observe(seat, row)
	return row
}
