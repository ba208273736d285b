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
			d.dealLicenses()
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
	// owed is what its payments must be worth.
	owed int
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
		d.pool.set(d.pool.word() + p.Hand.word() + p.Spent.word() + p.Captains.word())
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
	ways := env.Mask{d.waysToPay(&t.Early)}
	for range mostTries / 10 {
		*h = holding{missing: [places]int{inHand: int(p.HandSize), inPayments: int(t.Bill.Cards), inDiscards: t.discards(p), inCaptains: p.captained()}}
		h.owed = int(t.Bill.Dollars)
		if !t.Noted || ways[0] != 0 && d.placeStarters(h, p, &t, uint8(ways.Pick(&d.rand))) {
			return d.pool.remove(h.cards[inHand]) && d.pool.remove(h.cards[inPayments]) && d.pool.remove(h.cards[inDiscards]) && d.pool.remove(h.cards[inCaptains])
		}
	}
	return false
}

// starterSet is what a set of starters is worth, and the most that a payment with them can lose.
type starterSet struct{ cards, cash, change int }

func (r *rules) sumUpStarters() {
	for set := range r.starterSets {
		for kind := range bitset.Ones(uint64(set)) {
			s := &r.starterSets[set]
			s.cards, s.cash, s.change = s.cards+1, s.cash+int(r.cash[kind]), max(s.change, int(r.cash[kind])-1)
		}
		r.setsOfSize[r.starterSets[set].cards] |= 1 << set
	}
}

// waysToPay has a bit for each set of starters that could have settled the early bill.
func (r *rules) waysToPay(e *early) (ways uint64) {
	for set := range bitset.Ones(r.setsOfSize[min(e.Bill.Cards, boatKinds+1)]) {
		s := &r.starterSets[set]
		lost := s.cash - int(e.Bill.Dollars)
		ways |= uint64(bitset.Bit(uint8(set)&e.Boats == 0)&bitset.Bit(lost >= 0)&bitset.Bit(lost <= int(e.Bill.Payments)*s.change)) << set
	}
	return ways
}

// placeStarters finds a place for each starter but the set that paid the early bill, and reports whether there was room.
func (d *dealer) placeStarters(h *holding, p *player, t *trail, paid uint8) bool {
	var starters cards
	starters.set(bitset.Spread(^(paid | t.Early.Boats)))
	if int(t.Early.Captains) > starters.total() {
		return false
	}
	h.cards[inDiscards].set(bitset.Spread(paid * bitset.Bit(!t.Shuffled)))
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
			least = h.owed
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

// dealLicenses gives the deck the chances that [state.shuffleLicenses] does, in a tenth of the time, since no tape needs it.
func (d *dealer) dealLicenses() {
	var turned [licenseKinds]int
	needed := [2]int{d.standard, d.premium}
	for _, kind := range d.LicenseDeck[:d.Turned] {
		turned[kind]++
		needed[sortOf(int(kind))]--
	}
	var unused [2][maxLicenses]uint8
	var left [2]int
	for kind := range d.licenses {
		for range d.licenses[kind].Copies - turned[kind] {
			unused[sortOf(kind)][left[sortOf(kind)]] = uint8(kind)
			left[sortOf(kind)]++
		}
	}
	for i := int(d.Turned); i < d.licenseDeck(); i++ {
		sort := bitset.Bit(d.rand.IntN(needed[0]+needed[1]) >= needed[0]) & bitset.Bit(i >= d.onTop)
		pile, at := &unused[sort], d.rand.IntN(left[sort])
		needed[sort], left[sort] = needed[sort]-1, left[sort]-1
		d.LicenseDeck[i], pile[at] = pile[at], pile[left[sort]]
	}
}
