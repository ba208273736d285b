package backpack

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env/envtest"
	"longline/env/polyomino"
)

// corner is a board of two rows, with a margin, and four pieces. The first two are required.
func corner(lookahead int64) func(*Config) {
	return func(c *Config) {
		c.Lookahead, c.Instances = lookahead, []polyomino.Instance{{Board: []string{"....", ".###", ".###"}, Pieces: []polyomino.Entry{
			{Shape: []string{"#"}, Arrow: true, Value: new(9)},
			{Shape: []string{"#", "#", "#"}, Required: true},
			{Shape: []string{"##"}, Required: true, Value: new(0)},
			{Shape: []string{"####"}},
		}}}
	}
}

func TestEachFieldShowsWhatWasPlayed(t *testing.T) {
	type fields = map[string][]byte
	m, digits := match(t, corner(2)), envtest.Digits
	view := envtest.NewView(t, m.Game)
	m.Deal(0)
	view.Shows(m.State, 0, fields{
		"free": digits("0000 0111 0111"), "pieces": digits("1110 0000 0000  1100 0000 0000  1000 0000 0000"),
		"turned": {1, 0, 0}, "values": {3, 0, 9}, "sizes": {3, 2, 1}, "arrows": {0, 0, 1}, "required": {1, 1, 0}, "left": {4},
	})
	m.Step(slices.Index(m.Game.Actions, "place 1 2 1"))
	view.Shows(m.State, 0, fields{
		"free": digits("0000 0111 0000"), "pieces": digits("1100 0000 0000  1000 0000 0000  0000 0000 0000"),
		"turned": {0, 0, 0}, "values": {0, 9, 4}, "sizes": {2, 1, 0}, "arrows": {0, 1, 0}, "required": {1, 0, 0}, "left": {3},
	})
	view.CoveredEveryField()
}

func TestRequiredPiecesComeFirstAndAreAlwaysInView(t *testing.T) {
	m := match(t, corner(0))
	m.Deal(0)
	envtest.NewView(t, m.Game).Shows(m.State, 0, map[string][]byte{"sizes": {3, 2}})
	assert.Equal(t, []string{"place 1 1 1", "place 1 2 1"}, m.Game.Names(m.Legal))
}

func TestTheFirstRequiredPieceLeavesRoomForTheSecond(t *testing.T) {
	m := match(t, func(c *Config) {
		c.Instances = []polyomino.Instance{{Board: []string{"####"}, Pieces: []polyomino.Entry{{Shape: []string{"##"}, Required: true, Count: new(2)}}}}
	})
	m.Deal(0)
	assert.Equal(t, []string{"place 0 0 0", "place 0 0 2"}, m.Game.Names(m.Legal))
}

func TestEveryPieceIsAStepAndScoresItsValue(t *testing.T) {
	m := match(t, corner(0))
	var scores []int16
	for m.Deal(0); !m.Over(); scores = append(scores, m.State.Scores()[0]) {
		m.Step(m.Legal.Nth(m.Legal.Count() - 1))
	}
	assert.Equal(t, []int16{3, 3, 12, 12}, scores, "the last piece fits nowhere, and is asked about all the same")
}
