package auction

import "longline/env"

const (
	valued uint8 = iota
	offered
	sealedAnswer
	bidMade
	passed
	won
	lost
	unsold
)

var eventKinds = []env.EventKind{
	valued:       {Name: "value", Text: "{seat} values a lot at {amount}.", Private: true},
	offered:      {Name: "offer", Text: "Lot {what} is for sale."},
	sealedAnswer: {Name: "seal", Text: "{seat} seals {what} {amount}.", Names: []string{"a pass, and so offers", "a bid of"}, FaceDown: "{seat} seals an answer."},
	bidMade:      {Name: "bid", Text: "{seat} bids {amount} for lot {what}."},
	passed:       {Name: "pass", Text: "{seat} passes on lot {what}."},
	won:          {Name: "win", Text: "{seat} wins lot {what} for {amount}."},
	lost:         {Name: "lose", Text: "{seat} pays {amount} for lot {what} all the same."},
	unsold:       {Name: "unsold", Text: "Lot {what} is not sold."},
}
