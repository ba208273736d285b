package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTunaChangesTheDrawAndAllowsAnyDiscard(t *testing.T) {
	for copies, want := range []struct {
		drawn    int
		discards []string
	}{
		{2, []string{"discard crab"}},
		{2, nil},
		{3, []string{"discard cod", "discard crab"}},
		{3, nil},
		{4, []string{"discard cod", "discard crab"}},
	} {
		tb := newRig(t, 2, "english")
		tb.Deck = cards{crab: 9}
		tb.hold(0, cards{cod: 1}).Licenses[tuna] = uint8(copies)
		tb.drawPhase(&tb.chance)
		assert.Equal(t, []int{1 + want.drawn, 8}, tb.handSizes(), "all draw before any discards")
		if assert.Equal(t, want.discards != nil, tb.Seat == 0) && tb.Seat == 0 {
			assert.Equal(t, want.discards, tb.legal())
		}
	}
}

func TestDiscardsGoInTurnAndThereIsNoHandLimit(t *testing.T) {
	tb := newRig(t, 3, "english")
	tb.Start, tb.Seat, tb.Deck = 2, 2, cards{cod: 6}
	tb.hold(0, cards{tuna: 40})
	tb.drawPhase(&tb.chance)
	for _, seat := range []uint8{2, 0, 1} {
		assert.Equal(t, seat, tb.Seat)
		tb.play("discard cod")
	}
	assert.Equal(t, []int{41, 7, 7}, tb.handSizes())
	assert.Equal(t, [2]uint8{0, 3}, [2]uint8{tb.Start, tb.Discards})
}

func TestTheLastRoundIsPlayedThroughAllItsPhases(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := &tb.Players[0]
	tb.Turned, tb.Deck, p.Licenses[processing] = 17, cards{cod: 9}, 1
	tb.play("pass", "pass", "launch processing", "pay shrimp", "hire crab", "process 1", "pass", "trade", "discard cod", "discard cod")
	assert.Equal(t, over, tb.Decision)
}

func TestPlayGoesOnWithBothPilesEmpty(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.Deck = cards{tuna: 1}
	tb.play("pass", "pass")
	assert.Equal(t, [3]uint8{2, 7, 6}, [3]uint8{tb.Round, tb.Players[0].HandSize, tb.Players[1].HandSize}, "nobody got a full draw, so nobody discards")
}
