package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

func TestEachCaptainedBoatWithFewerThanFourCratesGainsOne(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := &tb.Players[1]
	p.Loads, p.Idle = [...]uint8{1, 2, 0, 3, 5}, 7
	tb.fish(&tb.chance)
	assert.Equal(t, [...]uint8{0, 1, 2, 0, 8}, p.Loads)
	assert.EqualValues(t, 50-6, tb.Supply)
}

func TestAnEmptySupplyEndsTheGameAtOnceButEveryoneIsServed(t *testing.T) {
	for supply, ends := range map[uint8]bool{1: true, 4: true, 5: false} {
		tb := newRig(t, 2, "english")
		tb.Supply, tb.Players[0].Loads[0], tb.Players[1].Loads[0], tb.Players[0].Licenses[processing] = supply, 2, 2, 1
		tb.fish(&tb.chance)
		assert.Equal(t, ends, tb.Decision == over)
		assert.Equal(t, env.Scores{2, 2}, tb.Scores())
	}
}

func TestOnlyOwnersProcessAndEachBoatGivesOneCrateARound(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := &tb.Players[1]
	tb.Players[0].Loads[2], p.Loads, p.Licenses[processing] = 1, [...]uint8{1, 0, 1, 0, 0}, 1
	tb.fish(&tb.chance)
	assert.Equal(t, []string{"pass", "process 1", "process 3"}, tb.legal())
	tb.play("process 3")
	assert.Equal(t, []string{"pass", "process 1"}, tb.legal())
	assert.Equal(t, [...]uint8{0, 1, 1, 0, 0}, p.Loads)
	assert.EqualValues(t, 1, p.Processed)
}

func TestOneCrateARoundIsTradedForACardALicense(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := &tb.Players[0]
	p.Licenses[processing], p.Processed, tb.Players[1].Licenses[processing] = 3, 2, 1
	tb.fish(&tb.chance)
	tb.play("pass", "trade")
	assert.Equal(t, []int{9, 6}, tb.handSizes())
	assert.Equal(t, [3]uint8{1, 1, 50}, [3]uint8{p.Processed, tb.Seat, tb.Supply})
}

func TestATradeRebuildsAnEmptyDeck(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{})
	p.Licenses[processing], p.Processed = 2, 1
	tb.Players[1].Licenses[processing] = 1
	tb.Deck, tb.Players[1].Spent, tb.Discards, tb.Decision = cards{}, cards{crab: 3}, 3, trading
	tb.play("trade")
	assert.Equal(t, cards{crab: 2}, p.Hand)
	assert.Equal(t, cards{crab: 1}, tb.Deck)
}
