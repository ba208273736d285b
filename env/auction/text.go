package auction

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", s.headline(), s.terms())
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
	return fmt.Sprintf("%s · Values: 1 to %d · Reserve: %d", format, s.Values, s.Reserve)
}

// standing is the seat's value and score, as far as the viewer knows them.
func (s *state) standing(viewer, seat int) string {
	text := "value hidden"
	if seat == viewer || s.over() && s.hasWon(seat, s.Lots) {
		text = fmt.Sprintf("value %d", s.value(seat))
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
		return "sealed"
	case bid < 0:
		return "passed"
	case l.hasPassed(seat):
		return fmt.Sprintf("bid %d, then passed", bid)
	case lot < int(s.Lot) && int(l.Winner) == seat+1:
		return fmt.Sprintf("bid %d, won for %d", bid, l.Price)
	default:
		return fmt.Sprintf("bid %d", bid)
	}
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
			won.Points[seat] = int16(s.value(seat))
		}
		paid.Points[seat] = score - won.Points[seat]
	}
	e := env.Ending{Reason: "Every lot has been offered.", Parts: []env.ScorePart{won, paid}}
	if len(s.Outcome().Winners.List()) > 1 {
		e.TieBreak = "Equal scores share the win."
	}
	return e
}
