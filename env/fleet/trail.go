package fleet

import (
	"math"

	"longline/env/bitset"
)

// trail is what a good memory keeps of a player's cards, beyond what the table shows. Only
// [state.Redraw] reads it. All of it is public but Returned.
type trail struct {
	// Noted is set from the deal on. A game from a snapshot of version 1 has no such memory.
	Noted bool
	// Late is set once the player has drawn. Until then it has only its starters: the six cards that it began with.
	Late bool
	// Early is what became of the starters by then, and Bill what it has paid since that or the last reshuffle.
	Early early
	Bill  bill
	// Payment is the latest part of that by itself.
	Payment bill
	// Kept is the most starters that can be in its hand, and Gone the most that can have been reshuffled after Early.
	Kept, Gone uint8
	// Shuffled is set once Early's payments have left the discards.
	Shuffled bool
	// Drew counts its draws since the last reshuffle. Returned has its own cards that went into that, and have not come back.
	Drew     uint8
	Returned cards
}

type early struct {
	Bill bill
	// Boats is a set of kinds.
	Boats, Captains uint8
}

// bill adds up payments: how many, their cards, and the dollars that those had to cover.
type bill struct {
	Payments, Cards uint8
	Dollars         int16
}

// trail takes a remainder only to spare the index its bounds check.
func (s *state) trail() *trail { return &s.Trails[s.Seat%uint8(len(s.Trails))] }

// endEarly closes the account of the time before the player's first draw.
func (t *trail) endEarly(p *player) {
	t.Early = early{t.Bill, uint8(p.Boats.kinds()), uint8(p.captained())}
	t.Late, t.Bill = true, bill{}
}

func (t *trail) noteDraw(kind int) {
	t.Drew++
	t.Returned[kind] -= bitset.Bit(t.Returned[kind] > 0)
}

// noteReshuffle is told of the player before its discards go.
func (t *trail) noteReshuffle(p *player) {
	if !t.Late {
		t.endEarly(p)
	}
	t.Gone = uint8(min(int(t.Gone)+int(t.Bill.Cards)+t.mayHaveDiscarded(p), math.MaxUint8))
	t.Shuffled, t.Bill, t.Drew, t.Returned = true, bill{}, 0, p.Spent
}

// discards counts the player's cards in the discards that paid for nothing.
func (t *trail) discards(p *player) int {
	return p.Spent.total() - int(t.Bill.Cards) - int(t.Early.Bill.Cards*bitset.Bit(!t.Shuffled))
}

// mayHaveDiscarded is how many of those can be starters. Without tuna, a discard is a card just drawn.
func (t *trail) mayHaveDiscarded(p *player) int {
	return max(t.discards(p), 0) * int(bitset.Bit(p.Licenses[tuna] > 0))
}
