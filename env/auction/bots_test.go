package auction

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

// firstBid is what the heuristic bids first with that value, or noBid.
func firstBid(t *testing.T, c Config, players, value int) int {
	t.Helper()
	c.Overbid = true
	m := play(t, c, slices.Repeat([]uint16{uint16(value)}, players), "")
	return m.Ask(t.Context(), m.Game.FastBot()) - actBid
}

func TestTheHeuristicMindsTheReserve(t *testing.T) {
	for format, want := range map[string][]int{
		firstPrice:  {-1, -1, -1, -1, 5, 5, 5, 5, 5, 6},    // v/2 + 25/(2v)
		allPay:      {-1, -1, -1, -1, -1, -1, -1, 5, 6, 7}, // (v² + 50)/20, from 8 on
		secondPrice: {-1, -1, -1, -1, 5, 6, 7, 8, 9, 10},
	} {
		for i, bid := range want {
			assert.Equal(t, bid, firstBid(t, Config{Format: format, Reserve: 5}, 2, i+1), "%s, value %d", format, i+1)
		}
	}
}

func TestWithSeveralLotsTheHeuristicBidsThePriceThatItExpects(t *testing.T) {
	const value, reserve, draws = 90, 40, 20_000
	r := env.Rand(1)
	for lots := 1; lots <= 3; lots++ {
		mean := 0.0
		for range draws {
			rivals := []int{r.IntN(1000 * value), r.IntN(1000 * value), r.IntN(1000 * value)}
			slices.Sort(rivals)
			mean += math.Max(float64(rivals[3-lots])/1000, reserve) / draws
		}
		bid := firstBid(t, Config{Format: firstPrice, Values: 100, Reserve: reserve, Lots: lots}, 4, value)
		assert.InDelta(t, mean-0.5, bid, 0.7, "%d lots", lots)
	}
}

func TestTheHeuristicKnowsTheOtherTextbookCases(t *testing.T) {
	for _, c := range []struct {
		config              Config
		players, value, bid int
	}{
		{Config{Format: firstPrice, Risk: 0.5}, 2, 9, 6},
		{Config{Format: firstPrice, Risk: 0.5, Reserve: 6, Values: 12}, 2, 12, 8},                 // 12 − (12³ − 6³)/(3·12²)
		{Config{Format: firstPrice, Values: 100, Ranges: [][]int{{1, 50}, {1, 100}}}, 2, 50, 33},  // the weak bidder's highest is ab/(a + b)
		{Config{Format: firstPrice, Values: 100, Ranges: [][]int{{1, 100}, {1, 50}}}, 2, 100, 33}, // and so is the strong one's
		{Config{Format: firstPrice, Ranges: [][]int{{7, 7}, {7, 7}}}, 2, 7, 6},
		{Config{Format: allPay, Values: 60, Ranges: [][]int{{51, 60}, {51, 60}}}, 2, 55, 26}, // half the time it wins, and pays for a mean of 52.5
		{Config{Format: secondPrice, Model: wallet}, 2, 7, 14},
		{Config{Format: firstPrice, Model: wallet}, 2, 7, 7},
		{Config{Format: secondPrice, Model: mineral, Values: 100}, 3, 10, 9}, // 2·0.1/2.1
	} {
		assert.Equal(t, c.bid, firstBid(t, c.config, c.players, c.value), "%+v", c)
	}
}
