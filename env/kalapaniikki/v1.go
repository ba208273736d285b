package kalapaniikki

// positionV1 is a position as snapshots of version 1 hold it. It never changes.
type positionV1 struct {
	Decision, Seat, Start uint8
	Order                 [3]uint8
	Turn, Due, Buying     uint8
	Day                   uint16
	Open, QuestDeck       uint64
	Shop, ShopDeck        uint32
	Demand                [16]uint8
	Players               [3]struct {
		Owned     uint32
		Slots, VP uint8
		Stock     [16]uint8
		Board     [80]uint8
		Trip      struct {
			Lake   uint8
			Gear   [2]uint8
			Cards  [3]uint8
			Packed [5]uint32
		}
	}
}
