package kalapaniikki

import (
	"math"

	"longline/env"
	"longline/env/bitset"
)

// What the heuristic bot thinks one more fish is worth.
const (
	// Any fish can be spent in the shop, but each like it in stock takes a little off.
	anyFish, perLikeFish, mostOff = 10, 2, 6
	// questPoint is shared among the fish that an open quest lacks, for each of its VP.
	questPoint = 60
	// roomySize less a fish's squares stands for its chance of being packed.
	roomySize = 14
	// pointOverFish is more than a quest can ask for, so that VP decide and fewer fish break a tie.
	pointOverFish = maxStock + 1
	// wantedFish is how many times more it costs to pay with a fish that a quest asks for.
	wantedFish = 10
)

var heuristicKind = env.BotKind{
	Name: "heuristic", Doc: "lays out gear to leave room, fishes for open quests, and shops with fish that would spoil",
	Params: []env.Param{{Name: "shop", Doc: "0 never buys gear or slots", Default: 1, Max: 1, Whole: true}},
	New: func(values map[string]float64) env.Bot {
		shops := values["shop"] == 1
		return env.BotFunc(func(s env.State, _ env.Mask, _ *env.Rand) int { return s.(*state).advice(shops) })
	},
}

func (s *state) advice(shops bool) int {
	switch s.Decision {
	case draftingDrill, draftingRod:
		return s.bestStarter()
	case marketing:
		return s.bestTrade(shops)
	case paying:
		return s.bestPayment()
	default:
		return s.bestOnTrip()
	}
}

func (s *state) bestOnTrip() int {
	r, p := s.rules, s.mover()
	t := &p.Trip
	switch s.Decision {
	case choosingLake:
		return r.act.lake + s.bestLake(p)
	case takingDrill:
		pair, _ := r.bestPair(p.Owned, p.Slots)
		return r.act.take + pair[drill]
	case takingRod:
		pair, _ := r.bestPair(p.Owned&r.kinds[rod]|1<<(t.Gear[drill]-1), p.Slots)
		return r.act.take + pair[rod]
	case placingDrill:
		return r.act.place + int(r.layoutsOf(t.Gear[drill]-1, t.Gear[rod]-1, p.Slots).best)
	case placingRod:
		at, _ := roomiest(r.piece(t, rod), p.free())
		return r.act.place + placeIndex(at)
	default:
		worth := s.worth(p)
		byCard := t.worthOfCards(&worth)
		return r.bestHaul(t, s.placing()-firstFish, p.free(), &byCard).action
	}
}

// bestPair is the drill and rod, of the given gear, that leave the most room.
func (r *rules) bestPair(gear uint32, slots uint8) (pair [2]int, most int) {
	for d := range bitset.Ones(uint64(gear & r.kinds[drill])) {
		for o := range bitset.Ones(uint64(gear & r.kinds[rod])) {
			if room := int(r.layoutsOf(uint8(d), uint8(o), slots).room); room > most {
				pair, most = [2]int{d, o}, room
			}
		}
	}
	return pair, most
}

func (s *state) bestStarter() int {
	gear := s.mover().Owned | s.undrafted(rod)
	if s.Decision == draftingDrill {
		gear |= s.undrafted(drill)
	}
	pair, _ := s.rules.bestPair(gear, 0)
	return s.rules.act.take + pair[s.Decision-draftingDrill]
}

// worth rates one more fish of each species: a little for the shop and for quests
// to come, and much if an open quest lacks it and little else.
func (s *state) worth(p *player) (worth [maxSpecies]int) {
	r := s.rules
	for species := range r.fishNames {
		worth[species] = anyFish - min(perLikeFish*int(p.Stock[species]), mostOff)
	}
	for quest := range bitset.Ones(s.Open) {
		short := p.Stock.lacks(&r.needs[quest])
		share := questPoint * r.Content.Quests[quest].VP / max(short.total(), 1)
		for species := range bitset.Ones(short.present()) {
			worth[species] += share
		}
	}
	return worth
}

// bestLake has the most worth in an average card. Big fish count less, since they
// are more often left on the ice.
func (s *state) bestLake(p *player) int {
	r, worth := s.rules, s.worth(p)
	best, most := 0, -1
	for lake := range r.decks {
		deck, sum := r.decks[lake][:len(r.cards)], 0
		for card, n := range deck {
			sum += int(n) * worth[card/2] * max(roomySize-r.cards[card].Size(), 1)
		}
		if mean := sum / bitset.Sum(deck); mean > most {
			best, most = lake, mean
		}
	}
	return best
}

func (t *trip) worthOfCards(worth *[maxSpecies]int) [cardsADay]int {
	return [cardsADay]int{worth[t.species(0)], worth[t.species(1)], worth[t.species(2)]}
}

// haul is a way to go on with a trip's fish: the action for the next, and the cards that end up packed.
type haul struct {
	action, worth int
	cards         uint8
}

// bestHaul packs the most worth from this card on.
func (r *rules) bestHaul(t *trip, card int, free uint64, worth *[cardsADay]int) haul {
	if card == cardsADay {
		return haul{}
	}
	best := r.bestHaul(t, card+1, free, worth)
	best.action = env.Pass
	bound := worth[card] + best.worth
	for at := range r.piece(t, firstFish+card).Placements(free) {
		if rest := r.bestHaul(t, card+1, free&^at.Cells, worth); worth[card]+rest.worth > best.worth {
			best = haul{r.act.place + placeIndex(at), worth[card] + rest.worth, rest.cards | 1<<card}
		}
		if best.worth == bound {
			break
		}
	}
	return best
}

func (s *state) bestTrade(shops bool) int {
	r, p := s.rules, s.mover()
	best, most := env.Pass, 0
	for quest := range bitset.Ones(s.fulfillable(p)) {
		if gain := pointOverFish*r.Content.Quests[quest].VP - r.needs[quest].total(); gain > most {
			best, most = r.act.quest+quest, gain
		}
	}
	if best != env.Pass || !shops || s.spare(p) < price {
		return best
	}
	_, most = r.bestPair(p.Owned, p.Slots)
	for item := range bitset.Ones(uint64(s.Shop)) {
		if _, room := r.bestPair(p.Owned|1<<r.forSale[item], p.Slots); room > most {
			best, most = r.act.buy+item, room
		}
	}
	for column := range bitset.Ones(uint64(^p.Slots % slotChoices)) {
		if _, room := r.bestPair(p.Owned, p.Slots|1<<column); room > most {
			best, most = r.act.slot+column, room
		}
	}
	return best
}

// spare counts the fish that would spoil tonight, or that no open quest asks for.
func (s *state) spare(p *player) int {
	spare := 0
	for species, spoiling := range s.rules.row(p, freshDays-1) {
		spare += max(int(spoiling), int(p.Stock[species])-int(s.Demand[species]))
	}
	return spare
}

func (s *state) bestPayment() int {
	r, p := s.rules, s.mover()
	best, least := 0, math.MaxInt
	for species := range bitset.Ones(p.Stock.species()) {
		nights := freshDays - 1 - r.oldest(p, species)
		if loss := nights * (1 + wantedFish*int(bitset.Bit(p.Stock[species] <= s.Demand[species]))); loss < least {
			best, least = species, loss
		}
	}
	return r.act.pay + best
}
