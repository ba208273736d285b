package kalapaniikki

import (
	"longline/env"
	"longline/env/bitset"
	"longline/env/raw"
)

// offsets says where each field of an observation starts.
type offsets struct {
	free, piece, open, taken, shop, slots, owned int
	decision, toMove                             int
	lake, gear, cards, arrows, demand, stock     int
	vp, lakes, order, boards                     int

	// sets has the start of each of the sets below.
	sets [setCount]uint16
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
	at := &r.at
	at.free = l.Add("free", 1, "the free squares of the viewer's backpack", side, side)
	at.piece = l.Add("piece", 1, "the piece that it is to place, as drawn", side, side)
	at.open = l.Add("quests", 1, "the open quests", len(r.needs))
	at.taken = l.Add("quests_done", 1, "the quests that have been handed in", len(r.needs))
	at.shop = l.Add("shop", 1, "the gear on sale, in the order of the buy actions", max(len(r.forSale), 1))
	at.owned = l.Add("owned", 1, "gear owned", seats, gear)
	at.slots = l.Add("slots", 1, "open slots", seats, side)
	at.decision = l.Add("decision", 1, "one-hot: draft a drill, a rod, choose a lake, take a drill, a rod, place the drill, the rod, fish 1, 2, 3, market, pay; all 0 while another seat fishes", int(over))
	at.toMove = l.Add("to_move", seats-1, "the seat to move, counted in turn from the viewer") // Observe writes this and the next five at once
	l.Add("start", seats-1, "the start player, counted likewise")
	l.Add("day", r.MaxDays, "from 1, modulo 256")
	l.Add("day_high", r.MaxDays/256, "the day divided by 256")
	l.Add("due", price, "fish still to pay")
	l.Add("buying", len(r.forSale)+side, "what they are for: its buy or slot action, counted from 1")
	at.lake = l.Add("lake", 1, "one-hot: the viewer's lake today", len(r.decks))
	at.gear = l.Add("gear", 1, "its drill and rod today", gear)
	at.cards = l.Add("cards", 1, "one-hot: the species of its three cards", cardsADay, species)
	at.arrows = l.Add("arrows", 1, "which of them have an arrow", cardsADay)
	l.Add("packed", 1, "which of them it has packed", cardsADay)
	at.demand = l.Add("demand", openQuests*mostNeeded, "the fish that the open quests ask for, added up", species)
	at.stock = l.Add("stock", maxStock, "the viewer's fish, of any age", species)
	at.vp = l.Add("vp", r.maxScore(), "VP", seats)
	at.lakes = l.Add("lakes", len(r.decks), "in the market: where each seat fished, from 1", seats)
	at.order = l.Add("order", seats, "in the market: each seat's place in the queue, from 1; 0 once it has passed", seats)
	at.boards = l.Add("boards", cardsADay, "fish by freshness slot and species", seats, freshDays, species)
	at.findSets(species, gear)
	return l
}

// Most fields are sets, or one-hot. Each of these is 32 bits of one, in the order of the row.
const (
	freeSet = iota
	pieceSet
	openSet
	takenSet    = openSet + 2
	shopSet     = takenSet + 2
	ownedSet    = shopSet + 1
	slotsSet    = ownedSet + maxPlayers
	decisionSet = slotsSet + 1
	lakeSet     = decisionSet + 1
	gearSet     = lakeSet + 1
	cardSet     = gearSet + 1
	arrowSet    = cardSet + cardsADay // and packed
	blankSet    = arrowSet + 1
	setCount    = blankSet + 1
)

// findSets starts a set that the config has no use for where the next one does.
func (at *offsets) findSets(species, gear int) {
	for i, start := range [setCount]int{
		at.free, at.piece, at.open, min(at.open+32, at.taken), at.taken, min(at.taken+32, at.shop), at.shop,
		at.owned, min(at.owned+gear, at.slots), min(at.owned+2*gear, at.slots), at.slots, at.decision,
		at.lake, at.gear, at.cards, at.cards + species, at.cards + 2*species, at.arrows, at.vp,
	} {
		at.sets[i] = uint16(start)
	}
}

// Observe writes the sets first, since they clear what lies between them.
func (s *state) Observe(seat int, row []byte) {
	r, at, me := s.rules, &s.rules.at, &s.Players[seat]
	var sets [setCount]uint32
	s.fillSets(seat, &sets)
	bitset.Scatter(row, at.sets[:], sets[:])

	turn := raw.At[[6]byte](row, at.toMove)
	turn[0], turn[1] = env.SeenFrom(seat, s.Seat, r.Players)*bitset.Bit(s.Decision != over), env.SeenFrom(seat, s.Start, r.Players)
	turn[2], turn[3], turn[4], turn[5] = uint8(s.Day), uint8(s.Day>>8), s.Due, s.Buying+bitset.Bit(s.Due > 0)
	s.Demand.put(row, at.demand)
	me.Stock.put(row, at.stock)
	size := freshDays * len(r.fishNames)
	for i, other := range r.clockwise[seat][:r.Players] {
		p := &s.Players[other]
		row[at.vp+i] = p.VP
		raw.Put(row, at.boards+i*size, p.Board[:size])
	}
	if s.Decision == marketing || s.Decision == paying {
		for place, other := range s.Order[:r.Players] {
			i := int(env.SeenFrom(seat, other, r.Players))
			row[at.lakes+i] = s.Players[other].Trip.Lake
			row[at.order+i] = uint8(max(place+1-int(s.Turn), 0))
		}
	}
}

// put writes the counts, and zeroes after them up to [maxSpecies]: to copy them all takes no call.
func (s *stock) put(row []byte, at int) {
	if at+len(s) > len(row) {
		copy(row[at:], s[:])
		return
	}
	*raw.At[stock](row, at) = *s
}

func (s *state) fillSets(seat int, sets *[setCount]uint32) {
	r, me := s.rules, &s.Players[seat]
	sets[freeSet] = uint32(me.free())
	if toPlace := s.toPlace(seat); toPlace != nil {
		sets[pieceSet] = uint32(toPlace.Poses[0].Cells)
	}
	taken := (1<<len(r.needs) - 1) &^ (s.Open | s.QuestDeck)
	sets[openSet], sets[openSet+1] = uint32(s.Open), uint32(s.Open>>32)
	sets[takenSet], sets[takenSet+1] = uint32(taken), uint32(taken>>32)
	sets[shopSet] = s.Shop
	for i := range min(r.Players, maxPlayers) {
		p := &s.Players[r.clockwise[seat][i]]
		sets[ownedSet+i] = p.Owned
		sets[slotsSet] |= uint32(p.Slots) << (i * side & 31)
	}
	shown := bitset.Bit(s.Decision != over) & (bitset.Bit(seat == int(s.Seat)) | bitset.Bit(!s.fishing()))
	sets[decisionSet] = uint32(shown) << (s.Decision & 31)

	t := &me.Trip
	sets[lakeSet], sets[gearSet] = oneHot(t.Lake), oneHot(t.Gear[drill])|oneHot(t.Gear[rod])
	for i := 0; t.Cards[0] != 0 && i < cardsADay; i++ {
		sets[cardSet+i] = 1 << t.species(i)
		sets[arrowSet] |= uint32((t.Cards[i]-1)%2|bitset.Bit(t.Packed[firstFish+i] != 0)<<cardsADay) << i
	}
}

// oneHot is the set of member n, counted from 1, and empty for 0.
func oneHot(n uint8) uint32 { return uint32(uint64(1) << (n & 63) >> 1) }
