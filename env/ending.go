package env

import "fmt"

// Explainer says how a game that is over came to its result. All of that is public.
type Explainer interface {
	Explain() Ending
}

// Ending is a game's result, for people.
type Ending struct {
	Reason string `json:"reason"`
	// Parts add up to the scores, unless the game was forfeited.
	Parts    []ScorePart `json:"parts"`
	TieBreak string      `json:"tie_break"`
	Scores   []int16     `json:"scores"`
	Winners  []int       `json:"winners"`
}

// ScorePart is one source of points, and what each seat has from it.
type ScorePart struct {
	Name   string `json:"name"`
	Points Scores `json:"points"`
}

// Explain says how the game ended. If it is not over, the seat to move forfeits.
func (m *Match) Explain() (ending Ending) {
	if quitter := m.quitter(); quitter == 0 {
		ending = m.State.(Explainer).Explain()
	} else {
		ending = Ending{Reason: fmt.Sprintf("Seat %d resigned or made an illegal move, and so forfeits whatever its score.", quitter.List()[0]), Parts: []ScorePart{}}
	}
	_, outcome := m.Result()
	scores := m.FinalScores()
	ending.Scores, ending.Winners = scores[:m.Game.Players], outcome.Winners.List()
	return ending
}
