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
	if trails := s.Trails; !d.deal() { // with odd content, a way that fits the trails may be too rare to find
		for seat, t := range trails {
			s.Trails[seat] = trail{Payment: t.Payment}
		}
		d.deal()
		s.Trails = trails
	}
	for seat := range bitset.Ones(d.others()) {
		s.Trails[seat].Returned = cards{}
	}
	d.dealLicenses()
	s.redrawSealedBids(viewer, &d.rand)
}

// deal replaces the others' cards, and reports whether it found a way to.
func (d *dealer) deal() bool {
	due := d.Due
	for range mostTries {
		d.redrawDue(d.viewer, &d.rand)
		if d.try() {
			d.lay()
			return true
		}
	}
	d.Due = due
	return false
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
	cards   [places]pile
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
	pool     pile
	holdings [env.MaxPlayers]holding
	// drawn is the part of each hand that came in this draw phase.
	drawn [env.MaxPlayers]pile
}

func (d *dealer) others() uint64 { return uint64(d.everyone() &^ (1 << d.viewer)) }

// try deals once, and reports whether that went through. The most constrained cards come first.
func (d *dealer) try() bool {
	d.pool = d.Deck.pile()
	for seat := range bitset.Ones(d.others()) {
		d.pool += d.Players[seat].hidden()
	}
	for seat := range bitset.Ones(d.others()) {
		if !d.dealStarters(seat) {
			return false
		}
	}
	// The viewer's reshuffled cards are in the deck, or among those drawn from it since.
	var returned pile
	for kind, n := range d.Trails[d.viewer].Returned {
		returned += oneOf(kind) * pile(min(int(n), d.pool.count(kind)))
	}
	d.pool -= returned
	if !d.fill(inCaptains) {
		return false
	}
	d.pool += returned.take(d.drawnByOthers(returned.total()), &d.rand)
	filled := d.fill(inPayments) && d.fill(inHand) && d.fill(inDiscards)
	d.pool += returned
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
			held := h.cards[inHand] + h.cards[inPayments] + h.cards[inDiscards] + h.cards[inCaptains]
			there := d.pool.holds(held)
			d.pool -= held
			return there
		}
	}
	return false
}

// placeStarters finds a place for each starter but the set that paid the early bill, and reports whether there was room.
func (d *dealer) placeStarters(h *holding, p *player, t *trail, paid uint8) bool {
	starters := oneOfEach(^(paid | t.Early.Boats))
	if int(t.Early.Captains) > starters.total() {
		return false
	}
	h.cards[inDiscards] = oneOfEach(paid * bitset.Bit(!t.Shuffled))
	h.cards[inCaptains] = starters.take(int(t.Early.Captains), &d.rand)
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
		h.cards[place] += oneOf(kind)
	}
	return true
}

// drawnByOthers is how many of so many reshuffled cards the others' draws since have hit.
func (d *dealer) drawnByOthers(returned int) (hit int) {
	deck, drawn := d.Deck.total(), 0
	for seat := range bitset.Ones(d.others()) {
		drawn += int(d.Trails[seat].Drew)
	}
	for range returned {
		if deck == 0 || d.rand.IntN(deck+drawn) < drawn {
			hit, drawn = hit+1, max(drawn-1, 0)
		} else {
			deck--
		}
	}
	return hit
}

// fill deals what each of the others is missing in that place.
func (d *dealer) fill(place int) bool {
	for seat := range bitset.Ones(d.others()) {
		h, p, least := &d.holdings[seat], &d.Players[seat], 0
		if h.missing[place] < 0 || h.missing[place] > d.pool.total() {
			return false
		}
		dealt := d.pool.take(h.missing[place], &d.rand)
		switch place {
		case inPayments:
			least = h.owed
		case inHand:
			least = d.knownCash(uint8(seat))
		}
		if least > 0 && !d.enrich(&dealt, &d.pool, least-h.cards[place].worth(&d.cash), &d.rand) {
			return false
		}
		if rest := dealt; place == inHand {
			d.drawn[seat] = rest.take(p.Drawn.total(), &d.rand)
		}
		h.cards[place] += dealt
	}
	return true
}

// lay puts the deal on the table.
func (d *dealer) lay() {
	d.Deck = d.pool.cards()
	for seat := range bitset.Ones(d.others()) {
		held, p := &d.holdings[seat].cards, &d.Players[seat]
		p.Hand.set(uint64(held[inHand]))
		p.Spent.set(uint64(held[inDiscards] + held[inPayments]))
		p.Captains.set(uint64(held[inCaptains]))
		p.Drawn.set(uint64(d.drawn[seat]))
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
