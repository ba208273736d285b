package arena

import (
	"cmp"
	"slices"

	"longline/env"
	"longline/env/bitset"
	"longline/env/report"
)

// Result is how a tournament went.
type Result struct {
	Game      string     `json:"game"`
	Players   int        `json:"players"`
	Deals     int        `json:"deals"`
	Games     int        `json:"games"`
	Truncated int        `json:"truncated"`
	Bots      []Standing `json:"bots"`
	// Cross[i][j] is how often bot i finished ahead of bot j, a tie counting half.
	// It is null where the two never met.
	Cross [][]*float64 `json:"cross_table"`
}

// Standing is one bot's results. A win shared by k counts 1/k, and a truncated game 0.
type Standing struct {
	Name      string     `json:"name"`
	WinRate   float64    `json:"win_rate"`
	CI95      [2]float64 `json:"ci95"`
	MeanScore float64    `json:"mean_score"`
	ScoreCI95 [2]float64 `json:"score_ci95"`
	// BySeat is the win rate from each seat, and ByTurn from each place after the start player.
	BySeat []float64 `json:"by_seat"`
	ByTurn []float64 `json:"by_turn"`
	// Elo is left out where there are no rivals.
	Elo *Rating `json:"elo,omitempty"`
}

type tally struct {
	*Tournament
	deals, truncated int
	totals           []total
	ratings          *ratings
}

// total is one entrant's.
type total struct {
	wins, score    report.Mean
	bySeat, byTurn [env.MaxPlayers]report.Mean
	ahead          []report.Mean
}

func newTally(t *Tournament) *tally {
	totals := make([]total, len(t.bots))
	for i := range totals {
		totals[i].ahead = make([]report.Mean, len(t.bots))
	}
	return &tally{Tournament: t, totals: totals, ratings: newRatings(len(totals))}
}

func (t *tally) add(deal []env.Record) {
	t.deals++
	for game := range deal {
		r := &deal[game]
		t.truncated += int(bitset.Bit(r.End == env.Truncated))
		for seat, bot := range t.seatings[game] {
			e, share := &t.totals[bot], r.Winners.Share(seat)
			e.wins.Add(t.deals, share)
			e.score.Add(t.deals, float64(r.Scores[seat]))
			e.bySeat[seat].Add(t.deals, share)
			e.byTurn[report.Turn(t.game, r, seat)].Add(t.deals, share)
			for other, rival := range t.seatings[game] {
				if rival != bot {
					order := cmp.Or(cmp.Compare(share, r.Winners.Share(other)), cmp.Compare(r.Scores[seat], r.Scores[other]))
					e.ahead[rival].Add(t.deals, float64(order+1)/2)
					t.ratings.meet(bot, rival, float64(order+1)/2)
				}
			}
		}
	}
	t.ratings.endDeal()
}

func (t *tally) result() *Result {
	r := &Result{Game: t.game.Game, Players: t.game.Players, Deals: t.deals * int(1+slices.Max(t.repeats)), Games: t.deals * len(t.seatings), Truncated: t.truncated}
	for i, e := range t.totals {
		wins, score := e.wins.Rate(), e.score.Estimate()
		s := Standing{Name: t.entrants[i].Name, WinRate: wins.Mean, CI95: wins.CI95, MeanScore: score.Mean, ScoreCI95: score.CI95}
		for seat := range t.game.Players {
			s.BySeat, s.ByTurn = append(s.BySeat, e.bySeat[seat].Rate().Mean), append(s.ByTurn, e.byTurn[seat].Rate().Mean)
		}
		row := make([]*float64, len(e.ahead))
		for j, ahead := range e.ahead {
			if rate := ahead.Rate(); rate.N > 0 {
				row[j] = &rate.Mean
			}
		}
		r.Bots, r.Cross = append(r.Bots, s), append(r.Cross, row)
	}
	if r.Players > 1 && len(r.Bots) > 1 && t.deals > 0 {
		for i, rating := range t.ratings.fit() {
			r.Bots[i].Elo = &rating
		}
	}
	return r
}
