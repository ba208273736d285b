package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// mostTries is far more than a position from a real game needs.
const mostTries = 1000

// Redraw deals the license deck, the others' cards and their sealed bids anew, in a way that
// agrees with each player's [trail]. It takes no hint from what they have bid on earlier lots.
func (s *state) Redraw(viewer int, c *env.Chance) {
	d := dealer{state: s, viewer: viewer, rand: c.Stream(boatPile)}
	for range mostTries {
		if d.try() {
			d.lay()
			s.shuffleLicenses(c)
			s.redrawSealedBids(viewer, &d.rand)
			return
		}
	}
	s.guess(viewer, c)
}

// The places of a hidden card. The last two are not dealt: a starter that has gone there is accounted for.
const (
	inHand = iota
	inPayments
	inDiscards
	inCaptains
	inReshuffle
	inBoats
	places
)

// holding is one player's hidden cards, by place: those dealt so far, and how many are missing.
type holding struct {
	cards   [places]cards
	missing [places]int
}

// dealer makes up the cards that the viewer cannot see.
type dealer struct {
	*state
	viewer int
	rand   env.Rand
	// pool is the cards that have no place yet, and in the end the deck.
	pool     cards
	holdings [env.MaxPlayers]holding
	// drawn is the part of each hand that came in this draw phase.
	drawn [env.MaxPlayers]cards
}

func (d *dealer) others() uint64 { return uint64(d.everyone() &^ (1 << d.viewer)) }

// try deals once, and reports whether that went through. The most constrained cards come first.
func (d *dealer) try() bool {
	d.pool = d.Deck
	for seat := range bitset.Ones(d.others()) {
		p := &d.Players[seat]
		d.pool.add(p.Hand, p.Spent, p.Captains)
	}
	for seat := range bitset.Ones(d.others()) {
		if !d.dealStarters(seat) {
			return false
		}
	}
	// The viewer's reshuffled cards are in the deck, or among those drawn from it since.
	returned := d.Trails[d.viewer].Returned
	for kind := range returned {
		returned[kind] = min(returned[kind], d.pool[kind])
		d.pool[kind] -= returned[kind]
	}
	if !d.fill(inCaptains) {
		return false
	}
	d.pool.add(d.drawnByOthers(&returned))
	filled := d.fill(inPayments) && d.fill(inHand) && d.fill(inDiscards)
	d.pool.add(returned)
	return filled
}

// trailNow is the seat's trail with its early account closed, and without what is still due.
func (d *dealer) trailNow(seat int) trail {
	t := d.Trails[seat]
	if seat == int(d.Seat) {
		t.Bill.Dollars -= int16(d.Due)
	}
	if !t.Late {
		t.endEarly(&d.Players[seat])
	}
	if !t.Noted {
		t.Early = early{}
	}
	return t
}

// dealStarters takes from the pool those of the seat's starters that are still hidden.
func (d *dealer) dealStarters(seat int) bool {
	h, p, t := &d.holdings[seat], &d.Players[seat], d.trailNow(seat)
	blank := holding{missing: [places]int{inHand: int(p.HandSize), inPayments: int(t.Bill.Cards), inDiscards: t.discards(p), inCaptains: p.captained()}}
	*h = blank
	for tries := 0; t.Noted && !d.placeStarters(h, p, &t); tries++ {
		if *h = blank; tries == mostTries/10 {
			return false
		}
	}
	for _, held := range h.cards[:inReshuffle] {
		if !d.pool.remove(held) {
			return false
		}
	}
	return true
}

func (d *dealer) placeStarters(h *holding, p *player, t *trail) bool {
	var starters cards
	for kind := range starters {
		starters[kind] = 1 - t.Early.Boats>>kind&1
	}
	if int(t.Early.Bill.Cards)+int(t.Early.Captains) > starters.total() {
		return false
	}
	paid := take(&starters, int(t.Early.Bill.Cards), &d.rand)
	if !d.settles(paid, t.Early.Bill) {
		return false
	}
	if !t.Shuffled {
		h.cards[inDiscards] = paid
	}
	h.cards[inCaptains] = take(&starters, int(t.Early.Captains), &d.rand)
	h.missing[inCaptains] -= int(t.Early.Captains)

	room := [places]uint8{
		inHand: min(t.Kept, p.HandSize-uint8(p.Drawn.total())), inPayments: t.Bill.Cards, inDiscards: uint8(t.mayHaveDiscarded(p)),
		inCaptains: uint8(max(h.missing[inCaptains], 0)), inReshuffle: t.Gone,
	}
	for kind := range bitset.Ones(starters.kinds()) {
		if room[inBoats] = p.Boats[kind]; room == [places]uint8{} {
			return false
		}
		place := env.Weighted(&d.rand, room[:])
		room[place]--
		h.missing[place]--
		h.cards[place][kind]++
	}
	return true
}

// settles reports whether the cards cover the bill, and lose no more than part of one card in each payment.
func (d *dealer) settles(paid cards, b bill) bool {
	richest := 1
	for kind := range bitset.Ones(paid.kinds()) {
		richest = max(richest, int(d.cash[kind]))
	}
	lost := paid.worth(&d.cash) - int(b.Dollars)
	return lost >= 0 && lost <= int(b.Payments)*(richest-1)
}

// drawnByOthers takes from the cards those that the others' draws since the reshuffle have hit.
func (d *dealer) drawnByOthers(returned *cards) cards {
	deck, drawn, hit := d.Deck.total(), 0, 0
	for seat := range bitset.Ones(d.others()) {
		drawn += int(d.Trails[seat].Drew)
	}
	for range returned.total() {
		if deck == 0 || d.rand.IntN(deck+drawn) < drawn {
			hit, drawn = hit+1, max(drawn-1, 0)
		} else {
			deck--
		}
	}
	return take(returned, hit, &d.rand)
}

// fill deals what each of the others is missing in that place.
func (d *dealer) fill(place int) bool {
	for seat := range bitset.Ones(d.others()) {
		h, p, least := &d.holdings[seat], &d.Players[seat], 0
		if h.missing[place] < 0 || h.missing[place] > d.pool.total() {
			return false
		}
		dealt := take(&d.pool, h.missing[place], &d.rand)
		switch place {
		case inPayments:
			least = int(d.trailNow(seat).Bill.Dollars)
		case inHand:
			least = d.knownCash(uint8(seat))
		}
		if !d.enrich(&dealt, &d.pool, least-h.cards[place].worth(&d.cash), &d.rand) {
			return false
		}
		if rest := dealt; place == inHand {
			d.drawn[seat] = take(&rest, p.Drawn.total(), &d.rand)
		}
		h.cards[place].add(dealt)
	}
	return true
}

// lay puts the deal on the table.
func (d *dealer) lay() {
	d.Deck = d.pool
	for seat := range bitset.Ones(d.others()) {
		held := &d.holdings[seat].cards
		held[inDiscards].add(held[inPayments])
		d.Players[seat].Secrets = Secrets{Hand: held[inHand], Spent: held[inDiscards], Captains: held[inCaptains], Drawn: d.drawn[seat]}
		d.Trails[seat].Returned = cards{}
	}
}
