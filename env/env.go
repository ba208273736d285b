// Package env is the contract that every game meets.
//
// A [Game] is a rule set with its config applied, and never changes. A [State]
// is one position of it: a fixed-size value that knows nothing of seeds, bots,
// rewards or batches. A [Match] joins a state to its [Chance] and plays the
// decisions that offer no choice. Nothing here or below does I/O.
package env

import (
	"context"

	"longline/env/picture"
)

const (
	// MaxPlayers is the most seats that any game has.
	MaxPlayers = 4
	// Nobody is the seat to move in a game that is over.
	Nobody = -1
	// Pass is action 0, which every game has.
	Pass = 0
)

// Scores holds one score per seat. Seats that the game lacks stay at 0.
type Scores [MaxPlayers]int16

// State is one position. Deal, Legal, Apply, Observe and Scores allocate nothing.
type State interface {
	// Deal starts a new game.
	Deal(c *Chance)
	// Legal adds the legal actions to the empty mask and returns the seat to move.
	Legal(m Mask) (seat int)
	// Apply takes an action that Legal offered.
	Apply(action int, c *Chance)
	// Observe overwrites the whole row with what the seat may know.
	Observe(seat int, row []byte)
	// Scores are public, and all start at 0.
	Scores() Scores
	// Outcome says how a game that is over ended.
	Outcome() Outcome
	// Redraw replaces all that the seat cannot see. The result depends only on
	// what the seat knows and on c, and honours what is public.
	Redraw(seat int, c *Chance)
	// Text draws what the seat may know, for a terminal.
	Text(seat int) string
	// Picture draws the same, at a size that stays fixed for the game.
	Picture(seat int) *picture.Picture

	// CopyFrom makes this state a clone of another of the same game.
	CopyFrom(other State)
	// Position points at all that changes in play: a struct of fixed-size
	// exported fields. Snapshots store it, so its layout is a file format.
	Position() any
	// Check returns an error unless the position can be played to its end.
	Check() error
}

// Outcome is the result of a game.
type Outcome struct {
	// Winners is empty if the game was truncated.
	Winners Seats
	// Solo is what a win pays in a game for one player.
	Solo float32
}

// Seats is a set of seats: bit i stands for seat i.
type Seats uint8

// Has reports whether the seat is in the set.
func (s Seats) Has(seat int) bool { return s>>seat&1 != 0 }

// List returns the seats in rising order.
func (s Seats) List() []int {
	seats := []int{}
	for seat := range MaxPlayers {
		if s.Has(seat) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// After is the next seat round the table.
func After(seat uint8, players int) uint8 {
	seat++
	return seat * Bit(int(seat) < players)
}

// SeenFrom counts round the table from the viewer to the seat.
func SeenFrom(viewer int, seat uint8, players int) uint8 {
	return seat - uint8(viewer) + uint8(players)*Bit(int(seat) < viewer)
}

// Game is a configured rule set. It is safe for concurrent use.
type Game struct {
	Spec
	Reward Reward
	// Piles are the sources of chance, in the order that [Draw] numbers them.
	Piles []Pile
	// Bots lists who can play. A game puts its best fast bot first.
	Bots []BotKind
	// NewStates returns n undealt states, adjacent in memory.
	NewStates func(n int) []State
	// LongGame is about how many moves and draws a long game has, to budget a [Tape].
	LongGame int
	// Tables is about how much memory the game itself holds, where its config can make that much.
	Tables int64
	// ForcedSteps makes a decision with one legal action a step like any other.
	ForcedSteps bool
	// Autopilot, if set, takes the decisions that the game keeps from its players.
	Autopilot func(s State, legal Mask) (action int, taken bool)
	// RecordedAs names the game that transcripts belong to, if it is another.
	RecordedAs string
	// RecordedConfig, if set, gives the config of one game's transcript, and
	// RecordedSize bounds the memory that one holds.
	RecordedConfig func(s State) any
	RecordedSize   int64
	// Search tunes the search bot, and Study says what a report finds in a game.
	Search Search
	Study  *Study
	// Extra computes Spec.Extras[i] for a game just dealt. It may search up to
	// budget nodes.
	Extra func(ctx context.Context, i int, s State, budget int) int16
}

// States builds [Game.NewStates] for the state type S.
func States[S any, P interface {
	*S
	State
}](blank S) func(n int) []State {
	return func(n int) []State {
		values, states := make([]S, n), make([]State, n)
		for i := range values {
			values[i] = blank
			states[i] = P(&values[i])
		}
		return states
	}
}
