package kalapaniikki

import (
	"math/bits"
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

// market is the first market of a game in which nobody has caught anything.
func market(t *testing.T, players int) *rig {
	t.Helper()
	tb := drafted(t, players)
	tb.playUntil(marketing)
	return tb
}

func TestTheFewestFishGoFirstAndTiesInTurn(t *testing.T) {
	for order, want := range map[string][3]uint8{"lightest": {2, 0, 1}, "rotate": {1, 2, 0}} {
		tb := drafted(t, 3, smallGear, func(c *Config) { c.FinishOrder = order })
		tb.Start, tb.Seat = 1, 1
		for _, packs := range []int{3, 1, 1} {
			tb.trip(packs)
		}
		for _, seat := range want {
			assert.Equal(t, seat, tb.Seat, order)
			tb.play("pass")
		}
	}
}

func TestAQuestTakesItsFishGivesItsPointsAndIsReplacedAtOnce(t *testing.T) {
	tb := market(t, 2)
	tb.give(0, 2, "vendace", "vendace", "perch")
	assert.Equal(t, []string{"pass"}, tb.legal())
	tb.give(0, 3, "perch", "roach")
	assert.Equal(t, []string{"quest fish-loaf"}, tb.offered("quest"))
	tb.play("quest fish-loaf")
	assert.Equal(t, env.Scores{2}, tb.Scores())
	assert.Equal(t, []string{"none", "none", "roach", "none", "none"}, tb.board(0))
	assert.Equal(t, []int{4, 0}, []int{bits.OnesCount64(tb.Open), int(tb.Seat)}, "and the player goes on")
}

func TestAnEmptyDeckReplacesNothing(t *testing.T) {
	tb := market(t, 1)
	tb.QuestDeck, tb.ShopDeck = 0, 0
	tb.give(0, 1, "roach", "roach", "roach", "pike", "pike", "pike", "pike")
	tb.play("quest bait-bucket", "buy power-auger", "pay pike", "pay pike", "pay pike", "pay pike")
	assert.Equal(t, []int{3, 2}, []int{bits.OnesCount64(tb.Open), bits.OnesCount32(tb.Shop)})
}

func TestGearCostsAnyFourFishAndIsThenReplaced(t *testing.T) {
	tb := market(t, 2)
	tb.give(0, 1, "pike", "pike", "burbot")
	assert.Empty(t, tb.offered("buy"))
	tb.give(0, 2, "zander")
	assert.Equal(t, []string{"buy steel-auger", "buy folding-auger", "buy power-auger"}, tb.offered("buy"))
	tb.play("buy power-auger", "pay pike")
	assert.Equal(t, []string{"pay zander", "pay burbot", "pay pike"}, tb.legal())
	tb.play("pay burbot", "pay zander", "pay pike")
	assert.Equal(t, 3, bits.OnesCount32(tb.Shop))
	assert.Zero(t, tb.Shop&0b100)
	tb.play("pass", "pass")
	tb.Seat = 0
	tb.play("lake reed-lake", "take power-auger")
}

func TestEachClosedSlotIsAlwaysOnSaleForFourFish(t *testing.T) {
	tb := market(t, 1)
	tb.Shop = 0
	tb.give(0, 1, "pike", "pike", "pike", "pike", "pike", "pike", "pike", "pike")
	tb.play("slot 1", "pay pike", "pay pike", "pay pike", "pay pike")
	assert.Equal(t, []string{"pass", "slot 0", "slot 2", "slot 3", "slot 4"}, tb.legal())
}

func TestTheOldestFishOfASpeciesIsSpent(t *testing.T) {
	tb := market(t, 1)
	for _, slot := range []int{1, 2, 3, 4, 5} {
		tb.give(0, slot, "roach")
	}
	tb.give(0, 5, "pike", "pike")
	tb.play("slot 0", "pay roach")
	assert.Equal(t, []string{"roach", "roach", "roach", "roach", "2 pike"}, tb.board(0))
	tb.play("pay pike", "pay pike", "pay roach", "quest bait-bucket")
	assert.Equal(t, []string{"none", "none", "none", "none", "none"}, tb.board(0))
}

func TestAFishIsGoodForFiveMarkets(t *testing.T) {
	tb := drafted(t, 1, smallGear)
	tb.trip(3)
	for day := 1; day <= 6; day++ {
		assert.Equal(t, day <= 5, len(tb.offered("quest")) == 1, "day %d", day)
		tb.play("pass")
		tb.playUntil(marketing)
	}
}

func TestTheStartPlayerMovesOnAtNight(t *testing.T) {
	tb := market(t, 3)
	tb.play("pass", "pass", "pass")
	assert.Equal(t, []int{2, 1, 1}, []int{int(tb.Day), int(tb.Start), int(tb.Seat)})
}

func TestSevenPointsWinAtOnceAndTurnUpNoQuest(t *testing.T) {
	for vp, wins := range map[uint8]bool{5: false, 6: true} {
		tb := market(t, 2)
		tb.play("pass")
		tb.Players[1].VP = vp
		tb.give(1, 1, "ruffe", "ruffe", "ruffe")
		tb.play("quest stock-pot")
		assert.Equal(t, wins, tb.Decision == over)
		assert.Equal(t, wins, tb.Outcome().Winners == 0b10)
		assert.Equal(t, wins, bits.OnesCount64(tb.Open) == 3)
	}
}

func TestAfterTheLastDayNobodyWins(t *testing.T) {
	tb := drafted(t, 2, func(c *Config) { c.MaxDays = 3 })
	tb.Players[0].VP, tb.Players[1].VP = 6, 6
	tb.playUntil(over)
	assert.EqualValues(t, 3, tb.Day)
	assert.Empty(t, tb.Outcome().Winners.List())
}
