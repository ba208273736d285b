package fleet

import (
	"fmt"
	"strings"

	"longline/env/prose"
)

// powers says what each license does.
var powers = [licenseKinds]string{
	shrimp:       "Each copy takes $1 off every later license and every launch.",
	cod:          "You may launch two boats a round. After your launches, if there were any, you draw a card for each copy.",
	lobster:      "You may hire two captains a round. After that step, even if you hired nobody, you draw 1 card if you have a boat with a captain, or 2 if you have four such boats. With two or more copies, it is 2 cards from three boats, and 3 from seven.",
	tuna:         "It improves phase 5. With one copy you draw 2 and discard none. With two you draw 3 and discard one card from your whole hand. With three you draw 3 and discard none. With four you draw 4 and discard one.",
	processing:   "You may process and trade crates.",
	crabCaptains: "It adds 1 VP for each captain, up to 10.",
	crabCrates:   "It adds 1 VP for every 3 crates on your boats, up to 10.",
	crabVariety:  "It adds VP for the kinds of license that you own, where all crab licenses are one kind: 2 for two, 4 for three, 5 for four, 6 for five, 8 for six, and 10 for seven.",
	pub:          "It has no boats and no power.",
}

// explain writes the rules. With onlyAuctions, it says that the other phases are played for everybody.
func (r *rules) explain(c Config, onlyAuctions bool) string {
	return prose.Paragraphs(
		fmt.Sprintf("Fleet is a card game for %d players, by Ben Pinchback and Matt Riddle. You buy fishing licenses at auction, launch boats, and give them captains so that they catch crates of fish.", r.players),
		"You get victory points (VP) for your licenses, for your launched boats, and for each crate on your boats (1 VP). The most VP wins. A tie goes to the most boats, and then to the most crates. "+c.Reward.Goal(),
		fmt.Sprintf("The game has %d licenses, taken at random from those listed below, and %d at a time lie in a row for sale. If too few are left to fill the row after an auction, that round is the last. The game also ends at once when the supply of %d crates runs out.", r.licenseDeck(), r.players, cratesPerPlayer*r.players),
		prose.If(onlyAuctions, "Here you make only the auction's decisions. A bot pays for you, and plays all the other phases for everybody."),
		"Your hand is boat cards, and you start with one of each kind. A card can be launched as a boat, spent as money, or made a captain. Others see only how many cards you hold.\n"+r.explainBoats(),
		"You need a license of a boat's kind to launch it, and any crab license will do for crab boats. You may own several copies of a license, and the brackets say how many there are.\n"+r.explainLicenses(),
		`Your funds are the money in your hand, $1 for each processed crate, and any shrimp discount. You pay with one card ("pay cod") or one processed crate ("pay crate") at a time, until the sum is covered. You get no change.`,
		"Each round has five phases. Turns go by seat number from the start player, who changes every round.",
		`1. Auction. Each player may buy one license a round. The first who still may buy puts up a license from the row ("open cod") and must then bid at least its minimum ("bid 4"), or buys nothing this round ("pass"). `+
			r.explainBidding()+" Nobody may bid more than their funds, or more than $40. This repeats until all have bought or declined. If nobody buys, the row is thrown out. The row is then refilled.",
		`2. Launch and hire. You may launch one licensed boat from your hand ("launch cod"), and pay its cost with other cards. You may then make any card in your hand the captain of a boat that has none ("hire crab" uses a crab card). "pass" skips either step.`,
		"3. Fishing. Every boat with a captain gets a crate, until it has 4.",
		`4. Processing. With a processing license, you may take one crate off each boat ("process 3" takes it from a boat that has 3), until you "pass". A processed crate is worth $1, but no VP. You may then "trade" one processed crate for a card for each processing license that you own, or "pass".`,
		`5. Draw. Everybody draws two cards, and discards one of those two ("discard cod"). When the deck is empty, the discards and spent cards become a new one.`,
		"Where you have only one legal move, it is made for you.",
	)
}

func (r *rules) explainBoats() string {
	var lines []string
	for kind, boat := range r.boats {
		lines = append(lines, fmt.Sprintf("- %s: pays $%d as money, or costs $%d to launch for %d VP (%d cards)", boatNames[kind], boat.Cash, boat.Cost, boat.VP, boat.Copies))
	}
	return strings.Join(lines, "\n")
}

func (r *rules) explainLicenses() string {
	var lines []string
	for kind, license := range r.licenses {
		if license.Copies > 0 {
			lines = append(lines, fmt.Sprintf("- %s (%d): minimum bid $%d, %d VP. %s", licenseNames[kind], license.Copies, license.MinBid, license.VP, powers[kind]))
		}
	}
	return strings.Join(lines, "\n")
}

func (r *rules) explainBidding() string {
	const sealed = `That bid is hidden, and each other buyer makes one hidden bid too, or drops out ("pass"). The highest bid wins, and the earliest among equals. `
	switch {
	case r.secondPrice:
		return sealed + "The winner pays the second highest bid, or the minimum if there is none."
	case r.sealed:
		return sealed + "The winner pays its own bid."
	}
	return `The other buyers then take turns to bid more or to drop out of this auction ("pass"). The last one left pays its bid.`
}
