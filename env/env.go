// Package env is the contract that every game meets.
//
// A [Game] is a rule set with its config applied, and never changes. A [State]
// is one position of it: a fixed-size value that knows nothing of seeds, bots,
// rewards or batches. A [Match] joins a state to its [Chance] and plays the
// decisions that offer no choice. Nothing here or below does I/O.
package env

import (
	"context"
	"math"
	"slices"

	"longline/env/bitset"
	"longline/env/picture"
	"longline/env/raw"
)

const (
	// MaxPlayers is the most seats that any game has.
	MaxPlayers = 4
	// Nobody is the seat to move in a game that is over.
	Nobody = -1
	// Pass is action 0, which every game has.
	Pass = 0
	// Resign stands in place of an action, and forfeits the game. It is far from any number that a slip would give.
	Resign = math.MinInt16
)

// Scores holds one score per seat. Seats that the game lacks stay at 0.
type Scores [MaxPlayers]int16

// NewScores writes all four as one word. Whoever copies them next would else wait for four writes to reach the cache.
func NewScores(a, b, c, d int16) (all Scores) {
	*raw.Word((*[MaxPlayers]int16)(&all)) = uint64(uint16(a)) | uint64(uint16(b))<<16 | uint64(uint16(c))<<32 | uint64(uint16(d))<<48
	return all
}

// State is one position, and the rules: what may be done, what follows, and who
// sees what. Every state is also a [Texter], a [Drawer], an [Explainer] and a [Storer].
// Deal, Legal, Apply, Observe and Scores allocate nothing.
type State interface {
	// Deal starts a new game.
	Deal(c *Chance)
	// Legal overwrites the mask with the legal actions, and returns the seat to move.
	Legal(m Mask) (seat int)
	// Apply takes an action that Legal offered.
	Apply(action int, c *Chance)
	// Observe overwrites the whole row with what the seat may know.
	Observe(seat int, row []byte)
	// Scores are public, and all start at 0.
	Scores() Scores
	// Outcome says how a game that is over ended.
	Outcome() Outcome
	// Redraw replaces all that the seat cannot see. The result depends only on what the
	// seat knows and on c, and agrees with what it has seen. It tells no events.
	Redraw(seat int, c *Chance)
	// CopyFrom makes this state a clone of another of the same game.
	CopyFrom(other State)
}

// Texter puts a position into words.
type Texter interface {
	// Text is all that the seat may know. With [Spec.Rules], it is enough to choose a move by.
	Text(seat int) string
	// Label says in plain words what a legal action would do now, for a button.
	Label(action int) string
}

// Drawer draws what a seat may know, at a size that stays fixed for the game.
type Drawer interface {
	Picture(seat int) *picture.Picture
}

// Storer is a state that snapshots can hold.
type Storer interface {
	// Position points at all that changes in play: a struct of exported integers,
	// bools, arrays and structs. Snapshots store each by its name, so fields may be
	// added, dropped, reordered and widened, but keep their path. One that a snapshot lacks is 0.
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
	return slices.AppendSeq([]int{}, bitset.Ones(uint64(s)))
}

// After is the next seat round the table. Like SeenFrom, it neither branches nor divides.
func After(seat uint8, players int) uint8 {
	seat++
	return seat * bitset.Bit(int(seat) < players)
}

// SeenFrom counts round the table from the viewer to the seat.
func SeenFrom(viewer int, seat uint8, players int) uint8 {
	return seat - uint8(viewer) + uint8(players)*bitset.Bit(int(seat) < viewer)
}

// Clockwise lists, by viewer, the seats in the order of an observation: its own, and then round the table.
type Clockwise [MaxPlayers][MaxPlayers]uint8

// NewClockwise makes the lists for so many players.
func NewClockwise(players int) (c Clockwise) {
	for viewer := range c {
		for i := range c[viewer] {
			c[viewer][i] = uint8((viewer + i) % players)
		}
	}
	return c
}

// Game is a configured rule set. It is safe for concurrent use.
type Game struct {
	Spec
	Reward Reward
	// Piles are the sources of chance, in the order that [Draw] numbers them.
	Piles []Pile
	// EventKinds are those that the rules tell, in the order that [Event] numbers them.
	EventKinds []EventKind
	// Bots lists who can play. A game puts its best fast bot first.
	Bots []BotKind
	// NewStates returns n undealt states, adjacent in memory.
	NewStates func(n int) []State
	// ForcedSteps makes a decision with one legal action a step like any other.
	ForcedSteps bool
	// Autopilot, if set, takes the decisions that the game keeps from its players.
	Autopilot func(s State, legal Mask) (action int, taken bool)
	// Search and NetworkSearch tune the search bot, alone and with a network. The second may be left out.
	Search, NetworkSearch Search
	// Study says what a report finds in a game.
	Study *Study
	// Extra computes Spec.Extras[i] for a game just dealt. It may search up to
	// budget nodes.
	Extra func(ctx context.Context, i int, s State, budget int) int16
	// BeginInstance starts one of [Spec.Instances] in a state that has just been dealt.
	BeginInstance func(s State, i int)
	// Utility, if set, is what a score is worth under [RewardScore].
	Utility func(score int16) float32
	// Types is set in a game whose NashConv can be found.
	Types *Types
	// NoWinners is set if the game cannot be won or lost, so that only the score counts.
	NoWinners bool
	// CountsCost is set if the score of a game for one only ever falls. A forfeit then scores the worst, or it would pay.
	CountsCost bool

	// Warnings name what the config asks for that has no effect.
	Warnings []string

	// First is set if the game's default content is no longer that of the first release.
	First *FirstContent

	Transcripts Transcripts
	Memory      Memory
	// PositionV1 points at the struct that snapshots of version 1 hold for a position.
	PositionV1 any
}

// FirstContentName is the value of a config's "content" that asks for the content of the first release.
const FirstContentName = "first"

// FirstContent relates a config to the content of the first release.
type FirstContent struct {
	// Hash is that content's [Spec.ContentHash].
	Hash string
	// Replaced is set if the config has any of the parts that took its place in the default.
	Replaced bool
}

// InstanceExtra is the extra that says which instance is played. Unlike a game's others, it takes no search.
const InstanceExtra = "instance"

// Transcripts says where a game's transcripts differ from the game as it was asked for.
type Transcripts struct {
	// Game names the game that they belong to, if it is another.
	Game string
	// Config, if set, gives the config of one episode's transcript.
	Config func(s State) any
}

// Memory is what a server needs to know of a game to budget for it.
type Memory struct {
	// Rules is about how many bytes the game itself holds, where its config can make that many.
	Rules int64
	// Position is the bytes that a state points at, beyond its own.
	Position int64
	// LongGame is about how many moves and draws a long game has.
	LongGame int
	// TranscriptConfig bounds the bytes of what [Transcripts.Config] returns.
	TranscriptConfig int64
}

// FastBot is the game's best bot that does not search, with its defaults.
func (g *Game) FastBot() Bot { return g.Bots[0].New(g.Bots[0].Defaults()) }

// Clone returns a copy of a state of this game.
func (g *Game) Clone(s State) State {
	clone := g.NewStates(1)[0]
	clone.CopyFrom(s)
	return clone
}

// States builds [Game.NewStates] for the state type S.
func States[S any, P interface {
	*S
	State
	Texter
	Drawer
	Explainer
	Storer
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
