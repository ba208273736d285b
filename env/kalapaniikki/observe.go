package kalapaniikki

import (
	"longline/env"
	"longline/env/bitset"
)

// offsets says where each field of an observation starts.
type offsets struct {
	free, piece, open, taken, shop, slots, owned       int
	decision, toMove, start, day, dayHigh, due, buying int
	lake, gear, cards, arrows, packed, demand, stock   int
	vp, lakes, order, boards                           int
}

func (r *rules) layOut() env.Layout {
	var l env.Layout
	seats, species, gear := r.Players, len(r.fishNames), len(r.gear)
	mostNeeded := 0
	for _, needs := range r.needs {
		for _, n := range needs {
			mostNeeded = max(mostNeeded, int(n))
		}
	}
	// The sets come first, in the order that observeSets writes them.
	r.at = offsets{
		free:     l.Add("free", 1, "the free squares of the viewer's backpack", side, side),
		piece:    l.Add("piece", 1, "the piece that it is to place, as drawn", side, side),
		open:     l.Add("quests", 1, "the open quests", len(r.needs)),
		taken:    l.Add("quests_done", 1, "the quests that have been handed in", len(r.needs)),
		shop:     l.Add("shop", 1, "the gear on sale, in the order of the buy actions", max(len(r.forSale), 1)),
		owned:    l.Add("owned", 1, "gear owned", seats, gear),
		slots:    l.Add("slots", 1, "open slots", seats, side),
		decision: l.Add("decision", 1, "one-hot: draft a drill, a rod, choose a lake, take a drill, a rod, place the drill, the rod, fish 1, 2, 3, market, pay; all 0 while another seat fishes", int(over)),
		toMove:   l.Add("to_move", seats-1, "the seat to move, counted in turn from the viewer"),
		start:    l.Add("start", seats-1, "the start player, counted likewise"),
		day:      l.Add("day", r.MaxDays, "from 1, modulo 256"),
		dayHigh:  l.Add("day_high", r.MaxDays/256, "the day divided by 256"),
		due:      l.Add("due", price, "fish still to pay"),
		buying:   l.Add("buying", len(r.forSale)+side, "what they are for: its buy or slot action, counted from 1"),
		lake:     l.Add("lake", 1, "one-hot: the viewer's lake today", len(r.decks)),
		gear:     l.Add("gear", 1, "its drill and rod today", gear),
		cards:    l.Add("cards", 1, "one-hot: the species of its three cards", cardsADay, species),
		arrows:   l.Add("arrows", 1, "which of them have an arrow", cardsADay),
		packed:   l.Add("packed", 1, "which of them it has packed", cardsADay),
		demand:   l.Add("demand", openQuests*mostNeeded, "the fish that the open quests ask for, added up", species),
		stock:    l.Add("stock", maxStock, "the viewer's fish, of any age", species),
		vp:       l.Add("vp", r.maxScore(), "VP", seats),
		lakes:    l.Add("lakes", len(r.decks), "in the market: where each seat fished, from 1", seats),
		order:    l.Add("order", seats, "in the market: each seat's place in the queue, from 1; 0 once it has passed", seats),
		boards:   l.Add("boards", cardsADay, "fish by freshness slot and species", seats, freshDays, species),
	}
	return l
}

func (s *state) Observe(seat int, row []byte) {
	r, at, me := s.rules, &s.rules.at, &s.Players[seat]
	species, moving := len(r.fishNames), seat == int(s.Seat)
	clear(row[at.decision:at.boards])
	s.observeSets(seat, row)
	for i, other := 0, uint8(seat); i < r.Players; i, other = i+1, s.after(other) {
		p := &s.Players[other]
		row[at.vp+i] = p.VP
		copy(row[at.boards+i*freshDays*species:], p.Board[:freshDays*species])
	}

	if s.Decision != over {
		row[at.decision+int(s.Decision)] = bitset.Bit(moving || !s.fishing())
		row[at.toMove] = env.SeenFrom(seat, s.Seat, r.Players)
	}
	row[at.start] = env.SeenFrom(seat, s.Start, r.Players)
	row[at.day], row[at.dayHigh] = uint8(s.Day), uint8(s.Day>>8)
	row[at.due], row[at.buying] = s.Due, s.Buying+bitset.Bit(s.Due > 0)
	s.observeTrip(&me.Trip, row)
	copy(row[at.demand:], s.Demand[:species])
	copy(row[at.stock:], me.Stock[:species])
	if s.Decision == marketing || s.Decision == paying {
		for place, other := range s.Order[:r.Players] {
			i := int(env.SeenFrom(seat, other, r.Players))
			row[at.lakes+i] = s.Players[other].Trip.Lake
			row[at.order+i] = uint8(max(place+1-int(s.Turn), 0))
		}
	}
}

// observeSets writes the fields that are sets, in rising order: see [bitset.Put].
func (s *state) observeSets(seat int, row []byte) {
	r, at, me := s.rules, &s.rules.at, &s.Players[seat]
	var piece, slots uint64
	if toPlace := s.toPlace(seat); toPlace != nil {
		piece = toPlace.Poses[0].Cells
	}
	bitset.Put(row[at.free:], me.free())
	bitset.Put(row[at.piece:], piece)
	putQuests := func(at int, set uint64) {
		bitset.Put(row[at:], set)
		if len(r.needs) > 32 {
			bitset.Put(row[at+32:], set>>32)
		}
	}
	putQuests(at.open, s.Open)
	putQuests(at.taken, (1<<len(r.needs)-1)&^(s.Open|s.QuestDeck))
	bitset.Put(row[at.shop:], uint64(s.Shop))
	for i, other := 0, uint8(seat); i < r.Players; i, other = i+1, s.after(other) {
		bitset.Put(row[at.owned+i*len(r.gear):], uint64(s.Players[other].Owned))
		slots |= uint64(s.Players[other].Slots) << (i * side & 63)
	}
	bitset.Put(row[at.slots:], slots)
}

func (s *state) observeTrip(t *trip, row []byte) {
	at := &s.rules.at
	markIfKnown(row, at.lake, t.Lake)
	for _, gear := range t.Gear {
		markIfKnown(row, at.gear, gear)
	}
	if t.Cards[0] == 0 {
		return
	}
	for i, card := range t.Cards {
		row[at.cards+i*len(s.rules.fishNames)+t.species(i)] = 1
		row[at.arrows+i] = (card - 1) % 2
		row[at.packed+i] = bitset.Bit(t.Packed[firstFish+i] != 0)
	}
}

// markIfKnown sets byte n of a field, counted from 1, and none for 0. To spare a
// branch that random play would mispredict, 0 adds nothing to the byte before the field.
func markIfKnown(row []byte, field int, n uint8) { row[field+int(n)-1] |= bitset.Bit(n > 0) }
