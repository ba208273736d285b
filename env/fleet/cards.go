package fleet

import (
	"encoding/binary"

	"longline/env"
	"longline/env/bitset"
)

// cards counts boat cards by kind. Every step asks these questions of a hand, so
// they are answered on all six counts at once, as the bytes of one word.
type cards [boatKinds]uint8

func (c *cards) word() uint64 {
	return uint64(binary.LittleEndian.Uint32(c[:])) | uint64(binary.LittleEndian.Uint16(c[4:]))<<32
}

// kinds has a bit for each kind that is there.
func (c *cards) kinds() uint64 { return bitset.Nonzero(c.word()) }

// total is right while it is below 256, as it is for all the cards of a game.
func (c *cards) total() int { return bitset.SumBytes(c.word()) }

// worth adds up the cards at these prices.
func (c *cards) worth(price *cards) int {
	return int(c[0])*int(price[0]) + int(c[1])*int(price[1]) + int(c[2])*int(price[2]) +
		int(c[3])*int(price[3]) + int(c[4])*int(price[4]) + int(c[5])*int(price[5])
}

func (c *cards) set(word uint64) {
	binary.LittleEndian.PutUint32(c[:], uint32(word))
	binary.LittleEndian.PutUint16(c[4:], uint16(word>>32))
}

func (c *cards) add(pile cards) { c.set(c.word() + pile.word()) }

// take draws n cards at random, as [env.Weighted] would one by one. Byte k of upTo counts the cards of
// kinds 0 to k, so the kind of the card at some place is the number of those bytes that are not above it.
func take(pile *cards, n int, r *env.Rand) (taken cards) {
	const ones, sixKinds = 0x0101010101010101, 1<<(8*boatKinds) - 1
	upTo, total, word := pile.word()*ones, pile.total(), uint64(0)
	for i := range n {
		kind := bitset.Count(bitset.AtLeast(uint64(r.IntN(total-i))*ones, upTo) & sixKinds)
		upTo -= ones << (8 * kind & 63)
		word += 1 << (8 * kind & 63)
	}
	pile.set(pile.word() - word)
	taken.set(word)
	return taken
}

// remove reports whether all of the pile was there.
func (c *cards) remove(pile cards) bool {
	for kind, n := range pile {
		if c[kind] < n {
			return false
		}
		c[kind] -= n
	}
	return true
}

// licenseSet has a bit for each kind of license that is there.
func licenseSet(counts *[licenseKinds]uint8) uint64 {
	return bitset.Nonzero(binary.LittleEndian.Uint64(counts[:])) | uint64(bitset.Bit(counts[pub] > 0))<<pub
}
