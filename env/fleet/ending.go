package fleet

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/bitset"
)

func (s *state) Explain() env.Ending {
	e := env.Ending{Reason: "The licenses ran out, and the last round was played."}
	if s.Supply == 0 {
		e.Reason = "The last crate was taken from the supply."
	}
	e.Parts = []env.ScorePart{{Name: "licenses"}, {Name: "boats"}, {Name: "crates on boats"}, {Name: "crab bonuses"}}
	var tied []string
	for seat := range s.players {
		p := &s.Players[seat]
		for i, points := range s.scoreParts(p) {
			e.Parts[i].Points[seat] = int16(points)
		}
		if scores := s.Scores(); scores.Lead(seat, s.players) == 0 {
			tied = append(tied, fmt.Sprintf("seat %d has %d boats and %d crates", seat, bitset.Sum(p.Boats[:]), p.crates()))
		}
	}
	if len(tied) > 0 {
		e.TieBreak = "A tie on points goes to the most boats, and then to the most crates on them: " + strings.Join(tied, "; ") + "."
	}
	return e
}
