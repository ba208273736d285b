package fleet

// positionV1 is a position as snapshots of version 1 hold it. It never changes.
type positionV1 struct {
	Decision, Seat, Start, Round             uint8
	LastRound                                bool
	Supply                                   uint8
	Row, Gone                                [9]uint8
	Discards, LastLot, Due, Done             uint8
	Fresh                                    [4]uint8
	Deck                                     [6]uint8
	Buyers, Bidders, Discarders, Lot, Leader uint8
	Players                                  [4]struct {
		Licenses                           [9]uint8
		Boats                              [6]uint8
		Loads                              [5]uint8
		Idle, Processed, HandSize, LastBid uint8
		Hand, Spent, Captains, Drawn       [6]uint8
		Score                              int16
		Bid                                uint8
	}
	Turned      uint8
	LicenseDeck [72]uint8
}
