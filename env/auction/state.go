package auction

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
)

// sale is the whole history of one lot.
type sale struct {
	// Answers has each seat's latest action, plus 1.
	Answers [env.MaxPlayers]uint8
	// In an English auction, Raises has the seat that made each bid, plus 1, and PassedAt
	// the lowest bid that each seat could have made when it passed, plus 1.
	Raises   [maxValues + 1]uint8
	PassedAt [env.MaxPlayers]uint8
	// Winner is the standing bidder and then the buyer, plus 1. Price is the standing bid and then what was paid.
	Winner, Price uint8
}

type position struct {
	// Worth is each seat's value.
	Worth [env.MaxPlayers]uint8
	// Lot counts the sales that are over.
	Lot, Seat uint8
	Sales     [maxLots]sale
}

type state struct {
	*rules
	position
}

func (s *state) CopyFrom(other env.State) { *s = *other.(*state) }
func (s *state) Position() any            { return &s.position }

func (s *state) over() bool { return int(s.Lot) == s.Lots }

// bid is the seat's latest, or -1 if it has passed or has yet to answer.
func (l *sale) bid(seat int) int { return max(int(l.Answers[seat])-1-actBid, -1) }

func (l *sale) hasPassed(seat int) bool { return l.Answers[seat] == env.Pass+1 }

// hasWon reports whether the seat has bought one of the first so many lots.
func (s *state) hasWon(seat, lots int) bool {
	for i := range s.Sales[:lots] {
		if int(s.Sales[i].Winner) == seat+1 {
			return true
		}
	}
	return false
}

var evenOdds = slices.Repeat([]uint8{1}, maxValues)

func (s *state) Deal(c *env.Chance) {
	s.position = position{}
	for seat := range s.Players {
		s.Worth[seat] = uint8(1 + env.Draw(c, valuePile, evenOdds[:s.Values]))
		c.Tell(valued, seat, 0, s.value(seat))
	}
	c.Tell(offered, env.Nobody, 1, 0)
}

func (s *state) value(seat int) int { return int(s.Worth[seat]) }

// bids is the range that the seat to move may bid in. It is empty if low is above high.
func (s *state) bids() (low, high int) {
	low, high = s.Reserve, s.Values
	if l := &s.Sales[s.Lot]; l.Winner != 0 {
		low = int(l.Price) + 1
	}
	if !s.Overbid {
		high = s.value(int(s.Seat)) - 1
	}
	return low, high
}

func (s *state) Legal(m env.Mask) int {
	m.Clear()
	if s.over() {
		return env.Nobody
	}
	low, high := s.bids()
	m[0] = uint64(bitset.Bit(s.Overbid || !s.sealed || low > high)) << env.Pass
	for bid := low; bid <= high; bid++ {
		m.Add(actBid + bid)
	}
	return int(s.Seat)
}

func (s *state) Apply(action int, c *env.Chance) {
	l, seat := &s.Sales[s.Lot], int(s.Seat)
	low, _ := s.bids()
	l.Answers[seat] = uint8(action + 1)
	switch {
	case s.sealed && action == env.Pass:
		c.Tell(sealedAnswer, seat, 0, 0)
	case s.sealed:
		c.Tell(sealedAnswer, seat, 1, l.bid(seat))
	case action == env.Pass:
		l.PassedAt[seat] = uint8(low + 1)
		s.show(seat, c)
	default:
		l.Winner, l.Price = s.Seat+1, uint8(l.bid(seat))
		l.Raises[l.Price] = l.Winner
		s.show(seat, c)
	}
	if !s.passTurn() {
		s.sell(c)
	}
}

// passTurn moves on to the next seat that has to answer, and reports whether there is one.
func (s *state) passTurn() bool {
	l, seat := &s.Sales[s.Lot], s.Seat
	for range s.Players - 1 {
		seat = env.After(seat, s.Players)
		mayRaise := !s.sealed && !l.hasPassed(int(seat)) && l.Winner != seat+1
		if !s.hasWon(int(seat), int(s.Lot)) && (l.Answers[seat] == 0 || mayRaise) {
			s.Seat = seat
			return true
		}
	}
	return false
}

// show tells everybody the seat's latest answer.
func (s *state) show(seat int, c *env.Chance) {
	if l := &s.Sales[s.Lot]; l.hasPassed(seat) {
		c.Tell(passed, seat, int(s.Lot)+1, 0)
	} else if l.Answers[seat] != 0 {
		c.Tell(bidMade, seat, int(s.Lot)+1, l.bid(seat))
	}
}

func (s *state) sell(c *env.Chance) {
	l := &s.Sales[s.Lot]
	if s.sealed {
		s.openBids(l, c)
	}
	s.Lot++
	if l.Winner == 0 {
		c.Tell(unsold, env.Nobody, int(s.Lot), 0)
	} else {
		c.Tell(won, int(l.Winner-1), int(s.Lot), int(l.Price))
	}
	for seat := range s.Players {
		if paid := s.paid(l, seat); paid > 0 && int(l.Winner) != seat+1 {
			c.Tell(lost, seat, int(s.Lot), paid)
		}
	}
	s.Seat = 0
	for s.hasWon(int(s.Seat), int(s.Lot)) {
		s.Seat++
	}
	if !s.over() {
		c.Tell(offered, env.Nobody, int(s.Lot)+1, 0)
	}
}

func (s *state) openBids(l *sale, c *env.Chance) {
	highest, second := -1, s.Reserve
	for seat := range s.Players {
		s.show(seat, c)
		highest, second = max(highest, l.bid(seat)), max(second, min(highest, l.bid(seat)))
	}
	if highest < 0 {
		return
	}
	var tied [env.MaxPlayers]uint8
	for seat := range s.Players {
		tied[seat] = bitset.Bit(l.bid(seat) == highest)
	}
	winner := slices.Index(tied[:], 1)
	if bitset.Sum(tied[:]) > 1 {
		winner = env.Draw(c, tiePile, tied[:s.Players])
	}
	l.Winner, l.Price = uint8(winner+1), uint8(highest)
	if s.Format == secondPrice {
		l.Price = uint8(second)
	}
}

// paid is what a sale that is over has cost the seat.
func (s *state) paid(l *sale, seat int) int {
	switch {
	case int(l.Winner) == seat+1:
		return int(l.Price)
	case s.Format == allPay:
		return max(l.bid(seat), 0)
	}
	return 0
}

// Scores are 0 until the end, since they would give values away.
func (s *state) Scores() (scores env.Scores) {
	for seat := 0; s.over() && seat < s.Players; seat++ {
		score := s.value(seat) * int(bitset.Bit(s.hasWon(seat, s.Lots)))
		for i := range s.Lots {
			score -= s.paid(&s.Sales[i], seat)
		}
		scores[seat] = int16(score)
	}
	return scores
}

func (s *state) Outcome() (outcome env.Outcome) {
	scores := s.Scores()
	for seat := range s.Players {
		outcome.Winners |= env.Seats(bitset.Bit(scores.Lead(seat, s.Players) >= 0)) << seat
	}
	return outcome
}
