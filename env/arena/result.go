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
	Game    string     `json:"game"`
	Players int        `json:"players"`
	Reward  env.Reward `json:"reward"`
	Deals   int        `json:"deals"`
	// Instances is how many of the config's own were played, if intervals are taken over those.
	Instances int        `json:"instances,omitempty"`
	Games     int        `json:"games"`
	Truncated int        `json:"truncated"`
	Bots      []Standing `json:"bots"`
	// Cross[i][j] is how often bot i finished ahead of bot j, a tie counting half.
	// It is null where the two never met.
	Cross [][]*float64 `json:"cross_table"`
}

// Standing is one bot's results.
type Standing struct {
	Name string `json:"name"`
	// Rank is 1 for the highest mean reward.
	Rank       int             `json:"rank"`
	MeanReward float64         `json:"mean_reward"`
	RewardCI95 report.Interval `json:"reward_ci95"`
	MeanScore  float64         `json:"mean_score"`
	ScoreCI95  report.Interval `json:"score_ci95"`
	Forfeits   int             `json:"forfeits,omitempty"`
	Wins
	// Elo is left out where there are no rivals, and where the reward is the score: a bot
	// that finishes ahead by harming its rivals has then gained nothing.
	Elo *Rating `json:"elo,omitempty"`
}

// Wins counts a win that is shared by k as 1/k, and a truncated game as 0. It is all null in a game without winners.
type Wins struct {
	WinRate *float64         `json:"win_rate"`
	CI95    *report.Interval `json:"ci95"`
	// BySeat is the win rate from each seat, and ByTurn from each place after the start player.
	BySeat     []float64         `json:"by_seat"`
	BySeatCI95 []report.Interval `json:"by_seat_ci95"`
	ByTurn     []float64         `json:"by_turn"`
	ByTurnCI95 []report.Interval `json:"by_turn_ci95"`
}

type tally struct {
	*Tournament
	deals, clusters, truncated int
	totals                     []total
	ratings                    *ratings
}

// total is one entrant's.
type total struct {
	reward, wins, score report.Mean
	bySeat, byTurn      [env.MaxPlayers]report.Mean
	ahead               []report.Mean
	forfeits            int
}

func newTally(t *Tournament) *tally {
	totals := make([]total, len(t.bots))
	for i := range totals {
		totals[i].ahead = make([]report.Mean, len(t.bots))
	}
	return &tally{Tournament: t, totals: totals, ratings: newRatings(len(totals))}
}

func (t *tally) add(deal []played, cluster int) {
	t.deals, t.clusters = t.deals+1, cluster+1
	for game := range deal {
		r := &deal[game]
		t.truncated += int(bitset.Bit(r.End == env.Truncated))
		for seat, bot := range t.seatings[game] {
			e, share := &t.totals[bot], r.Winners.Share(seat)
			e.reward.Add(cluster, float64(r.returns[seat]))
			e.wins.Add(cluster, share)
			e.forfeits += int(bitset.Bit(r.End == env.Forfeit && share == 0))
			e.score.Add(cluster, float64(r.Scores[seat]))
			e.bySeat[seat].Add(cluster, share)
			e.byTurn[report.Turn(t.game, &r.Record, seat)].Add(cluster, share)
			for other, rival := range t.seatings[game] {
				if rival != bot {
					order := cmp.Or(cmp.Compare(share, r.Winners.Share(other)), cmp.Compare(r.Scores[seat], r.Scores[other]))
					e.ahead[rival].Add(cluster, float64(order+1)/2)
					t.ratings.meet(bot, rival, float64(order+1)/2)
				}
			}
		}
	}
	t.ratings.endDeal()
}

func (t *tally) result() *Result {
	g := t.game
	r := &Result{Game: g.Game, Players: g.Players, Reward: g.Reward, Deals: t.deals, Games: t.deals * len(t.seatings), Truncated: t.truncated}
	if g.Instances == nil {
		r.Deals *= int(1 + slices.Max(t.repeats))
	} else if len(g.Instances) > 1 {
		r.Instances = t.clusters
	}
	for i := range t.totals {
		r.Bots, r.Cross = append(r.Bots, t.standing(i)), append(r.Cross, t.totals[i].crossRow())
	}
	for i := range r.Bots {
		for _, rival := range r.Bots {
			r.Bots[i].Rank += int(bitset.Bit(rival.MeanReward > r.Bots[i].MeanReward))
		}
	}
	if g.Players > 1 && len(r.Bots) > 1 && t.deals > 0 && g.Reward != env.RewardScore {
		for i, rating := range t.ratings.fit() {
			r.Bots[i].Elo = &rating
		}
	}
	return r
}

func (t *tally) standing(entrant int) Standing {
	e := &t.totals[entrant]
	reward, score, wins := e.reward.Estimate(), e.score.Estimate(), e.wins.Rate()
	s := Standing{Name: t.entrants[entrant].Name, Rank: 1, MeanReward: reward.Mean, RewardCI95: reward.CI95, MeanScore: score.Mean, ScoreCI95: score.CI95}
	s.Forfeits = e.forfeits
	if t.game.NoWinners {
		return s
	}
	s.WinRate, s.CI95 = &wins.Mean, &wins.CI95
	for place := range t.game.Players {
		seat, turn := e.bySeat[place].Rate(), e.byTurn[place].Rate()
		s.BySeat, s.BySeatCI95 = append(s.BySeat, seat.Mean), append(s.BySeatCI95, seat.CI95)
		s.ByTurn, s.ByTurnCI95 = append(s.ByTurn, turn.Mean), append(s.ByTurnCI95, turn.CI95)
	}
	return s
}

func (e *total) crossRow() []*float64 {
	row := make([]*float64, len(e.ahead))
	for rival, ahead := range e.ahead {
		if rate := ahead.Rate(); rate.N > 0 {
			row[rival] = &rate.Mean
		}
	}
	return row
}
