package auction

import (
	"errors"
	"fmt"
	"math"

	"longline/env"
)

const (
	firstPrice  = "first_price"
	secondPrice = "second_price"
	allPay      = "all_pay"
	english     = "english"
)

const (
	private = "private"
	wallet  = "wallet"
	mineral = "mineral"
)

const (
	revealBids   = "bids"
	revealWinner = "winner"
)

// Config is what a user may choose.
type Config struct {
	Players int        `json:"players" min:"2" max:"4" doc:"bidders"`
	Values  int        `json:"values" min:"2" max:"100" doc:"the highest value"`
	Lots    int        `json:"lots" min:"1" max:"3" doc:"sold one after another; fewer than the players"`
	Format  string     `json:"format" enum:"first_price,second_price,all_pay,english" doc:"who pays what, and whether bids are sealed"`
	Reserve int        `json:"reserve" min:"0" max:"250" doc:"the lowest bid that is allowed"`
	Overbid bool       `json:"overbid" doc:"false keeps bids below the bidder's value, and forbids a sealed pass by one who can bid"`
	Reward  env.Reward `json:"reward" enum:"win,score,margin" doc:"what a step pays"`
	Model   string     `json:"model" enum:"private,wallet,mineral" doc:"a lot is worth the bidder's own value, the sum of all signals, or a hidden worth behind the signals"`
	Ranges  [][]int    `json:"ranges" min:"0" max:"100" doc:"a list with [least, most] for each seat's value or signal, in place of 1 to values"`
	Risk    float64    `json:"risk" min:"0.1" max:"1" doc:"below 1, bidders are averse to risk: the reward is the score to this power"`
	Reveal  string     `json:"reveal" enum:"bids,price,winner" doc:"what all see after a sealed lot: everything, the winner and its price, or only the winner"`
}

// Defaults is one lot at first price, for two.
func Defaults() Config {
	return Config{
		Players: 2, Values: 10, Lots: 1, Format: firstPrice, Overbid: true, Reward: env.RewardScore,
		Model: private, Risk: 1, Reveal: revealBids,
	}
}

// span is the whole numbers from least to most.
type span struct{ least, most int }

func (s span) size() int          { return s.most - s.least + 1 }
func (s span) has(value int) bool { return value >= s.least && value <= s.most }

// rules is a config in the form that play needs. A seat's "value" is its signal, unless the model is private.
type rules struct {
	Config
	game *env.Game
	// showsBids and showsPrice say what everybody learns of a lot that is over.
	sealed, showsBids, showsPrice bool
	// ranges has the values that each seat may draw, and drawable those of the pile.
	ranges     [env.MaxPlayers]span
	drawable   span
	highestBid int
	// utilities has what each score pays, from the lowest on.
	utilities []float32
	at        offsets
}

func newRules(c Config) (*rules, error) {
	r := &rules{Config: c, sealed: c.Format != english, drawable: span{1, c.Values}, highestBid: c.Values}
	r.showsBids, r.showsPrice = !r.sealed || c.Reveal == revealBids, !r.sealed || c.Reveal != revealWinner
	if c.Model == mineral {
		r.drawable.most *= 2
	}
	if err := r.readRanges(); err != nil {
		return nil, err
	}
	switch {
	case c.Lots >= c.Players:
		return nil, fmt.Errorf("config.lots is %d, but with %d players it must be 1 to %d", c.Lots, c.Players, c.Players-1)
	case r.highestBid > maxBid:
		return nil, fmt.Errorf("the signals may add up to %d, but under the model wallet that must be at most %d: lower config.values or config.ranges", r.highestBid, maxBid)
	case c.Reserve > r.highestBid:
		return nil, fmt.Errorf("config.reserve is %d, but must be 0 to %d, the highest bid", c.Reserve, r.highestBid)
	case !c.Overbid && c.Model != private:
		return nil, fmt.Errorf("config.overbid is false, but under the model %s no bidder knows what a lot is worth", c.Model)
	case c.Risk != 1 && c.Reward != env.RewardScore:
		return nil, fmt.Errorf("config.risk is %g, which needs the reward score, and not %s", c.Risk, c.Reward)
	}
	for score := -r.maxScore(); score <= r.maxScore(); score++ {
		r.utilities = append(r.utilities, float32(math.Copysign(math.Pow(math.Abs(float64(score)), c.Risk), float64(score))))
	}
	return r, nil
}

func (r *rules) readRanges() error {
	switch {
	case len(r.Ranges) > 0 && r.Model == mineral:
		return errors.New("config.ranges does not go with the model mineral, whose signals follow the hidden worth")
	case len(r.Ranges) > 0 && len(r.Ranges) != r.Players:
		return fmt.Errorf("config.ranges must have one [least, most] for each of the %d players, and not %d", r.Players, len(r.Ranges))
	}
	sum := 0
	for seat := range r.Players {
		r.ranges[seat] = r.drawable
		if len(r.Ranges) > 0 {
			given := r.Ranges[seat]
			if len(given) != 2 || given[0] > given[1] || given[1] > r.Values {
				return fmt.Errorf("config.ranges[%d] is %v, but must be [least, most], from 0 to config.values, which is %d", seat, given, r.Values)
			}
			r.ranges[seat], r.drawable.least = span{given[0], given[1]}, min(r.drawable.least, given[0])
		}
		sum += r.ranges[seat].most
	}
	if r.Model == wallet {
		r.highestBid = sum
	}
	return nil
}

func (r *rules) maxScore() int { return r.highestBid * r.Lots }

func (r *rules) utility(score int16) float32 { return r.utilities[int(score)+len(r.utilities)/2] }

// alike reports whether all seats draw from the same range.
func (r *rules) alike() bool {
	for _, other := range r.ranges[:r.Players] {
		if other != r.ranges[0] {
			return false
		}
	}
	return true
}
