package auction

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n%s\n", s.headline(), s.terms(), s.stakes())
	for seat := range s.Players {
		fmt.Fprintf(&b, "\n%s: %s\n", prose.SeatName(seat, viewer, env.Nobody), s.standing(viewer, seat))
		for lot := range min(int(s.Lot)+1, s.Lots) {
			fmt.Fprintf(&b, "  lot %d: %s\n", lot+1, s.answer(viewer, seat, lot))
		}
	}
	fmt.Fprintf(&b, "\n%s\n", s.prompt())
	return b.String()
}

func (s *state) headline() string {
	return fmt.Sprintf("Auction, lot %d of %d", min(int(s.Lot)+1, s.Lots), s.Lots)
}

func (s *state) terms() string {
	format := map[string]string{
		firstPrice: "Sealed: the winner pays its bid", secondPrice: "Sealed: the winner pays the next bid",
		allPay: "Sealed: everybody pays its bid", english: "Open: the last bidder pays its bid",
	}[s.Format]
	if !s.showsPrice {
		format += " · Shown: the winner"
	} else if !s.showsBids {
		format += " · Shown: winner, price"
	}
	return fmt.Sprintf("%s · Reserve: %d", format, s.Reserve)
}

// stakes says what a lot is worth.
func (s *state) stakes() string {
	ranges := prose.Each(s.ranges[:s.Players], func(r span) string { return fmt.Sprintf("%d to %d", r.least, r.most) })
	drawn := ranges[0]
	if !s.alike() {
		drawn = strings.Join(ranges, ", ")
	}
	text := map[string]string{
		private: "Values: " + drawn, wallet: "Worth: the sum of the signals · Signals: " + drawn,
		mineral: fmt.Sprintf("Worth: 1 to %d · Signals: 1 to twice the worth", s.Values),
	}[s.Model]
	if s.Risk != 1 {
		text += fmt.Sprintf(" · Pay: the score to the power %g", s.Risk)
	}
	if s.over() && s.Model != private {
		text += fmt.Sprintf(" · It was worth %d", s.worthTo(0))
	}
	return text
}

// standing is the seat's value and score, as far as the viewer knows them.
func (s *state) standing(viewer, seat int) string {
	word := "signal"
	if s.Model == private {
		word = "value"
	}
	text := word + " hidden"
	if seat == viewer || s.over() && s.Model == private && s.showsBids && s.hasWon(seat, s.Lots) {
		text = fmt.Sprintf("%s %d", word, s.value(seat))
	}
	if s.over() {
		text += fmt.Sprintf(", score %d", s.Scores()[seat])
	}
	return text
}

// answer is what the viewer knows of the seat's part in a sale.
func (s *state) answer(viewer, seat, lot int) string {
	l := &s.Sales[lot]
	switch bid := l.highestBid(seat); {
	case s.hasWon(seat, min(lot, int(s.Lot))):
		return "has its lot"
	case l.Answers[seat] == 0:
		return "yet to answer"
	case seat != viewer && lot >= s.shown():
		return s.hiddenAnswer(seat, lot)
	case bid < 0:
		return "passed"
	case l.hasPassed(seat):
		return fmt.Sprintf("bid %d, then passed", bid)
	case lot < int(s.Lot) && int(l.Winner) == seat+1:
		return fmt.Sprintf("bid %d, won%s for %d", bid, prose.If(lot < s.shown() && s.tied(l), " the tie"), l.Price)
	default:
		return fmt.Sprintf("bid %d", bid)
	}
}

// hiddenAnswer is what the others know of a sealed answer.
func (s *state) hiddenAnswer(seat, lot int) string {
	switch l := &s.Sales[lot]; {
	case lot == int(s.Lot):
		return "sealed"
	case l.Winner == 0:
		return "passed"
	case int(l.Winner) != seat+1:
		return "did not win"
	case s.showsPrice:
		return fmt.Sprintf("won for %d", l.Price)
	default:
		return "won"
	}
}

// tied reports whether chance has chosen the winner of a sale that is over.
func (s *state) tied(l *sale) bool {
	level := 0
	for seat := range s.Players {
		level += int(bitset.Bit(l.Winner != 0 && l.highestBid(seat) == l.highestBid(int(l.Winner)-1)))
	}
	return level > 1
}

func (s *state) Label(action int) string {
	if action == env.Pass {
		return "Do not bid"
	}
	return fmt.Sprintf("Bid %d", action-actBid)
}

func (s *state) prompt() string {
	if s.over() {
		return prose.Ending(s.Outcome().Winners.List())
	}
	low, _ := s.bids()
	if s.sealed && !s.Overbid {
		return fmt.Sprintf("Seat %d to bid %d or more, below its value; it passes only if it cannot.", s.Seat, low)
	}
	return fmt.Sprintf("Seat %d to bid %d or more, or pass.", s.Seat, low)
}

func (s *state) Explain() env.Ending {
	won, paid := env.ScorePart{Name: "value of the lot won"}, env.ScorePart{Name: "paid"}
	for seat, score := range s.Scores() {
		if s.hasWon(seat, s.Lots) {
			won.Points[seat] = int16(s.worthTo(seat))
		}
		paid.Points[seat] = score - won.Points[seat]
	}
	e := env.Ending{Reason: "Every lot has been offered.", Parts: []env.ScorePart{won, paid}}
	for lot := range s.shown() {
		if l := &s.Sales[lot]; s.tied(l) {
			e.Reason += fmt.Sprintf(" The highest bids for lot %d were equal, and chance gave it to seat %d.", lot+1, l.Winner-1)
		}
	}
	if !s.showsBids {
		e.Parts = []env.ScorePart{{Name: "value of the lot won, less payments", Points: s.Scores()}}
	}
	if len(s.Outcome().Winners.List()) > 1 {
		e.TieBreak = "Equal scores share the win."
	}
	return e
}
