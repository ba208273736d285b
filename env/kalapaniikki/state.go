package kalapaniikki

import (
	"math/bits"

	"longline/env"
	"longline/env/bitset"
)

// decision is the question that the seat to move is being asked.
type decision uint8

const (
	draftingDrill decision = iota
	draftingRod
	choosingLake
	takingDrill
	takingRod
	placingDrill // and then the rod and each fish: one decision for each piece of a day
	placingRod
	placingFish
	marketing = placingFish + cardsADay
	paying    = marketing + 1
	over      = paying + 1
)

type player struct {
	Owned     uint32
	Slots, VP uint8
	// Stock is the sum of Board's five rows. Board has the freshest row first, and
	// as many columns as there are species.
	Stock stock
	Board [freshDays * maxSpecies]uint8
	Trip  trip
}

// trip is a player's day on the ice, which is secret until the catch.
type trip struct {
	// Lake, Gear and Cards are one more than their indices, and 0 until known.
	Lake  uint8
	Gear  [2]uint8
	Cards [cardsADay]uint8
	// Packed has the squares under the drill, the rod and each fish.
	Packed [piecesADay]uint32
}

type position struct {
	Decision    decision
	Seat, Start uint8
	// Order is the market's, and Turn counts those who have had theirs.
	Order [maxPlayers]uint8
	Turn  uint8
	// Due fish are still to pay for Buying, which counts from the first buy action.
	Due, Buying uint8
	Day         uint16
	// Sets of quests, and of shop gear in the order of the buy actions.
	Open, QuestDeck uint64
	Shop, ShopDeck  uint32
	// Demand adds up what the open quests ask for.
	Demand stock

	Players [maxPlayers]player
}

type state struct {
	rules *rules
	position
}

func (s *state) CopyFrom(other env.State) { *s = *other.(*state) }
func (s *state) Position() any            { return &s.position }

func (s *state) Legal(m env.Mask) int {
	r, p := s.rules, s.mover()
	m.Clear()
	switch d := s.Decision; d {
	case draftingDrill, draftingRod:
		m.AddBits(r.act.take, uint64(s.undrafted(int(d-draftingDrill))))
	case choosingLake:
		m.AddBits(r.act.lake, 1<<len(r.decks)-1)
	case takingDrill, takingRod:
		m.AddBits(r.act.take, uint64(p.Owned&r.kinds[d-takingDrill]))
	case marketing:
		s.offerMarket(p, m)
	case paying:
		m.AddBits(r.act.pay, p.Stock.species())
	case over:
		return env.Nobody
	default:
		s.offerPlaces(p, m)
	}
	return int(s.Seat)
}

func (s *state) Apply(action int, c *env.Chance) {
	switch s.Decision {
	case draftingDrill, draftingRod:
		s.draft(action, c)
	case marketing:
		s.trade(action, c)
	case paying:
		s.pay(action, c)
	default:
		s.fish(action, c)
		if !s.fishing() {
			s.endTrip(c)
		}
	}
}

func (s *state) Scores() env.Scores {
	return env.NewScores(int16(s.Players[0].VP), int16(s.Players[1].VP), int16(s.Players[2].VP), 0)
}

func (s *state) Outcome() env.Outcome {
	r := s.rules
	if int(s.mover().VP) < r.TargetVP {
		return env.Outcome{}
	}
	return env.Outcome{Winners: 1 << s.Seat, Solo: float32(r.MaxDays-int(s.Day)+1) / float32(r.MaxDays)}
}

func (s *state) mover() *player { return &s.Players[s.Seat] }

// after is the next seat in turn.
func (s *state) after(seat uint8) uint8 { return env.After(seat, s.rules.Players) }

func (s *state) fishing() bool { return s.Decision >= choosingLake && s.Decision < marketing }

// drawFrom takes a card at random from a deck that has at most one of each.
func drawFrom(deck uint64, pile int, c *env.Chance) int {
	var weights [64]uint8
	for card := range bitset.Ones(deck) {
		weights[card] = 1
	}
	return env.Draw(c, pile, weights[:bits.Len64(deck)])
}
