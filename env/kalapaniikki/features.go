package kalapaniikki

import (
	"slices"

	"longline/env"
	"longline/env/bitset"
)

// featureOffsets says where each of the menu's features starts.
type featureOffsets struct {
	advice, day, start, board, worth, lakes, coming int
	catch, gains, spare                             int
	toWin, stock, owned, slots, claimable, waiting  int
	questVP, lacks, missing, chances, threats       int
	haul, haulWorth, haulMissing, haulClaimable     int
}

// These bring the worth of fish, and a gain in catch, into a byte.
const (
	worthUnit = 4
	gainUnit  = catchUnit / 32
)

// certain is the feature for a chance of 1.
const certain = 32

func (r *rules) layOutFeatures() env.Layout {
	const anyByte, hauls = 255, 3
	var l env.Layout
	seats, species := r.Players, len(r.fishNames)
	r.features = featureOffsets{
		advice:        l.Add("advice", 1, "when packing fish: heuristic would pack this one"),
		day:           l.Add("day", r.MaxDays, "from 1; 255 at most"),
		start:         l.Add("start", seats-1, "the start player, counted in turn from the mover"),
		board:         l.Add("board", cardsADay, "the mover's fish by freshness slot and species", freshDays, species),
		worth:         l.Add("worth", anyByte, "what heuristic thinks one more fish is worth", species),
		lakes:         l.Add("lakes", anyByte, "when choosing a lake: the worth that the best layout can expect of each", len(r.decks)),
		catch:         l.Add("catch", anyByte, "when it can shop: what its gear and slots catch"),
		gains:         l.Add("gains", anyByte, "how much the best drill, rod and slot would add", buySlot+1),
		spare:         l.Add("spare", maxStock, "its fish that spoil tonight, or that no open quest asks for"),
		coming:        l.Add("coming", 1, "the quests that are face down", len(r.needs)),
		toWin:         l.Add("to_win", r.TargetVP, "VP that each seat lacks, in turn from the mover", seats),
		stock:         l.Add("stock", maxStock, "fish of any age; the mover's with those packed today", seats, species),
		owned:         l.Add("owned", 1, "gear owned", seats, len(r.gear)),
		slots:         l.Add("slots", 1, "open slots", seats, side),
		claimable:     l.Add("claimable", anyByte, "the VP of the best open quest that the stock covers", seats),
		waiting:       l.Add("waiting", 1, "in the market: the seat has yet to come", seats),
		questVP:       l.Add("quest_vp", anyByte, "of the open quests, the mover's nearest first", openQuests),
		lacks:         l.Add("lacks", maxStock, "the fish that the mover lacks for each", openQuests, species),
		missing:       l.Add("missing", maxStock, "how many each seat lacks for each", seats, openQuests),
		chances:       l.Add("chances", certain, "when choosing a lake: the mover's chance, in 32nds, that each lake's cards would cover each", len(r.decks), openQuests),
		threats:       l.Add("threats", certain, "each seat's chance of that on its best lake", seats, openQuests),
		haul:          l.Add("haul", cardsADay, "when packing fish: those still to be had after a pass, and after each way to pack", hauls, species),
		haulWorth:     l.Add("haul_worth", anyByte, "what heuristic thinks of them", hauls),
		haulMissing:   l.Add("haul_missing", maxStock, "how many each open quest then lacks", hauls, openQuests),
		haulClaimable: l.Add("haul_claimable", anyByte, "the VP of the best that is then covered", hauls),
	}
	return l
}

func capped(n int) byte { return byte(min(n, 255)) }

// inHand is the mover's stock, with what it has packed on a trip that is not over.
func (s *state) inHand() stock {
	p := s.mover()
	have := p.Stock
	for card := 0; s.fishing() && card < cardsADay; card++ {
		if p.Trip.Packed[firstFish+card] != 0 {
			have[p.Trip.species(card)]++
		}
	}
	return have
}

// nearestQuests lists the open ones in room's memory, by the fish that the mover lacks, and then by their VP.
func (s *state) nearestQuests(room *[openQuests]int) []int {
	r, have, quests := s.rules, s.inHand(), room[:0]
	for quest := range bitset.Ones(s.Open) {
		short := have.lacks(&r.needs[quest])
		quests = append(quests, (short.total()*256+255-int(capped(r.Content.Quests[quest].VP)))*maxQuests+quest)
	}
	slices.Sort(quests)
	for i := range quests {
		quests[i] %= maxQuests
	}
	return quests
}

