package kalapaniikki

import (
	"slices"
	"sync"

	"longline/env/bitset"
	"longline/env/polyomino"
)

// outfit is a drill and a rod, and where they lie.
type outfit struct {
	gear  [2]uint8
	at    [2]uint8 // as placeIndex counts
	worth int
}

// bestOutfit suits the gear to the lake and to the fish that are wanted. The heuristic bot
// only seeks room, and with these outfits it beats itself in 55% of games.
// If the drill lies already, drillAt says where, and else it is -1. The worth is -1 if no outfit was tried.
func (r *rules) bestOutfit(gear uint32, slots uint8, lake, drillAt int, worth *[maxSpecies]int) outfit {
	best := outfit{worth: -1}
	for d := range bitset.Ones(uint64(gear & r.kinds[drill])) {
		for o := range bitset.Ones(uint64(gear & r.kinds[rod])) {
			trials := r.lockTrials(uint8(d), uint8(o), slots, lake)
			for i := range trials.count {
				t, sum := &trials.layouts[i], 0
				for species, catch := range t.catch[:len(r.fishNames)] {
					sum += int(catch) * worth[species]
				}
				if sum > best.worth && (drillAt < 0 || drillAt == int(t.at[drill])) {
					best = outfit{[2]uint8{uint8(d), uint8(o)}, t.at, sum}
				}
			}
			trials.Unlock()
		}
	}
	return best
}

// catchWith adds up the best outfits' worth over the lakes, where all fish are worth 1.
func (r *rules) catchWith(gear uint32, slots uint8) (sum int) {
	var worth [maxSpecies]int
	for species := range worth {
		worth[species] = 1
	}
	for lake := range r.decks {
		sum += r.bestOutfit(gear, slots, lake, -1, &worth).worth
	}
	return sum
}

// mostTrials layouts are tried, the roomiest first. Six lose half the gain, and 48 add nothing.
const mostTrials = 16

// catchUnit is what a trial's catch counts in.
const catchUnit = 1024

// trial is one layout on one lake.
type trial struct {
	at         [2]uint8
	free, room uint32
	// catch rates each species: the share of the lake's cards that are of it and fit, each
	// counting a half, plus its chance of leaving room for one more card.
	catch [maxSpecies]uint16
}

type trials struct {
	sync.Mutex
	content string
	key     int
	count   int
	layouts [mostTrials]trial
}

// remembered holds the trials of all games, since each takes up to a millisecond to work out. So it
// costs a session no memory and a step no allocation. The default content's all have their own place.
var remembered [1 << 13]trials

// lockTrials returns them for the caller to read and unlock.
func (r *rules) lockTrials(drillGear, rodGear, slots uint8, lake int) *trials {
	content, key := r.contentHash, r.layoutIndex(drillGear, rodGear, slots)*len(r.decks)+lake
	t := &remembered[(r.firstTrials+key)%len(remembered)]
	t.Lock()
	if t.content != content || t.key != key {
		t.content, t.key = content, key
		t.findRoomiest(&r.gear[drillGear], &r.gear[rodGear], usable(slots))
		for i := range t.count {
			t.layouts[i].catch = r.catchIn(uint64(t.layouts[i].free), lake)
		}
	}
	return t
}

func (t *trials) findRoomiest(drillPiece, rodPiece *polyomino.Piece, backpack uint64) {
	t.count = 0
	for d := range drillPiece.Placements(backpack) {
		for o := range rodPiece.Placements(backpack &^ d.Cells) {
			free := backpack &^ d.Cells &^ o.Cells
			t.keep(trial{at: [2]uint8{uint8(placeIndex(d)), uint8(placeIndex(o))}, free: uint32(free), room: uint32(stencil.Room(free))})
		}
	}
}

// keep puts the layout in its place among the roomiest, unless one of them leaves the same squares.
func (t *trials) keep(layout trial) {
	place := t.count
	for place > 0 && t.layouts[place-1].room < layout.room {
		place--
	}
	if place == mostTrials || slices.ContainsFunc(t.layouts[:place], func(kept trial) bool { return kept.free == layout.free }) {
		return
	}
	t.count = min(t.count+1, mostTrials)
	copy(t.layouts[place+1:], t.layouts[place:])
	t.layouts[place] = layout
}

func (r *rules) catchIn(free uint64, lake int) (catch [maxSpecies]uint16) {
	deck := r.decks[lake][:len(r.cards)]
	total, present := bitset.Sum(deck), uint64(0)
	for card, n := range deck {
		present |= uint64(bitset.Bit(n > 0)) << card
	}
	for card := range bitset.Ones(present) {
		if !r.cards[card].Fits(free) {
			continue
		}
		unfitted, beside := present, 0
		for at := range r.cards[card].Placements(free) {
			for other := range bitset.Ones(unfitted) {
				if r.cards[other].Fits(free &^ at.Cells) {
					unfitted &^= 1 << other
					beside += int(deck[other])
				}
			}
		}
		catch[card/2] += uint16(catchUnit * int(deck[card]) * (total + 2*beside) / (2 * total * total))
	}
	return catch
}
