package fleet

import (
	"testing"

	"longline/env/bitset"

	"github.com/stretchr/testify/assert"
)

func TestAPlayerWhoDeclinesIsOutForThePhase(t *testing.T) {
	tb := newRig(t, 3, "english")
	tb.play("pass", "open cod", "bid 4", "pass")
	assert.Equal(t, [2]uint8{1, 4}, tb.due(), "seat 0 was not asked")
}

func TestTheOpenerMustBidAtLeastTheMinimum(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.Players[0].Licenses[shrimp] = 2
	tb.play("open cod")
	assert.Equal(t, "bid 4", tb.legal()[0], "it may not pass, and the discount does not lower the minimum")
}

func TestOnlyALicenseInTheRowAndWithinFundsCanBeOpened(t *testing.T) {
	tb := newRig(t, 3, "english")
	tb.Row = [licenseKinds]uint8{cod: 1, tuna: 1, pub: 1}
	tb.hold(0, cards{tuna: 3})
	assert.Equal(t, []string{"pass", "open cod", "open tuna"}, tb.legal())
}

func TestEachBidIsHigherAndWithinFunds(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(1, cards{tuna: 2})
	p.Processed, p.Licenses[shrimp] = 2, 1
	tb.play("open cod", "bid 6")
	assert.Equal(t, []string{"pass", "bid 7", "bid 8", "bid 9"}, tb.legal(), "funds are cash, processed crates and the discount")
}

func TestNoBidIsOverForty(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.hold(0, cards{tuna: 20})
	tb.hold(1, cards{tuna: 20})
	tb.play("open cod", "bid 40")
	assert.Equal(t, []string{"pass"}, tb.legal())
}

func TestAPassIsFinalForThatLicenseOnly(t *testing.T) {
	tb := newRig(t, 3, "english")
	tb.play("open cod", "bid 4", "pass", "bid 5", "bid 6")
	assert.EqualValues(t, 2, tb.Seat, "seat 1 is not asked again")
	tb.play("pass", "pay tuna", "pay shrimp", "pay cod")
	assert.Equal(t, choosing, tb.Decision)
	assert.EqualValues(t, 1, tb.Seat)
}

func TestABuyerIsOutAndAnOutbidOpenerOpensAgain(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.play("open cod", "bid 4", "bid 5", "pass", "pay tuna", "pay shrimp", "open cod", "bid 4")
	assert.EqualValues(t, 1, tb.Players[1].Licenses[cod])
	assert.Equal(t, [2]uint8{0, 4}, tb.due())
}

func TestThereIsNoChangeAndPaidCratesLeaveTheGame(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := &tb.Players[0]
	p.Processed = 2
	tb.play("open cod", "bid 4", "pass", "pay crate", "pay shrimp", "pay tuna")
	assert.Equal(t, 11+2-6, tb.funds(p))
	assert.Equal(t, cards{shrimp: 1, tuna: 1}, p.Spent)
	assert.Equal(t, [2]uint8{2, 50}, [2]uint8{tb.Discards, tb.Supply})
}

func TestShrimpDiscountsEveryLicenseButItself(t *testing.T) {
	for owned, due := range []uint8{4, 3, 2} {
		tb := newRig(t, 2, "english")
		tb.Row, tb.Players[0].Licenses[shrimp] = [licenseKinds]uint8{shrimp: 2}, uint8(owned)
		tb.play("open shrimp", "bid 4", "pass")
		assert.Equal(t, [2]uint8{0, due}, tb.due())
	}
}

func TestTheRowLeavesTheGameOnlyIfNobodyBought(t *testing.T) {
	unsold, sold := newRig(t, 2, "english"), newRig(t, 2, "english")
	unsold.play("pass", "pass")
	sold.play("pass", "open cod", "bid 4", "pay tuna", "pay crab")
	assert.Equal(t, [3]int{2, 2, 4}, [3]int{int(unsold.Gone[cod]), bitset.Sum(unsold.Row[:]), int(unsold.Turned)})
	assert.Equal(t, [3]int{0, 2, 3}, [3]int{int(sold.Gone[cod]), bitset.Sum(sold.Row[:]), int(sold.Turned)})
}

func TestARefillThatExactlyEmptiesTheDeckIsNotTheEnd(t *testing.T) {
	for left, last := range []bool{true, true, false} {
		tb := newRig(t, 2, "english")
		tb.Turned = uint8(17 - left)
		tb.passRound()
		assert.Equal(t, last, tb.Decision == over, "%d licenses left", left)
	}
}

func TestTheWinningBidIsDueNotTheMinimum(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.play("open cod", "bid 4", "bid 7", "pass")
	assert.Equal(t, [2]uint8{1, 7}, [2]uint8{tb.Seat, tb.Due})
}

func TestTheNewStartPlayerOpensRoundTwo(t *testing.T) {
	tb := newRig(t, 3, "english")
	for tb.Round == 1 {
		tb.play(tb.legal()[0])
	}
	assert.EqualValues(t, 1, tb.Seat)
	tb.play("pass")
	assert.EqualValues(t, 2, tb.Seat)
}

func TestSealedBids(t *testing.T) {
	for _, c := range []struct {
		name, auction string
		bids          []string
		shrimps       uint8 // of seat 1
		winner, due   uint8
	}{
		{"first price pays its own bid", "first_price", []string{"bid 5", "bid 9", "bid 7"}, 0, 1, 9},
		{"second price pays the next best", "second_price", []string{"bid 5", "bid 9", "bid 7"}, 0, 1, 7},
		{"a later bid may be lower", "second_price", []string{"bid 9", "bid 4", "bid 6"}, 0, 0, 6},
		{"the earliest wins a tie", "first_price", []string{"bid 5", "bid 8", "bid 8"}, 0, 1, 8},
		{"a tie at second price pays the tied bid", "second_price", []string{"bid 8", "pass", "bid 8"}, 0, 0, 8},
		{"a lone bidder pays its bid at first price", "first_price", []string{"bid 9", "pass", "pass"}, 0, 0, 9},
		{"a lone bidder pays the minimum at second price", "second_price", []string{"bid 9", "pass", "pass"}, 0, 0, 4},
		{"shrimp raises funds and lowers the sum due", "first_price", []string{"bid 11", "bid 13", "pass"}, 2, 1, 11},
		{"shrimp comes off the second price", "second_price", []string{"bid 6", "bid 7", "pass"}, 2, 1, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			tb := newRig(t, 3, c.auction)
			tb.Players[1].Licenses[shrimp] = c.shrimps
			tb.play(append([]string{"open cod"}, c.bids...)...)
			assert.Equal(t, [2]uint8{c.winner, c.due}, [2]uint8{tb.Seat, tb.Due})
		})
	}
}
