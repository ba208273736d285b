package env

// Types describes a game in which each seat is dealt a secret number, its type, such as a bidder's value. The types
// decide what a seat sees and may do, and what it is paid, but not what an action does. An action draws at most once.
type Types struct {
	// Count is above every type.
	Count int
	// Prior has the types that each seat may be dealt.
	Prior [MaxPlayers]Mix
	// Set changes the seat's type.
	Set func(s State, seat, to int)
	// Expect adds to pay[t] the seat's reward as type t in a game that is over, summed over the other seats' mixes
	// and times the weight. It returns about how many numbers it has worked out.
	Expect func(s State, seat int, weight float64, mixes *[MaxPlayers]Mix, pay []float64) (work int)
}

// Mix lists some of a seat's types, in rising order.
type Mix []TypeWeight

// TypeWeight is a type, and a factor of its chance. Where the types depend on each other, [Types.Expect] supplies the rest.
type TypeWeight struct {
	Type   int
	Weight float64
}

// Total adds up the weights.
func (m Mix) Total() (sum float64) {
	for _, t := range m {
		sum += t.Weight
	}
	return sum
}
