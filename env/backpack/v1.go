package backpack

// positionV1 is a position as snapshots of version 1 hold it. It never changes.
type positionV1 struct {
	Board                 uint32
	Free                  uint64
	Score                 int16
	Count, Required, Next uint8
	Pieces                [32]struct {
		Kind, Action uint16
		Value        uint8
	}
}
