package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAScoreIsLicensesBoatsAndCratesOnBoats(t *testing.T) {
	var p player
	p.Licenses, p.Boats = [licenseKinds]uint8{cod: 2, tuna: 1, pub: 1}, cards{shrimp: 1, cod: 2, crab: 1}
	p.Loads, p.Idle, p.Processed, p.Hand = [...]uint8{1, 0, 0, 1, 1}, 1, 9, cards{crab: 5}
	assert.EqualValues(t, (8+3+10)+(1+4+3)+7, newRig(t, 2, "english").score(&p))
}

func TestCrabCaptainsGivesAPointACaptainAndTenAtMost(t *testing.T) {
	for captains, bonus := range map[uint8]int{0: 0, 9: 9, 10: 10, 11: 10} {
		var p player
		p.Licenses[crabCaptains], p.Loads[0], p.Idle = 1, captains, 2
		assert.EqualValues(t, 5+bonus, newRig(t, 2, "english").score(&p))
	}
}

func TestCrabCratesGivesAPointForThreeCratesAndTenAtMost(t *testing.T) {
	for crates, bonus := range map[int]int{2: 0, 3: 1, 29: 9, 30: 10, 33: 10} {
		var p player
		p.Licenses[crabCrates], p.Loads[1], p.Processed = 1, uint8(crates), 3
		assert.EqualValues(t, 5+crates+bonus, newRig(t, 2, "english").score(&p))
	}
}

func TestCrabVarietyPaysByKindsOfLicense(t *testing.T) {
	var p player
	tb, printed := newRig(t, 2, "english"), 0
	for _, next := range []struct{ license, vp, bonus int }{
		{crabVariety, 5, 0}, {crabCrates, 5, 0}, {pub, 10, 2}, {pub, 10, 2}, {shrimp, 4, 4}, {cod, 4, 5}, {lobster, 3, 6}, {tuna, 3, 8}, {processing, 3, 10},
	} {
		p.Licenses[next.license]++
		printed += next.vp
		assert.EqualValues(t, printed+next.bonus, tb.score(&p), licenseNames[next.license])
	}
}

func TestTieBreak(t *testing.T) {
	tb := newRig(t, 3, "english")
	assert.Equal(t, []int{0, 1, 2}, tb.Outcome().Winners.List())
	tb.Players[1].Boats[cod], tb.Players[2].Boats[tuna] = 1, 1
	assert.Equal(t, []int{1, 2}, tb.Outcome().Winners.List())
	tb.Players[2].Loads[1] = 1
	assert.Equal(t, []int{2}, tb.Outcome().Winners.List())
	tb.Players[0].Score = 1
	assert.Equal(t, []int{0}, tb.Outcome().Winners.List())
}