// rate writes how many fish each quest lacks, and returns the VP of the best that lacks none.
func (r *rules) rate(quests []int, have *stock, missing []byte) (vp byte) {
	for i, quest := range quests {
		short := have.lacks(&r.needs[quest])
		missing[i] = byte(short.total())
		if missing[i] == 0 {
			vp = max(vp, capped(r.Content.Quests[quest].VP))
		}
	}
	return vp
}

// describe writes the features that are not of a haul.
func (s *state) describe(worth *[maxSpecies]int, row []byte) {
	r, at, me := s.rules, &s.rules.features, s.mover()
	species, quests, have := len(r.fishNames), s.nearestQuests(new([openQuests]int)), s.inHand()
	row[at.day] = capped(int(s.Day))
	row[at.start] = env.SeenFrom(int(s.Seat), s.Start, r.Players)
	copy(row[at.board:], me.Board[:freshDays*species])
	for k := range species {
		row[at.worth+k] = capped(worth[k] / worthUnit)
	}
	for lake := 0; s.Decision == choosingLake && lake < len(r.decks); lake++ {
		row[at.lakes+lake] = capped(r.bestOutfit(me.Owned, me.Slots, lake, -1, worth).worth / catchUnit)
	}
	for quest := range bitset.Ones(s.QuestDeck) {
		row[at.coming+quest] = 1
	}
	for i, quest := range quests {
		short := have.lacks(&r.needs[quest])
		row[at.questVP+i] = capped(r.Content.Quests[quest].VP)
		for k := range species {
			row[at.lacks+i*species+k] = short.of(k)
		}
	}
	for i, seat := 0, s.Seat; i < r.Players; i, seat = i+1, s.after(seat) {
		p := &s.Players[seat]
		if i > 0 {
			have = p.Stock
		}
		row[at.toWin+i] = byte(r.TargetVP) - p.VP
		copy(row[at.stock+i*species:], have[:species])
		for gear := range bitset.Ones(uint64(p.Owned)) {
			row[at.owned+i*len(r.gear)+gear] = 1
		}
		for slot := range bitset.Ones(uint64(p.Slots)) {
			row[at.slots+i*side+slot] = 1
		}
		missing := row[at.missing+i*openQuests:]
		row[at.claimable+i] = r.rate(quests, &have, missing)
		for q, quest := range quests {
			if missing[q] <= cardsADay {
				s.describeChances(i, q, have.lacks(&r.needs[quest]), row)
			}
		}
		row[at.waiting+i] = bitset.Bit(s.Decision >= marketing && slices.Contains(s.Order[s.Turn+1:r.Players], seat))
	}
}

// describeChances writes about how likely a day's cards are to include the fish, at most three,
// that the ith seat from the mover lacks for its quest q. A day with a card to spare counts twice.
func (s *state) describeChances(i, q int, short shortfall, row []byte) {
	r, at := s.rules, &s.rules.features
	var fish [cardsADay]struct{ species, before int } // so many of the same species come before it
	count, orders, repeats := 0, certain, 1
	for species := range bitset.Ones(short.present()) {
		for before := range int(short.of(species)) {
			fish[count].species, fish[count].before = species, before
			orders, repeats, count = orders*(cardsADay-count), repeats*(before+1), count+1
		}
	}
	for lake := range r.decks {
		deck, ways, all := &r.decks[lake], orders, repeats
		for placed, f := range fish[:count] {
			ways *= max(int(deck[2*f.species])+int(deck[2*f.species+1])-f.before, 0)
			all *= r.deckSizes[lake] - placed
		}
		chance, threat := byte(min(ways/all, certain)), &row[at.threats+i*openQuests+q]
		*threat = max(*threat, chance)
		if i == 0 && s.Decision == choosingLake {
			row[at.chances+lake*openQuests+q] = chance
		}
	}
}

// describeHaul writes the features of haul i, which adds these cards to the mover's fish.
func (s *state) describeHaul(i int, cards uint8, worth *[maxSpecies]int, row []byte) {
	r, at, have, sum := s.rules, &s.rules.features, s.inHand(), 0
	for card := range bitset.Ones(uint64(cards)) {
		species := s.mover().Trip.species(card)
		row[at.haul+i*len(r.fishNames)+species]++
		have[species]++
		sum += worth[species]
	}
	row[at.haulWorth+i] = capped(sum / worthUnit)
	row[at.haulClaimable+i] = r.rate(s.nearestQuests(new([openQuests]int)), &have, row[at.haulMissing+i*openQuests:])
}
