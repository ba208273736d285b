package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

func (s *state) Deal(c *env.Chance) {
	s.position = position{Table: Table{Round: 1, Supply: uint8(cratesPerPlayer * s.players)}}
	s.Start = uint8(env.DrawSeat(c, startPile, s.players))
	for kind, boat := range s.boats {
		s.Deck[kind] = uint8(boat.Copies - s.players)
	}
	for seat := range s.players {
		s.Players[seat].Hand, s.Players[seat].HandSize = cards{1, 1, 1, 1, 1, 1}, boatKinds
		s.Trails[seat] = trail{Noted: true, Kept: boatKinds}
	}
	s.shuffleLicenses(c)
	s.fillRow(c)
	s.beginAuction(c)
}

// shuffleLicenses deals the part of the license deck that is still face down.
//
// Transcripts do not name the licenses removed at set-up, so they are not drawn
// first: they are the ones left over. Each card is standard or premium in
// proportion to how many of each the deck still needs, and then any unused copy.
func (s *state) shuffleLicenses(c *env.Chance) {
	var unused [2]licensesOfSort
	needed := [2]int{s.standard, s.premium}
	for kind, license := range s.licenses {
		unused[sortOf(kind)] += oneOfSort(kind) * pile(license.Copies)
	}
	for i := range s.licenseDeck() {
		if i >= int(s.Turned) {
			perCopy := [2]int{needed[0] * max(unused[1].total(), 1), needed[1] * max(unused[0].total(), 1)}
			if i < s.onTop {
				perCopy[1] = 0
			}
			s.LicenseDeck[i] = uint8(drawLicense(c, &unused, &perCopy))
		}
		kind := int(s.LicenseDeck[i])
		unused[sortOf(kind)] -= oneOfSort(kind)
		needed[sortOf(kind)]--
	}
}

// licensesOfSort counts the standard or the premium licenses, from that sort's first kind.
type licensesOfSort = pile

func oneOfSort(kind int) licensesOfSort { return oneOf(kind % standardKinds) }

// drawLicense gives each copy the weight of its sort. As in topCard, only a tape takes a loop.
func drawLicense(c *env.Chance, unused *[2]licensesOfSort, perCopy *[2]int) int {
	if c.Tape != nil {
		var weights [licenseKinds]uint32
		for kind := range weights {
			weights[kind] = uint32(unused[sortOf(kind)].count(kind%standardKinds) * perCopy[sortOf(kind)])
		}
		return env.Draw(c, licensePile, weights[:])
	}
	standard, stream := unused[0].total()*perCopy[0], c.Stream(licensePile)
	at := stream.IntN(standard + unused[1].total()*perCopy[1])
	sort := int(bitset.Bit(at >= standard))
	return sort*standardKinds + kindAt(uint64(unused[sort])*eachByte, (at-sort*standard)/perCopy[sort])
}

// sortOf is 0 for a standard license, and 1 for a premium one.
func sortOf(kind int) uint8 { return bitset.Bit(kind >= standardKinds) }

// fillRow turns up licenses. A deck that cannot fill the row ends the game.
func (s *state) fillRow(c *env.Chance) {
	for range s.players - licenseTotal(&s.Row) {
		if int(s.Turned) == s.licenseDeck() {
			s.LastRound = true
			c.Tell(lastRound, env.Nobody, 0, 0)
			return
		}
		c.Tell(offered, env.Nobody, int(s.LicenseDeck[s.Turned]), 0)
		s.Row[s.LicenseDeck[s.Turned]]++
		s.Turned++
	}
}
