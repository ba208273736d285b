package fleet

import (
	"encoding/binary"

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

func (c *cards) set(word uint64) {
	binary.LittleEndian.PutUint32(c[:], uint32(word))
	binary.LittleEndian.PutUint16(c[4:], uint16(word>>32))
}

// add and remove write all six counts. To read the word just after a write of one byte would stall.
func (c *cards) add(more pile)    { c.set(c.word() + uint64(more)) }
func (c *cards) remove(some pile) { c.set(c.word() - uint64(some)) }

// licenseTotal counts the licenses.
func licenseTotal(counts *[licenseKinds]uint8) int {
	return bitset.SumBytes(binary.LittleEndian.Uint64(counts[:])) + int(counts[pub])
}

// licenseSet has a bit for each kind of license that is there.
func licenseSet(counts *[licenseKinds]uint8) uint64 {
	return bitset.Nonzero(binary.LittleEndian.Uint64(counts[:])) | uint64(bitset.Bit(counts[pub] > 0))<<pub
}

// prices has the cash that each kind of card is worth. For [pile.worth] it has them again as 16-bit
// lanes in falling order: those of the even kinds, and those of the odd.
type prices struct {
	of    cards
	lanes [2]uint64
}

func (p *prices) set(kind int, cash uint8) {
	p.of[kind] = cash
	p.lanes[kind%2] |= uint64(cash) << (32 - kind/2*16)
}
