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
	left := unused{needStandard: s.standard, needPremium: s.premium}
	for kind, license := range s.licenses {
		standard, premium := oneOfSort(kind)
		left.standard, left.premium = left.standard+standard*pile(license.Copies), left.premium+premium*pile(license.Copies)
	}
	for i := range s.licenseDeck() {
		if i >= int(s.Turned) {
			s.LicenseDeck[i] = uint8(left.draw(c, i >= s.onTop))
		}
		left = left.without(int(s.LicenseDeck[i]))
	}
}

// unused counts the licenses that are not in the deck yet, each sort from its first kind, and how many
// of each sort the deck still needs. With no arrays, it stays in registers.
type unused struct {
	standard, premium         pile
	needStandard, needPremium int
}

// oneOfSort is one license, in the pile of its sort.
func oneOfSort(kind int) (standard, premium pile) {
	sort := pile(sortOf(kind))
	one := oneOf(kind - standardKinds*int(sort))
	return one * (1 - sort), one * sort
}

func (u unused) without(kind int) unused {
	standard, premium := oneOfSort(kind)
	sort := int(sortOf(kind))
	return unused{u.standard - standard, u.premium - premium, u.needStandard - (1 - sort), u.needPremium - sort}
}

// draw gives each copy the weight of its sort. As in topCard, only a tape takes a loop.
func (u unused) draw(c *env.Chance, premiumToo bool) int {
	perStandard := u.needStandard * max(u.premium.total(), 1)
	perPremium := u.needPremium * max(u.standard.total(), 1) * int(bitset.Bit(premiumToo))
	if c.Tape != nil {
		var weights [licenseKinds]uint32
		for kind := range weights {
			weights[kind] = uint32(u.standard.count(kind) * perStandard)
			if kind >= standardKinds {
				weights[kind] = uint32(u.premium.count(kind-standardKinds) * perPremium)
			}
		}
		return env.Draw(c, licensePile, weights[:])
	}
	standard, stream := u.standard.total()*perStandard, c.Stream(licensePile)
	at, first, copies, perCopy := stream.IntN(standard+u.premium.total()*perPremium), 0, u.standard, perStandard
	if at >= standard {
		at, first, copies, perCopy = at-standard, standardKinds, u.premium, perPremium
	}
	return first + kindAt(uint64(copies)*eachByte, int(uint32(at)/uint32(perCopy)))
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
