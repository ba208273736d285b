package fleet

import (
	"fmt"

	"longline/env"
	"longline/env/bitset"
)

// Config is what a user may choose.
type Config struct {
	Players int        `json:"players" min:"2" max:"4" doc:"seats at the table"`
	Setup   string     `json:"setup" enum:"standard,expert" doc:"expert shuffles premium licenses in right under the first row"`
	Auction string     `json:"auction" enum:"english,first_price,second_price" doc:"open raises, or one sealed bid each"`
	Reward  env.Reward `json:"reward" enum:"win,score,margin" doc:"what a step pays"`
	Content Content    `json:"content" doc:"other figures for the same cards"`
}

// Content holds the figures on the cards.
type Content struct {
	Version int `json:"version" min:"1" max:"1"`
	Boats   struct {
		Shrimp     Boat `json:"shrimp"`
		Cod        Boat `json:"cod"`
		Lobster    Boat `json:"lobster"`
		Tuna       Boat `json:"tuna"`
		Processing Boat `json:"processing"`
		Crab       Boat `json:"crab"`
	} `json:"boats"`
	Licenses struct {
		Shrimp       License `json:"shrimp"`
		Cod          License `json:"cod"`
		Lobster      License `json:"lobster"`
		Tuna         License `json:"tuna"`
		Processing   License `json:"processing"`
		CrabCaptains License `json:"crab-captains"`
		CrabCrates   License `json:"crab-crates"`
		CrabVariety  License `json:"crab-variety"`
		Pub          License `json:"pub"`
	} `json:"licenses"`
}

// Boat is a kind of boat card.
type Boat struct {
	Copies int `json:"copies" min:"2" max:"100"`
	Cost   int `json:"cost" min:"0" max:"40"`
	VP     int `json:"vp" min:"0" max:"40"`
	Cash   int `json:"cash" min:"1" max:"40"`
}

// License is a kind of license card.
type License struct {
	Copies int `json:"copies" min:"0" max:"8"`
	MinBid int `json:"min_bid" min:"1" max:"40"`
	VP     int `json:"vp" min:"0" max:"100"`
}

// Defaults is the printed game for four.
func Defaults() Config {
	c := Config{Players: 4, Setup: "standard", Auction: "english", Reward: env.RewardWin}
	c.Content.Version = 1
	b, l := &c.Content.Boats, &c.Content.Licenses
	b.Shrimp = Boat{Copies: 20, Cost: 1, VP: 1, Cash: 2}
	b.Cod = Boat{Copies: 12, Cost: 2, VP: 2, Cash: 1}
	b.Lobster = Boat{Copies: 20, Cost: 2, VP: 2, Cash: 2}
	b.Tuna = Boat{Copies: 12, Cost: 1, VP: 1, Cash: 3}
	b.Processing = Boat{Copies: 20, Cost: 2, VP: 2, Cash: 2}
	b.Crab = Boat{Copies: 12, Cost: 3, VP: 3, Cash: 1}
	l.Shrimp = License{Copies: 4, MinBid: 4, VP: 4}
	l.Cod = l.Shrimp
	l.Lobster = License{Copies: 4, MinBid: 5, VP: 3}
	l.Tuna, l.Processing = l.Lobster, l.Lobster
	l.CrabCaptains = License{Copies: 1, MinBid: 10, VP: 5}
	l.CrabCrates, l.CrabVariety = l.CrabCaptains, l.CrabCaptains
	l.Pub = License{Copies: 3, MinBid: 10, VP: 10}
	return c
}

// rules is a config in the form that play needs.
type rules struct {
	players             int
	sealed, secondPrice bool
	boats               [boatKinds]Boat
	licenses            [licenseKinds]License
	// The license deck: how many of each sort it holds, and how many standard
	// ones lie on top.
	standard, premium, onTop int
	cards                    int // boat cards in the game
	cash                     prices
	clockwise                env.Clockwise
	// By funds: the licenses whose minimum bid they cover, and the boats that they
	// can launch without the boat's own card. More funds than these change nothing.
	canOpen, canLaunch [2*maxBid + 1]uint16
	pileTables
}

func newRules(c Config) (*rules, error) {
	b, l := c.Content.Boats, c.Content.Licenses
	r := &rules{
		players:     c.Players,
		sealed:      c.Auction != "english",
		secondPrice: c.Auction == "second_price",
		boats:       [...]Boat{b.Shrimp, b.Cod, b.Lobster, b.Tuna, b.Processing, b.Crab},
		licenses:    [...]License{l.Shrimp, l.Cod, l.Lobster, l.Tuna, l.Processing, l.CrabCaptains, l.CrabCrates, l.CrabVariety, l.Pub},
		onTop:       2 * c.Players,
		clockwise:   env.NewClockwise(c.Players),
	}
	if c.Setup == "expert" {
		r.onTop = c.Players
	}
	for kind, boat := range r.boats {
		if boat.Copies < c.Players {
			return nil, fmt.Errorf("content: boat %q has %d copies, but each of %d players starts with one", boatNames[kind], boat.Copies, c.Players)
		}
		r.cards += boat.Copies
	}
	if r.cards > maxCards {
		return nil, fmt.Errorf("content: there are %d boat cards, but at most %d fit", r.cards, maxCards)
	}
	standard, premium := 0, 0
	for kind, license := range r.licenses {
		if kind < standardKinds {
			standard += license.Copies
		} else {
			premium += license.Copies
		}
	}
	removed := [...]struct{ standard, premium int }{2: {6, 3}, 3: {2, 2}, 4: {0, 0}}[c.Players]
	r.standard, r.premium = standard-removed.standard, premium-removed.premium
	if r.standard < r.onTop || r.premium < 0 {
		return nil, fmt.Errorf("content: there are %d standard and %d premium licenses, but %d players need at least %d and %d",
			standard, premium, c.Players, removed.standard+r.onTop, removed.premium)
	}
	r.tabulate()
	r.pileTables = newPileTables(&r.cash)
	return r, nil
}

func (r *rules) tabulate() {
	for kind, boat := range r.boats {
		r.cash.set(kind, uint8(boat.Cash))
	}
	for funds := range r.canOpen {
		for kind, license := range r.licenses {
			r.canOpen[funds] |= uint16(bitset.Bit(funds >= license.MinBid)) << kind
		}
		for kind, boat := range r.boats {
			r.canLaunch[funds] |= uint16(bitset.Bit(funds-boat.Cash >= boat.Cost)) << kind
		}
	}
}

func (r *rules) licenseDeck() int { return r.standard + r.premium }

// maxRounds holds because every round takes at least one license from the row.
func (r *rules) maxRounds() int { return r.licenseDeck() - r.players + 1 }

// maxBoats is the most boats that one player can launch.
func (r *rules) maxBoats() int { return min(2*r.maxRounds(), r.cards) }

// maxCrates is the most crates in play: the last catch may overdraw the supply.
func (r *rules) maxCrates() int { return cratesPerPlayer*r.players + r.cards/2 }

// maxScore is a bound that no score reaches.
func (r *rules) maxScore() int {
	score := r.maxCrates() + 3*maxCrabBonus
	for _, license := range r.licenses {
		score += license.Copies * license.VP
	}
	bestBoat := 0
	for _, boat := range r.boats {
		bestBoat = max(bestBoat, boat.VP)
	}
	return score + bestBoat*r.maxBoats()
}
