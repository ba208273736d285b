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
	Raises   [maxBid + 1]uint8
	PassedAt [env.MaxPlayers]uint8
	// Winner is the standing bidder and then the buyer, plus 1. Price is the standing bid and then what was paid.
	Winner, Price uint8
}

type position struct {
	// Worth is each seat's value or signal, under the name that snapshots have for it. Hidden is what a lot is worth under the model mineral.
	Worth  [env.MaxPlayers]uint8
	Hidden uint8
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

func (s *state) Deal(c *env.Chance) {
	s.position = position{}
	if s.Model == mineral {
		s.Hidden = draw(c, worthPile, span{1, s.Values}, span{1, s.Values})
	}
	for seat := range s.Players {
		s.Worth[seat] = draw(c, valuePile, s.drawable, s.rangeOf(seat))
		c.Tell(valued, seat, 0, s.value(seat))
	}
	c.Tell(offered, env.Nobody, 1, 0)
}

// draw takes one of some of the pile's numbers, each as likely as the others.
func draw(c *env.Chance, pile int, all, some span) uint8 {
	var odds [maxBid + 1]uint8
	for number := some.least; number <= some.most; number++ {
		odds[number] = 1
	}
	return uint8(all.least + env.Draw(c, pile, odds[all.least:all.most+1]))
}

// rangeOf is what the seat's value is drawn from.
func (s *state) rangeOf(seat int) span {
	if s.Model == mineral {
		return span{1, 2 * int(s.Hidden)}
	}
	return s.ranges[seat]
}

func (s *state) value(seat int) int { return int(s.Worth[seat]) }

// worthTo is what a lot is worth to the seat.
func (s *state) worthTo(seat int) int {
	switch s.Model {
	case wallet:
		return bitset.Sum(s.Worth[:s.Players])
	case mineral:
		return int(s.Hidden)
	}
	return s.value(seat)
}

// bids is the range that the seat to move may bid in. It is empty if low is above high.
func (s *state) bids() (low, high int) {
	low = s.Reserve
	if l := &s.Sales[s.Lot]; l.Winner != 0 {
		low = int(l.Price) + 1
	}
	return low, s.limit(int(s.Seat))
}

// limit is the most that the seat may bid.
func (s *state) limit(seat int) int {
	if s.Overbid {
		return s.highestBid
	}
	return s.value(seat) - 1
}

func (s *state) Legal(m env.Mask) int {
	m.Clear()
	if s.over() {
		return env.Nobody
	}
	low, high := s.bids()
	m[0] = uint64(bitset.Bit(s.Overbid || !s.sealed || low > high)) << env.Pass
	for bid := low; bid <= high; bid += 64 {
		m.AddBits(actBid+bid, 1<<min(high-bid+1, 64)-1)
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

func (s *state) sell(c *env.Chance) {
	l := &s.Sales[s.Lot]
	if s.sealed {
		s.openBids(l, c)
	}
	s.Lot++
	if c.Log != nil {
		s.tellSale(l, c)
	}
	s.Seat = 0
	for s.hasWon(int(s.Seat), int(s.Lot)) {
		s.Seat++
	}
}

func (s *state) openBids(l *sale, c *env.Chance) {
	highest := -1
	for seat := range s.Players {
		if s.showsBids {
			s.show(seat, c)
		}
		highest = max(highest, l.bid(seat))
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
	l.Winner, l.Price = uint8(winner+1), uint8(s.sealedPrice(l, winner))
}

func (s *state) sealedPrice(l *sale, winner int) int {
	if s.Format != secondPrice {
		return l.bid(winner)
	}
	price := s.Reserve
	for seat := range s.Players {
		if seat != winner {
			price = max(price, l.bid(seat))
		}
	}
	return price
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
		score := s.worthTo(seat) * int(bitset.Bit(s.hasWon(seat, s.Lots)))
		for i := range s.Lots {
			score -= s.paid(&s.Sales[i], seat)
		}
		scores[seat] = int16(score)
	}
	return scores
}

func (s *state) Outcome() env.Outcome { return s.outcomeOf(s.Scores()) }

func (r *rules) outcomeOf(scores env.Scores) (outcome env.Outcome) {
	for seat := range r.Players {
		outcome.Winners |= env.Seats(bitset.Bit(scores.Lead(seat, r.Players) >= 0)) << seat
	}
	return outcome
}
