package kalapaniikki

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

func TestActionsAndPilesAreNumberedAsInTheRules(t *testing.T) {
	g := newRig(t, 3).game
	require.Len(t, g.Actions, 264)
	for index, name := range map[int]string{
		0: "pass", 1: "lake forest-pond", 4: "take hand-auger", 17: "take tip-up", 18: "buy steel-auger", 26: "slot 0", 30: "slot 4",
		31: "quest cat-food", 55: "pay vendace", 63: "pay pike", 64: "place 0 0 0", 64 + 25*6 + 5*3 + 2: "place 6 3 2",
	} {
		assert.Equal(t, name, g.Actions[index])
	}
	var piles []string
	for _, pile := range g.Piles {
		piles = append(piles, pile.Name)
	}
	assert.Equal(t, []string{"start", "quests", "shop", "fish"}, piles)
}

func TestStartersCoverFiveSquaresAndShopGearFour(t *testing.T) {
	r := newRig(t, 3).rules
	for i, gear := range r.Content.Gear {
		assert.Equal(t, map[bool]int{true: 5, false: 4}[gear.Starter], r.gear[i].Size(), gear.Name)
	}
}

func TestSetUpDrawsAStartPlayerFourQuestsAndThreePiecesOfGear(t *testing.T) {
	tb, starts := newRig(t, 3), make([]int, 3)
	for key := range uint64(1500) {
		tb.Deal(&env.Chance{Key: key})
		require.Equal(t, []int{4, 3}, []int{bits.OnesCount64(tb.Open), bits.OnesCount32(tb.Shop)})
		starts[tb.Start]++
	}
	assert.InDeltaSlice(t, []int{500, 500, 500}, starts, 60)
}

func TestDrillsAreDraftedInTurnAndRodsInReverse(t *testing.T) {
	tb := newRig(t, 3)
	tb.Start, tb.Seat = 1, 1
	var seats, choices []int
	for tb.Decision != choosingLake {
		seats, choices = append(seats, int(tb.Seat)), append(choices, len(tb.legal()))
		tb.play(tb.legal()[0])
	}
	assert.Equal(t, []int{1, 2, 0, 0, 2, 1}, seats)
	assert.Equal(t, []int{3, 2, 1, 3, 2, 1}, choices)
	assert.EqualValues(t, 1, tb.Seat)
}

func TestATripIsALakeThenADrillAndARodOfThoseOwned(t *testing.T) {
	tb := drafted(t, 2)
	tb.Players[0].Owned |= 1 << slices.Index(tb.rules.gearNames, "power-auger")
	assert.Equal(t, []string{"lake forest-pond", "lake reed-lake", "lake deep-lake"}, tb.legal())
	tb.play("lake deep-lake")
	assert.Equal(t, []string{"take hand-auger", "take power-auger"}, tb.legal())
	tb.play("take power-auger")
	assert.Equal(t, []string{"take willow-rod"}, tb.legal())
}

func TestTheTopRowStartsClosedAndEachSlotOpensOneSquare(t *testing.T) {
	tb := drafted(t, 1, smallGear)
	tb.playUntil(placingDrill)
	assert.Len(t, tb.legal(), 20)
	assert.Equal(t, "place 0 1 0", tb.legal()[0])
	tb.Players[0].Slots = 1 << 3
	assert.Equal(t, []string{"place 0 0 3", "place 0 1 0"}, tb.legal()[:2])
}

func TestGearMustBeCarriedAndTheDrillLeavesRoomForTheRod(t *testing.T) {
	tb := drafted(t, 1)
	tb.playUntil(placingDrill)
	assert.Contains(t, tb.legal(), "place 0 1 1")
	assert.NotContains(t, tb.legal(), "pass")
	tb.play("place 0 1 1")
	assert.NotContains(t, tb.legal(), "pass")

	wide := drafted(t, 1, smallGear, func(c *Config) { c.Content.Gear[3].Shape = []string{"#####", "#####", "#####"} })
	wide.playUntil(placingDrill)
	assert.Len(t, wide.legal(), 10, "only the first and last open rows leave three whole ones")
}

func TestAnArrowMayBeMirroredButNotTurnedAndLookalikesCountOnce(t *testing.T) {
	for card, want := range map[string]string{"pike": "01234567", "pike^": "04", "perch": "0123", "perch^": "0", "bream": "0", "roach": "01"} {
		tb := drafted(t, 1, smallGear)
		tb.stack(card)
		tb.play("lake reed-lake")
		tb.playUntil(placingFish)
		var orientations []byte
		for _, name := range tb.offered("place") {
			orientations = append(orientations, name[len("place ")])
		}
		assert.Equal(t, want, string(slices.Compact(orientations)), card)
	}
}

func TestAPlaceIsTheCornerOfTheTurnedShapeAndNothingMovesAgain(t *testing.T) {
	tb := drafted(t, 1, smallGear)
	tb.stack("pike", "bream", "roach")
	tb.play("lake reed-lake", "take hand-auger", "take willow-rod", "place 0 1 0", "place 0 4 4", "place 1 1 1", "pass")
	assert.NotContains(t, tb.legal(), "place 0 4 1")
	tb.play("place 1 1 3")
	assert.Equal(t, []string{"xxxxx", "D1.3.", ".1.3.", ".1.3.", ".11.R"}, backpackLines(0, &tb.Players[0].Trip))
}

func TestPlayersShareALakesDeckAndCardsGoBackAtNight(t *testing.T) {
	tb := drafted(t, 2, func(c *Config) {
		c.Content.Lakes[0].Cards = c.Content.Lakes[0].Cards[:1]
		c.Content.Lakes[0].Cards[0].Free, c.Content.Lakes[0].Cards[0].Arrow = 5, 1
	})
	for range 30 {
		tb.playUntil(marketing)
		arrows := 0
		for _, card := range slices.Concat(tb.Players[0].Trip.Cards[:], tb.Players[1].Trip.Cards[:]) {
			arrows += int(card-1) % 2
		}
		require.Equal(t, 1, arrows)
		tb.playUntil(choosingLake)
	}
}

func TestPackedFishGoToTheFirstSlotAtTheCatch(t *testing.T) {
	tb := drafted(t, 2, smallGear)
	tb.trip(2)
	assert.Equal(t, "none", tb.board(0)[0])
	tb.trip(0)
	assert.Equal(t, []string{"2 roach", "none", "none", "none", "none"}, tb.board(0))
}

func TestATripIsUnseenUntilTheCatch(t *testing.T) {
	a, b := drafted(t, 2, smallGear), drafted(t, 2, smallGear)
	a.trip(3)
	b.play("lake deep-lake")
	assert.Equal(t, drafted(t, 2, smallGear).sees(1), b.sees(1))
	b.playUntil(choosingLake)
	assert.Equal(t, a.sees(1), b.sees(1))
	a.playUntil(marketing)
	b.playUntil(marketing)
	assert.NotEqual(t, a.sees(1), b.sees(1))
}
