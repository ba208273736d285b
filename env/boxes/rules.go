package boxes

import (
	"fmt"

	"longline/env/prose"
)

// explain writes the rules.
func (r *rules) explain() string {
	goal := map[string]string{
		Fill:  "Fill one container as fully as you can. Your score is the share that is filled, in ten-thousandths. The game ends when nothing more can be placed, or when all items are in.",
		Bins:  "Pack all the items into as few containers as you can. When nothing more can be placed, the container is closed for good and an empty one opens. Your score is minus the number of containers.",
		Strip: "Pack all the items into as short a length of the container as you can. Your score is minus the greatest x that an item reaches.",
	}[r.goal]
	sizes := "Sizes are written as length×width×height, which lie along the axes x, y and z. A corner is written as x, y, z, and z = 0 is the floor."
	if r.flat {
		sizes = "Sizes are written as length×width, which lie along the axes x and y. A corner is written as x, y."
	}
	view := "All the items are in view."
	if r.ahead < r.mostItems-1 {
		view = fmt.Sprintf("Beside the next item you see %d more, and the rest are hidden.", r.ahead)
	}
	if r.ahead == 0 && r.mostItems > 1 {
		view = "You see only the next item."
	}
	order := " The items come in a fixed order, and none can be skipped."
	if r.picks {
		order = ` You choose the order: before each placement, pick a kind of item by its number in the list ("pick 0").`
	}
	return prose.Paragraphs(
		"Boxes is a packing puzzle for one player. "+goal,
		sizes+" "+view+order+prose.If(r.starts == nil && r.config.Source == "random", " Each side of an item is random, from 1 to half the container's."),
		"The room that is left is described as a numbered list of spaces. A space is an empty box that cannot be made larger, and spaces may overlap. Each is given by its size and its corner nearest to the origin.",
		`The move "place S O" puts the item into that corner of space S, turned to orientation O. The item must fit the space. The orientations are listed with the size that each gives the item. Nothing that is packed can be moved.`,
		prose.If(r.drops, "Items come in from above, so only spaces that reach the ceiling count, and a gap under an item is lost. An item sinks from its corner until it rests on the floor or on another item."),
		prose.If(r.config.Support > 0 && !r.flat, fmt.Sprintf("At least %.4g%% of an item's base must rest on the floor or on other items.", 100*r.config.Support)),
	)
}
