package env

// Tape is the history of one game: what was drawn and what was played. Snapshots
// store it, and a [Record], under the names of their fields.
type Tape struct {
	Outcomes [MaxPiles][]uint16
	Moves    []Move
	// Diverted is the first draw that the tape could not supply, with Number 0 if
	// there was none. A faithful replay has none.
	Diverted struct{ Pile, Number int }

	probe *[]uint32
}

// Probe returns a blank tape that adds to weights those of the first draw that it cannot supply.
func Probe(weights *[]uint32) *Tape { return &Tape{probe: weights} }

// Move is an action and the seat that took it.
type Move struct {
	Action uint16
	Seat   uint8
}

// divert records the outcome of draw n, in place of whatever the tape foresaw.
func (t *Tape) divert(pile, n, outcome int) {
	if t.Diverted.Number == 0 {
		t.Diverted.Pile, t.Diverted.Number = pile, n+1
	}
	taped := t.Outcomes[pile]
	t.Outcomes[pile] = append(taped[:min(n, len(taped))], uint16(outcome))
}

// CopyFrom makes t a copy of other, in t's own storage.
func (t *Tape) CopyFrom(other *Tape) {
	for pile, outcomes := range other.Outcomes {
		t.Outcomes[pile] = append(t.Outcomes[pile][:0], outcomes...)
	}
	t.Moves = append(t.Moves[:0], other.Moves...)
	t.Diverted = other.Diverted
}

// Size is the memory that the tape holds on to.
func (t *Tape) Size() int {
	size := 4 * cap(t.Moves)
	for _, outcomes := range t.Outcomes {
		size += 2 * cap(outcomes)
	}
	return size
}

// Fits reports whether every outcome, action and seat is one that the game has.
func (t *Tape) Fits(g *Game) bool {
	for pile, outcomes := range t.Outcomes {
		for _, outcome := range outcomes {
			if pile >= len(g.Piles) || int(outcome) >= len(g.Piles[pile].Outcomes) {
				return false
			}
		}
	}
	for _, move := range t.Moves {
		if int(move.Action) >= len(g.Actions) || int(move.Seat) >= g.Players {
			return false
		}
	}
	return true
}

// End says whether and how an episode has ended.
type End uint8

// The ways to end.
const (
	Running End = iota
	Finished
	Truncated
	Forfeit
)

func (e End) String() string { return [...]string{"running", "finished", "truncated", "forfeit"}[e] }

// Record is a game that has ended.
type Record struct {
	Tape
	End     End
	Scores  Scores
	Winners Seats
	// Config is set where the game has a [Transcripts.Config].
	Config any
}
