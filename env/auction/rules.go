package auction

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/prose"
)

// explain writes the rules.
func (r *rules) explain() string {
	lots := "One lot is for sale."
	if r.Lots > 1 {
		lots = fmt.Sprintf("%d identical lots are sold, one after another. Whoever has won one bids no more.", r.Lots)
	}
	goal := "The highest score wins. " + r.Reward.Goal()
	if r.Reward == env.RewardScore {
		goal = "Make your own score as high as you can. The others' scores do not matter to you."
	}
	return prose.Paragraphs(
		fmt.Sprintf("This is an auction with %d bidders. %s", r.Players, lots),
		"Your score is what the lot is worth to you if you win one, less all that you pay. It can be below 0. "+goal+
			prose.If(r.Risk != 1, fmt.Sprintf(" You are averse to risk: a gain or loss of x counts as x to the power %g.", r.Risk)),
		r.explainWorth(),
		fmt.Sprintf(`Bidders act in the order of their seats. A bid is a whole number from %d to %d, as in "bid %[1]d", and "pass" stays out of this lot. If all pass, the lot is not sold.`, r.Reserve, r.highestBid)+
			prose.If(!r.Overbid, " Your bid must be below your value."+prose.If(r.sealed, " You may pass only if you have no such bid.")),
		r.explainFormat(),
	)
}

func (r *rules) explainWorth() string {
	var ranges []string
	for seat, s := range r.ranges[:r.Players] {
		ranges = append(ranges, fmt.Sprintf("from %d to %d", s.least, s.most)+prose.If(!r.alike(), fmt.Sprintf(" for seat %d", seat)))
	}
	if r.alike() {
		ranges = ranges[:1]
	}
	drawn := "which is drawn evenly " + strings.Join(ranges, ", and ") + "."
	return map[string]string{
		private: "Each bidder has a secret value, " + drawn + " That is what a lot is worth to that bidder.",
		wallet:  "Each bidder has a secret signal, " + drawn + " A lot is worth the sum of all bidders' signals, to everybody.",
		mineral: fmt.Sprintf("A lot has one hidden worth for everybody, which is drawn evenly from 1 to %d. Each bidder has a secret signal of it, which is drawn evenly from 1 to twice that worth.", r.Values),
	}[r.Model]
}

func (r *rules) explainFormat() string {
	if !r.sealed {
		return "Bids are open. In turn, each bidder raises the standing bid or passes, until one is left. That one wins the lot and pays its bid."
	}
	payment := map[string]string{
		firstPrice:  "The winner pays its bid, and the others pay nothing.",
		secondPrice: fmt.Sprintf("The winner pays the highest other bid, or %d if there is none. The others pay nothing.", r.Reserve),
		allPay:      "Everybody pays their own bid, whether they win or not.",
	}[r.Format]
	shown := "only who has won"
	if r.showsBids {
		shown = "every bid"
	} else if r.showsPrice {
		shown = "who has won, and at what price"
	}
	return "Each bidder answers once, in secret. The highest bid wins the lot, and chance decides among equal bids. " + payment + " All are then shown " + shown + "."
}
