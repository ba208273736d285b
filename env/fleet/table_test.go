package fleet

import (
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
)

// table is a game that a test sets up by hand and plays without skipping forced
// decisions. Seat 0 starts.
type table struct {
	*state
	t      *testing.T
	game   *env.Game
	chance env.Chance
}

func newTable(t *testing.T, players int, auction string) *table {
	t.Helper()
	c := Defaults()
	c.Players, c.Auction = players, auction
	g, err := New(c)
	require.NoError(t, err)
	tb := &table{state: g.NewStates(1)[0].(*state), t: t, game: g}
	tb.Deal(&tb.chance)
	tb.Start, tb.Seat, tb.Row = 0, 0, [licenseKinds]uint8{cod: uint8(players)}
	return tb
}

func (tb *table) legal() []string {
	mask := env.NewMask(len(actionNames))
	tb.Legal(mask)
	return tb.game.Names(mask)
}

func (tb *table) play(moves ...string) {
	tb.t.Helper()
	for _, move := range moves {
		require.Contains(tb.t, tb.legal(), move)
		tb.Apply(env.Find(actionNames, move), &tb.chance)
	}
}

func (tb *table) hold(seat int, hand cards) *player {
	p := &tb.Players[seat]
	p.Hand, p.HandSize = hand, uint8(env.Sum(hand[:]))
	return p
}

func (tb *table) skipToLaunch() {
	tb.Buyers = 0
	tb.offerLaunch(&tb.chance)
}

func (tb *table) sees(seat int) []byte {
	row := make([]byte, tb.game.ObsSize)
	tb.Observe(seat, row)
	return row
}

// due is the seat to move, and what it has still to pay.
func (tb *table) due() [2]uint8 { return [2]uint8{tb.Seat, tb.Due} }

func (tb *table) handSizes() []int {
	var sizes []int
	for _, p := range tb.Players[:tb.players] {
		sizes = append(sizes, env.Sum(p.Hand[:]))
	}
	return sizes
}

// passRound takes the lowest action until the round is over.
func (tb *table) passRound() {
	for round := tb.Round; tb.Round == round && tb.Decision != over; {
		tb.play(tb.legal()[0])
	}
}
