package env

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPay(t *testing.T) {
	before, after := Scores{1, 5, 2}, Scores{7, 5, 3}
	for _, c := range []struct {
		reward  Reward
		end     End
		winners Seats
		want    []float32
	}{
		{RewardWin, Running, 0, []float32{0, 0, 0}},
		{RewardWin, Finished, 0b001, []float32{1, -0.5, -0.5}},
		{RewardWin, Finished, 0b011, []float32{0.25, 0.25, -0.5}},
		{RewardWin, Finished, 0b111, []float32{0, 0, 0}},
		{RewardWin, Truncated, 0, []float32{0, 0, 0}},
		{RewardWin, Forfeit, 0b101, []float32{0.5, -1, 0.5}},
		{RewardScore, Truncated, 0, []float32{6, 0, 1}},
		{RewardScore, Forfeit, 0b101, []float32{0, -50, 0}},
		{RewardMargin, Running, 0, []float32{6, -5, -1}},
		{RewardMargin, Forfeit, 0b011, []float32{0, 0, -50}},
	} {
		g, got := Game{Spec: Spec{Players: 3, MaxScore: 50}, Reward: c.reward}, make([]float32, 3)
		g.Pay(got, &before, &after, c.end, Outcome{Winners: c.winners})
		assert.Equal(t, c.want, got, "%s when %s", c.reward, c.end)
	}
}

func TestASharedWinIsSplitEvenly(t *testing.T) {
	winners := Seats(0b1101)
	assert.Equal(t, []float64{1.0 / 3, 0}, []float64{winners.Share(0), winners.Share(1)})
}
