package backpack

import (
	"fmt"

	"longline/env/polyomino"
	"longline/env/prose"
)

// explain writes the rules.
func (r *rules) explain() string {
	view := "All the coming pieces are in view."
	if r.ahead < r.mostPieces-1 {
		view = fmt.Sprintf("Beside the next piece you see %d more, and the rest are hidden.", r.ahead)
	}
	if r.ahead == 0 && r.mostPieces > 1 {
		view = "You see only the next piece, and any that are required."
	}
	return prose.Paragraphs(
		"Backpack is a packing puzzle for one player. You put pieces on a board, and each one that you pack adds its worth to your score. Score as much as you can.",
		`The pieces are decided one at a time. Pack a piece on free squares ("place"), or leave it out for good ("pass"). Nothing that is packed can be moved. The game ends when every piece is decided. `+view,
		prose.If(r.freeOrder, `You choose the order. Before each piece, pick one of those in view by the number in brackets before it ("pick 0").`),
		`A piece that is marked "required" comes first, and cannot be left out. One that is marked "^" may be mirrored, but not turned. One that is marked "one-sided" may not be mirrored.`,
		`In the drawing of the board, "." is a free square, a letter is part of the piece of that name, and a blank is no part of the board.`,
		polyomino.ExplainPlace,
	)
}
