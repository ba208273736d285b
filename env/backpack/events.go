package backpack

import (
	"longline/env"
	"longline/env/polyomino"
)

const (
	packed uint8 = iota
	passed
	picked
)

func (r *rules) eventKinds() []env.EventKind {
	var letters []string
	for i := range r.mostPieces {
		letters = append(letters, polyomino.Letter(i))
	}
	return []env.EventKind{
		packed: {Name: "pack", Text: "Piece {what} is packed, and adds {amount}.", Names: letters},
		passed: {Name: "pass", Text: "Piece {what}, worth {amount}, is passed up.", Names: letters},
		picked: {Name: "pick", Text: "Piece {what}, worth {amount}, is picked.", Names: letters},
	}
}
