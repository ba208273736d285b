package bitset

import "encoding/binary"

// This file turns bits into bytes of 0 and 1, as observations and masks have them. On amd64,
// vector code does as much as it can, and the loops here do the rest.

// Unpack writes a byte for each bit, lowest first.
func Unpack(to, packed []byte) {
	to = to[:8*len(packed)]
	for i := unpackVector(to, packed); i < len(packed); i++ {
		binary.LittleEndian.PutUint64(to[8*i:], spread[packed[i]])
	}
}

// Scatter writes each set in turn as 32 bytes from its start, or as many as the row has left.
// So a set of fewer members zeroes what comes after it, and the starts should rise.
func Scatter(row []byte, starts []uint16, sets []uint32) {
	starts = starts[:len(sets)]
	for i := scatterVector(row, starts, sets); i < len(sets); i++ {
		if to, set := row[starts[i]:], sets[i]; len(to) >= 32 {
			put((*[32]byte)(to), set)
		} else {
			var all [32]byte
			put(&all, set)
			copy(to, all[:])
		}
	}
}

func put(to *[32]byte, set uint32) {
	binary.LittleEndian.PutUint64(to[:], spread[byte(set)])
	binary.LittleEndian.PutUint64(to[8:], spread[byte(set>>8)])
	binary.LittleEndian.PutUint64(to[16:], spread[byte(set>>16)])
	binary.LittleEndian.PutUint64(to[24:], spread[byte(set>>24)])
}

// Spread moves bit i to the bottom of byte i.
func Spread(eight byte) uint64 { return spread[eight] }

var spread = func() (table [256]uint64) {
	for eight := range table {
		for i := range Ones(uint64(eight)) {
			table[eight] |= 1 << (8 * i)
		}
	}
	return table
}()
