package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// pile is [cards] as one word, with a byte for each kind. Redraws deal from piles, which stay in registers.
type pile uint64

const (
	eachByte = 0x0101010101010101
	allKinds = 1<<(8*boatKinds) - 1
	topBits  = 0x80 * eachByte
)

func (c *cards) pile() pile { return pile(c.word()) }

func (p pile) cards() (c cards) {
	c.set(uint64(p))
	return c
}

func oneOf(kind int) pile { return 1 << (8 * kind & 63) }

// oneOfEach has a card of each kind in the set.
func oneOfEach(kinds uint8) pile { return pile(bitset.Spread(kinds)) & allKinds }

func (p pile) count(kind int) int { return int(uint8(p >> (8 * kind & 63))) }
func (p pile) total() int         { return bitset.SumBytes(uint64(p)) }
func (p pile) kinds() uint64      { return bitset.Nonzero(uint64(p)) }

func (p pile) holds(other pile) bool { return bitset.AtLeast(uint64(p), uint64(other)) == topBits }

// worth adds up the cards at these prices. A product's third lane is the sum of three counts times
// their prices, and no lane overflows while there are at most [maxCards].
func (p pile) worth(cash *prices) int {
	const evenKinds = 0x00ff00ff00ff
	return int(uint16((uint64(p&evenKinds)*cash.lanes[0] + uint64(p>>8&evenKinds)*cash.lanes[1]) >> 32))
}

// kindAt is the kind of the card at some place of a sorted pile. Byte k of upTo counts the cards of
// kinds 0 to k, so that is the number of those bytes that are not above the place.
func kindAt(upTo uint64, place int) int {
	return bitset.Count(bitset.AtLeast(uint64(place)*eachByte, upTo) & allKinds)
}

// take draws n cards at random, as [env.Weighted] would one by one.
func (p *pile) take(n int, r *env.Rand) (taken pile) {
	upTo, total, rand := uint64(*p)*eachByte, p.total(), *r
	for i := range n {
		kind := kindAt(upTo, rand.IntN(total-i))
		upTo -= eachByte << (8 * kind & 63)
		taken += oneOf(kind)
	}
	*p, *r = *p-taken, rand
	return taken
}

// enrich swaps the poorest cards held for richer ones of the pool, until they are worth
// so much or the pool has nothing better. It reports whether they are.
func (r *rules) enrich(held, pool *pile, cash int, rand *env.Rand) bool {
	for held.worth(&r.cash) < cash {
		poorest := -1
		for kind := range bitset.Ones(held.kinds()) {
			if poorest < 0 || r.cash.of[kind] < r.cash.of[poorest] {
				poorest = kind
			}
		}
		if poorest < 0 || *pool&r.richer[poorest] == 0 {
			return false
		}
		richer := *pool & r.richer[poorest]
		gain := richer.take(1, rand) - oneOf(poorest)
		*held, *pool = *held+gain, *pool-gain
	}
	return true
}

// pileTables spare a redraw its sums. Each uint64 has a bit for each set of starters.
type pileTables struct {
	// richer selects, by kind, the bytes of the kinds that are worth more.
	richer [boatKinds]pile
	// ofSize has the sets of so many, and without those that have none of another set.
	ofSize  [boatKinds + 1]uint64
	without [1 << boatKinds]uint64
	// settling has, by dollars and then payments, the sets that cover the sum and lose less than a card in each payment.
	settling [][boatKinds + 1]uint64
}

func newPileTables(cash *prices) (t pileTables) {
	for kind := range boatKinds {
		for other := range boatKinds {
			t.richer[kind] += 0xff * oneOf(other) * pile(bitset.Bit(cash.of[other] > cash.of[kind]))
		}
	}
	t.settling = make([][boatKinds + 1]uint64, cash.of.total()+1)
	for set := range uint8(len(t.without)) {
		t.ofSize[bitset.Count(set)] |= 1 << set
		for other := range t.without {
			t.without[other] |= uint64(bitset.Bit(int(set)&other == 0)) << set
		}
		worth, change := oneOfEach(set).worth(cash), 0
		for kind := range bitset.Ones(uint64(set)) {
			change = max(change, int(cash.of[kind])-1)
		}
		for payments := range boatKinds + 1 {
			for dollars := max(worth-payments*change, 0); dollars <= worth; dollars++ {
				t.settling[dollars][payments] |= 1 << set
			}
		}
	}
	return t
}

// waysToPay has the sets of starters that could have settled the early bill.
func (t *pileTables) waysToPay(e *early) uint64 {
	b := e.Bill
	if b.Cards > boatKinds || b.Dollars < 0 || int(b.Dollars) >= len(t.settling) {
		return 0
	}
	return t.ofSize[b.Cards] & t.without[e.Boats%(1<<boatKinds)] & t.settling[b.Dollars][min(b.Payments, boatKinds)]
}
