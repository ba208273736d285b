package auction

import "longline/env"

const (
	valued uint8 = iota
	offered
	sealedAnswer
	bidMade
	passed
	won
	lost
	unsold
	wonQuietly
	paidQuietly
	appraised
)

func (r *rules) eventKinds() []env.EventKind {
	kinds := []env.EventKind{
		valued:       {Name: "value", Text: "{seat} values a lot at {amount}.", Private: true},
		offered:      {Name: "offer", Text: "Lot {what} is for sale."},
		sealedAnswer: {Name: "seal", Text: "{seat} seals {what} {amount}.", Names: []string{"a pass, and so offers", "a bid of"}, FaceDown: "{seat} seals an answer."},
		bidMade:      {Name: "bid", Text: "{seat} bids {amount} for lot {what}."},
		passed:       {Name: "pass", Text: "{seat} passes on lot {what}."},
		won:          {Name: "win", Text: "{seat} wins lot {what} for {amount}."},
		lost:         {Name: "lose", Text: "{seat} pays {amount} for lot {what} all the same."},
		unsold:       {Name: "unsold", Text: "Lot {what} is not sold."},
		wonQuietly:   {Name: "win_unpriced", Text: "{seat} wins lot {what}."},
		paidQuietly:  {Name: "pay", Text: "{seat} pays {amount} for lot {what}.", Private: true},
		appraised:    {Name: "worth", Text: "A lot turns out to be worth {amount}."},
	}
	if r.Model != private {
		kinds[valued].Text = "{seat} gets the signal {amount}."
	}
	return kinds
}

// show tells everybody the seat's latest answer.
func (s *state) show(seat int, c *env.Chance) {
	if l := &s.Sales[s.Lot]; l.hasPassed(seat) {
		c.Tell(passed, seat, int(s.Lot)+1, 0)
	} else if l.Answers[seat] != 0 {
		c.Tell(bidMade, seat, int(s.Lot)+1, l.bid(seat))
	}
}

// tellSale tells of the sale that is just over, and of what comes next.
func (s *state) tellSale(l *sale, c *env.Chance) {
	lot, winner := int(s.Lot), int(l.Winner)-1
	switch {
	case winner == env.Nobody:
		c.Tell(unsold, env.Nobody, lot, 0)
	case s.showsPrice:
		c.Tell(won, winner, lot, int(l.Price))
	default:
		c.Tell(wonQuietly, winner, lot, 0)
		c.Tell(paidQuietly, winner, lot, int(l.Price))
	}
	loss := paidQuietly
	if s.showsBids {
		loss = lost
	}
	for seat := range s.Players {
		if paid := s.paid(l, seat); paid > 0 && seat != winner {
			c.Tell(loss, seat, lot, paid)
		}
	}
	if !s.over() {
		c.Tell(offered, env.Nobody, lot+1, 0)
	} else if s.Model != private {
		c.Tell(appraised, env.Nobody, 0, s.worthTo(0))
	}
}
