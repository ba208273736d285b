package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env/envtest"
)

func TestEachFieldShowsWhatWasPlayed(t *testing.T) {
	type fields = map[string][]byte
	tb := newRig(t, 3, "english")
	view := envtest.NewView(t, tb.game)
	// The start player is seat 1, and only cod is left to draw.
	tb.Start, tb.Seat, tb.Deck = 1, 1, cards{cod: 9}
	tb.Row, tb.Gone = [licenseKinds]uint8{cod: 2, processing: 1}, [licenseKinds]uint8{pub: 1}

	tb.play("open processing", "bid 5", "pass", "bid 6")
	view.Shows(tb.state, 2, fields{
		"decision": {0, 0, 1, 0, 0, 0, 0, 0, 0, 0}, "to_move": {2}, "start": {2}, "round": {1}, "last_round": {0}, "supply": {75},
		"row": {0, 2, 0, 0, 1, 0, 0, 0, 0}, "gone": {0, 0, 0, 0, 0, 0, 0, 0, 1}, "license_deck": {19}, "deck": {9},
		"lot": {0, 0, 0, 0, 1, 0, 0, 0, 0}, "lowest_bid": {7}, "last_lot": {0}, "funds": {11},
		"p0_status": {1}, "p1_status": {2}, "p2_status": {2}, "p0_bid": {0}, "p1_bid": {6}, "p2_bid": {5},
	})
	tb.play("pass", "pay lobster")
	view.Shows(tb.state, 0, fields{
		"decision": {0, 0, 0, 1, 0, 0, 0, 0, 0, 0}, "to_move": {0}, "start": {1}, "due": {4}, "last_lot": {5}, "lowest_bid": {0},
		"lot": {0, 0, 0, 0, 1, 0, 0, 0, 0}, "hand": {1, 1, 0, 1, 1, 1}, "spent": {0, 0, 1, 0, 0, 0}, "discards": {1}, "funds": {9},
		"p0_last_bid": {6}, "p1_last_bid": {5}, "p2_last_bid": {0}, "p0_bid": {0}, "p0_hand_size": {5},
	})
	tb.Turned = 22 // so that the row cannot be filled
	tb.play("pay tuna", "pay cod", "pass", "pass", "launch processing")
	view.Shows(tb.state, 1, fields{
		"decision": {0, 0, 0, 0, 0, 1, 0, 0, 0, 0}, "done": {1}, "due": {0}, "last_round": {1}, "license_deck": {0}, "lot": make([]byte, 9),
		"p2_licenses": {0, 0, 0, 0, 1, 0, 0, 0, 0}, "p2_boats": {0, 0, 0, 0, 1, 0}, "p2_idle": {1}, "p2_score": {5}, "p2_status": {0},
		"hand": {1, 1, 1, 1, 1, 1}, "spent": make([]byte, 6), "p2_hand_size": {2},
	})
	tb.play("pay shrimp", "hire crab")
	view.Shows(tb.state, 0, fields{
		"decision": {0, 0, 0, 0, 0, 0, 0, 1, 0, 0}, "captains": {0, 0, 0, 0, 0, 1}, "fresh": {1, 0, 0, 0}, "supply": {74},
		"p0_loads": {0, 1, 0, 0, 0}, "p0_idle": {0}, "p0_score": {6}, "done": {0},
	})
	tb.play("process 1", "pass", "pass", "discard cod")
	view.Shows(tb.state, 0, fields{
		"decision": {0, 0, 0, 0, 0, 0, 0, 0, 0, 1}, "to_move": {2}, "drawn": {0, 2, 0, 0, 0, 0}, "funds": {3}, "deck": {3}, "discards": {5},
		"p0_processed": {1}, "p0_loads": {1, 0, 0, 0, 0}, "p0_score": {5}, "p0_status": {1}, "p1_status": {0}, "p2_status": {1},
	})
	view.CoveredEveryField()
}

func TestOnlyItsOwnerSeesWhichCardsWerePaidOrMadeCaptains(t *testing.T) {
	a, b := newRig(t, 2, "english"), newRig(t, 2, "english")
	a.Players[0].Idle, b.Players[0].Idle = 2, 2
	a.play("open cod", "bid 4", "pass", "pay tuna", "pay crab", "pass", "pass", "hire shrimp")
	b.play("open cod", "bid 4", "pass", "pay shrimp", "pay lobster", "pass", "pass", "hire tuna")
	assert.Equal(t, a.sees(1), b.sees(1))
	assert.NotEqual(t, a.sees(0), b.sees(0))
}

func TestNobodySeesTheLicensesToCome(t *testing.T) {
	a, b := newRig(t, 2, "english"), newRig(t, 2, "english")
	a.LicenseDeck[2], b.LicenseDeck[2] = cod, tuna
	assert.Equal(t, a.sees(0), b.sees(0))
}

func TestBidsOfFiveAndSixLookDifferent(t *testing.T) {
	five, six := newRig(t, 2, "english"), newRig(t, 2, "english")
	five.play("open cod", "bid 5")
	six.play("open cod", "bid 6")
	assert.NotEqual(t, five.sees(1), six.sees(1))
}

func TestNoSealedBidIsSeenBeforeAllAreIn(t *testing.T) {
	a, b := newRig(t, 3, "first_price"), newRig(t, 3, "first_price")
	a.play("open cod", "bid 4", "pass")
	b.play("open cod", "bid 11", "bid 6")
	assert.Equal(t, a.sees(2), b.sees(2))
	assert.Equal(t, a.Text(2), b.Text(2))
	assert.Equal(t, a.legal(), b.legal())
	b.play("bid 5")
	assert.Contains(t, b.Text(2), "seat 0 $11, seat 1 $6, seat 2 $5")
}

func TestTheTextTellsTheViewerItsHandAndFunds(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.hold(1, cards{tuna: 2, crab: 1}).Processed = 2
	assert.Contains(t, tb.Text(1), "Your hand: 2 tuna, crab (funds $9")
}
