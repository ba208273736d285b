package report

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
)

func TestPlacesAreCountedOnFromTheStartPlayer(t *testing.T) {
	g := &env.Game{Spec: env.Spec{Players: 4}, Piles: []env.Pile{{Name: "cards"}, env.SeatPile("start", 4)}}
	var r env.Record
	r.Outcomes[1] = []uint16{2}
	var places []int
	for seat := range 4 {
		places = append(places, Turn(g, &r, seat))
	}
	assert.Equal(t, []int{2, 3, 0, 1}, places)
}
