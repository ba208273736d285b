package fleet

import (
	"testing"

	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

// rig is a game that a test sets up by hand and plays without skipping forced
// decisions. Seat 0 starts.
type rig struct {
	*state
	t      *testing.T
	game   *env.Game
	chance env.Chance
}

func newRig(t *testing.T, players int, auction string) *rig {
	t.Helper()
	c := Defaults()
	c.Players, c.Auction = players, auction
	g, err := New(c)
	require.NoError(t, err)
	tb := &rig{state: g.NewStates(1)[0].(*state), t: t, game: g}
	tb.Deal(&tb.chance)
	tb.Start, tb.Seat, tb.Row = 0, 0, [licenseKinds]uint8{cod: uint8(players)}
	return tb
}

func (tb *rig) legal() []string {
	mask := env.NewMask(len(actionNames))
	tb.Legal(mask)
	return tb.game.Names(mask)
}

func (tb *rig) play(moves ...string) {
	tb.t.Helper()
	for _, move := range moves {
		require.Contains(tb.t, tb.legal(), move)
		tb.Apply(prose.Find(actionNames, move), &tb.chance)
	}
}

func (tb *rig) hold(seat int, hand cards) *player {
	p := &tb.Players[seat]
	p.Hand, p.HandSize = hand, uint8(bitset.Sum(hand[:]))
	return p
}

func (tb *rig) skipToLaunch() {
	tb.Buyers = 0
	tb.offerLaunch(&tb.chance)
}

func (tb *rig) sees(seat int) []byte {
	row := make([]byte, tb.game.ObsSize)
	tb.Observe(seat, row)
	return row
}

// due is the seat to move, and what it has still to pay.
func (tb *rig) due() [2]uint8 { return [2]uint8{tb.Seat, tb.Due} }

func (tb *rig) handSizes() []int {
	var sizes []int
	for _, p := range tb.Players[:tb.players] {
		sizes = append(sizes, bitset.Sum(p.Hand[:]))
	}
	return sizes
}

// passRound takes the lowest action until the round is over.
func (tb *rig) passRound() {
	for round := tb.Round; tb.Round == round && tb.Decision != over; {
		tb.play(tb.legal()[0])
	}
}
