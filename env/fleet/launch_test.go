package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALicenseAllowsItsOwnBoatsAndAnyCrabLicenseCrabs(t *testing.T) {
	for license, boat := range map[int]string{
		shrimp: "shrimp", cod: "cod", lobster: "lobster", tuna: "tuna", processing: "processing",
		crabCaptains: "crab", crabCrates: "crab", crabVariety: "crab",
	} {
		tb := newRig(t, 2, "english")
		tb.Players[0].Licenses[license] = 1
		tb.skipToLaunch()
		assert.Equal(t, []string{"pass", "launch " + boat}, tb.legal())
	}
}

func TestThePubAllowsNoBoat(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.Players[0].Licenses[pub] = 1
	tb.skipToLaunch()
	assert.Equal(t, discarding, tb.Decision)
}

func TestWithoutCodOrLobsterThereIsOneLaunchAndOneHire(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{tuna: 6})
	p.Licenses[tuna], p.Idle, tb.Players[1].Licenses[tuna] = 1, 1, 1
	tb.skipToLaunch()
	tb.play("launch tuna", "pay tuna", "hire tuna")
	assert.Equal(t, cards{tuna: 1}, p.Captains)
	assert.Equal(t, [2]uint8{1, 1}, [2]uint8{p.Idle, tb.Seat}, "the next player launches only after this one has hired")
}

func TestAnyCardCanBeACaptain(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.hold(0, cards{cod: 1, crab: 1}).Idle = 1
	tb.skipToLaunch()
	assert.Equal(t, []string{"pass", "hire cod", "hire crab"}, tb.legal())
}

func TestTheShrimpDiscountNeverGoesBelowNothing(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{shrimp: 1})
	p.Licenses[shrimp] = 3
	tb.skipToLaunch()
	tb.play("launch shrimp")
	assert.Equal(t, hiring, tb.Decision)
	assert.Equal(t, 3, tb.funds(p))
}

func TestCodDrawsNothingWithoutALaunch(t *testing.T) {
	tb := newRig(t, 2, "english")
	tb.Players[0].Licenses[cod], tb.Players[1].Licenses[cod] = 2, 1
	tb.skipToLaunch()
	tb.play("pass")
	assert.Equal(t, []int{6, 6}, tb.handSizes())
}

func TestLobsterAllowsTwoHires(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{crab: 4})
	p.Licenses[lobster], p.Idle, tb.Players[1].Licenses[cod] = 2, 3, 1
	tb.skipToLaunch()
	tb.play("hire crab", "hire crab")
	assert.Equal(t, [2]uint8{1, 1}, [2]uint8{p.Idle, tb.Seat})
}

func TestLobsterDrawsByCaptainedBoatsEvenWithoutAHire(t *testing.T) {
	for copies, byBoats := range map[uint8][]int{
		0: {0, 0, 0, 0, 0, 0, 0, 0, 0},
		1: {0, 1, 1, 1, 2, 2, 2, 2, 2},
		2: {0, 1, 1, 2, 2, 2, 2, 3, 3},
		4: {0, 1, 1, 2, 2, 2, 2, 3, 3},
	} {
		for boats, want := range byBoats {
			tb := newRig(t, 2, "english")
			p := tb.hold(0, cards{})
			p.Licenses[lobster], p.Loads[2], p.Idle, tb.Players[1].Licenses[cod] = copies, uint8(boats), 1, 1
			tb.skipToLaunch()
			tb.play("pass")
			assert.Equal(t, want, tb.handSizes()[0], "%d licenses and %d boats", copies, boats)
		}
	}
}

func TestCodDrawsAfterOneLaunchAndEachPlayerCountsApart(t *testing.T) {
	tb := newRig(t, 2, "english")
	for seat := range 2 {
		tb.hold(seat, cards{cod: 3, tuna: 3}).Licenses[cod] = 2
	}
	tb.skipToLaunch()
	tb.play("launch cod", "pay tuna", "pass")
	assert.EqualValues(t, 6-2+2, tb.Players[0].HandSize)
	tb.play("pass", "launch cod", "pay tuna", "launch cod", "pay tuna")
	assert.Equal(t, hiring, tb.Decision)
	assert.EqualValues(t, 6-4+2, tb.Players[1].HandSize)
}

func TestShrimpTakesADollarOffEachLaunch(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{cod: 2, crab: 3})
	p.Licenses[cod], p.Licenses[shrimp] = 1, 1
	tb.skipToLaunch()
	for range 2 {
		tb.play("launch cod")
		assert.EqualValues(t, 1, tb.Due)
		tb.play("pay crab")
	}
}

func TestABoatCannotPayForItself(t *testing.T) {
	tb := newRig(t, 2, "english")
	p := tb.hold(0, cards{crab: 1, lobster: 1})
	p.Licenses[crabCrates] = 1
	assert.Zero(t, tb.launchable(p))
	p.Processed = 1
	assert.EqualValues(t, 1<<crab, tb.launchable(p))
}
