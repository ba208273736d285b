package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"longline/env"
	"longline/env/batch"
	"longline/env/bot"
)

// Hint is a player's advice to the seat to move.
type Hint struct {
	// Moves has its choice, and then the next best if it rates them.
	Moves []RatedMove `json:"moves"`
	// Outlook says who it thinks is ahead, if it can tell.
	Outlook string `json:"outlook"`
}

// RatedMove has a rating in words, unless the player only chooses.
type RatedMove struct {
	Action int    `json:"action"`
	Rating string `json:"rating"`
}

const mostRated = 4

// NewHint puts into words an analysis of the match, which is the first env's.
func NewHint(m *env.Match, player bot.Player, a *batch.Analysis) Hint {
	chosen := int(a.Actions[0])
	others := slices.DeleteFunc(slices.Collect(m.Legal.All()), func(action int) bool { return action == chosen || a.Chances[action] == 0 })
	rate := func(int) string { return "" }
	switch {
	case a.Visits != nil && a.Visits[chosen] > 0:
		others = slices.DeleteFunc(others, func(action int) bool { return a.Visits[action] == 0 })
		// The best few are those that were simulated most, since one that dropped out early has only a rough value.
		slices.SortStableFunc(others, func(x, y int) int {
			return cmp.Or(cmp.Compare(a.Visits[y], a.Visits[x]), cmp.Compare(a.ActionValues[y], a.ActionValues[x]))
		})
		others = others[:min(len(others), mostRated-1)]
		slices.SortStableFunc(others, func(x, y int) int { return cmp.Compare(a.ActionValues[y], a.ActionValues[x]) })
		rate = func(action int) string {
			return shortfall(action == chosen, a.ActionValues[chosen]-a.ActionValues[action])
		}
	case player.Network != nil:
		slices.SortStableFunc(others, func(x, y int) int { return cmp.Compare(a.Chances[y], a.Chances[x]) })
		rate = func(action int) string { return percent(a.Chances[action]) }
	default:
		others = nil
	}
	hint := Hint{Outlook: outlook(m, player, float64(a.Values[0]))}
	for _, action := range append([]int{chosen}, others[:min(len(others), mostRated-1)]...) {
		hint.Moves = append(hint.Moves, RatedMove{action, rate(action)})
	}
	return hint
}

func percent(chance float32) string {
	if chance < 0.005 {
		return "<1% likely"
	}
	return fmt.Sprintf("%.0f%% likely", 100*chance)
}

func shortfall(chosen bool, points float32) string {
	switch {
	case chosen:
		return "best"
	case points < 0.05:
		return "about as good"
	}
	return fmt.Sprintf("%.1f points worse", points)
}

// outlook adds what the seat has yet to gain to what it has now.
func outlook(m *env.Match, player bot.Player, toGain float64) string {
	const even = 0.5 // points
	if player.Network != nil {
		if player.Network.PointsPerWin == 0 { // its value has no known scale
			return ""
		}
		toGain *= float64(player.Network.PointsPerWin)
	}
	scores, rival := m.State.Scores(), "another player"
	if m.Game.Players == 2 {
		rival = fmt.Sprintf("seat %d", 1-m.Seat)
	}
	switch lead := float64(scores.Lead(m.Seat, m.Game.Players)) + toGain; {
	case math.IsNaN(lead):
		return ""
	case m.Game.NoWinners || m.Game.Search.Judge != nil:
		return fmt.Sprintf("It expects you to gain about %.1f from here.", toGain)
	case m.Game.Players == 1:
		return ""
	case lead > even:
		return "It thinks that you are ahead."
	case lead < -even:
		return "It thinks that " + rival + " is ahead."
	}
	return "It thinks that the game is even."
}
