package kalapaniikki

import (
	"fmt"
	"strings"

	"longline/env/polyomino"
	"longline/env/prose"
)

// explain writes the rules.
func (r *rules) explain() string {
	goal := fmt.Sprintf("The first player to reach %d victory points (VP) wins at once. ", r.TargetVP)
	if r.Players == 1 {
		goal = fmt.Sprintf("You win by reaching %d victory points (VP), and the sooner the better. ", r.TargetVP)
	}
	order := map[string]string{
		"lightest": "Whoever packed the fewest fish today goes first, and ties go by the order of fishing.", "rotate": "The start player goes first.", "random": "The order is drawn by lot.",
	}[r.FinishOrder]
	cards := "Then three fish cards are drawn from the lake."
	if !r.GearFirst {
		cards = "Three fish cards are drawn from the lake, and you see them before you pack the gear."
	}
	return prose.Paragraphs(
		fmt.Sprintf("Kalapaniikki is an ice-fishing game for %s, published at shquppa.itch.io/kalapaniikki. Each day you pack a drill, a rod and your catch into a small backpack, and then hand in fish for quests before they spoil.", prose.Count(r.Players, "player")),
		goal+fmt.Sprintf("Only quests give VP. If nobody has won after %s, the game ends without a winner. ", prose.Count(r.MaxDays, "day"))+r.Reward.Goal(),
		fmt.Sprintf(`First each player takes a starter drill ("take %s"), and then in the opposite order a starter rod. You keep them. Gear differs only in its shape, so gear that is smaller or more compact leaves more room for fish. Each day then has three parts.`, r.gearNames[0]),
		fmt.Sprintf(`1. Fishing. Players fish one after another, from the start player on, and see nothing of each other until all have fished. Choose a lake ("lake %s"), and one of your drills and one of your rods ("take"). `, r.lakeNames[0])+
			`Pack the drill and then the rod into your empty backpack ("place"). `+cards+
			` In the order drawn, pack each fish ("place") or let it go ("pass"). Nothing that is packed can be moved. You keep the fish that you have packed. Players at one lake draw from the same deck, and no card goes back until the night.`,
		`2. Market. `+order+` On your turn you may do any of these as often as you like, and "pass" ends it.`+"\n"+
			fmt.Sprintf(`- Hand in the fish that an open quest asks for, and get its VP ("quest %s"). Four quests are open to everybody, and a new one takes the place of each that is done, for as long as any are left.`, r.questNames[0])+"\n"+
			`- Buy a piece of gear to keep ("buy" and its name), after which the shop is refilled. Or open one closed square of your backpack for good ("slot 2" opens row 0, column 2). `+
			fmt.Sprintf(`Either costs any four fish, which you pay one at a time ("pay %s"). The oldest fish of a kind is always used first.`, r.fishNames[0]),
		"3. Night. A fish lasts for five markets, the one on the day of its catch included, and then it spoils. The next seat becomes the start player.",
		`The backpack has 5 rows and 5 columns. Row 0 starts closed. In a drawing of it, "." is a free square, "x" a closed one, "D" the drill, "R" the rod, and "1" to "3" are today's fish.`,
		polyomino.ExplainPlace+` A fish card with an arrow, which is written "^" or "(arrow)", may be mirrored but not turned. Once packed, it counts as any other fish of its kind.`,
		"These are the fish. Their shapes, and those of gear, are written row by row, with \"/\" between the rows.\n"+r.explainFish(),
		"These are the lakes' decks.\n"+r.explainLakes(),
		"Where you have only one legal move, it is made for you.",
	)
}

func (r *rules) explainFish() string {
	var lines []string
	for species, name := range r.fishNames {
		lines = append(lines, "- "+name+": "+strings.Join(r.cards[2*species].Lines(), "/"))
	}
	return strings.Join(lines, "\n")
}

func (r *rules) explainLakes() string {
	var lines []string
	for lake, name := range r.lakeNames {
		lines = append(lines, "- "+name+": "+prose.Tally(r.decks[lake][:], r.cardNames()))
	}
	return strings.Join(lines, "\n")
}
