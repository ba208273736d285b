package env

import (
	"longline/env/bitset"
	"longline/env/prose"
)

// MaxPiles is the most piles that any game has.
const MaxPiles = 5

// Pile is one source of chance, with the names that transcripts give its outcomes.
type Pile struct {
	Name     string
	Outcomes []string
}

// SeatPile is a pile whose outcomes are seats.
func SeatPile(name string, players int) Pile { return Pile{name, prose.Numbers(0, players-1)} }

// Chance is all the luck of one game. Each pile is a stream of its own, so the
// n-th card of one pile does not depend on how often another was drawn from.
// Decks are counts, not orders: a state holds no card that is yet to be drawn.
type Chance struct {
	Key   uint64
	Drawn [MaxPiles]uint32
	// Tape, if set, supplies the outcomes that it holds and records the others.
	Tape *Tape
	// Log, if set, gets the events.
	Log *Log
}

// Stream returns the generator for the pile's next draw. A tape does not see it.
func (c *Chance) Stream(pile int) Rand {
	c.Drawn[pile]++
	return Rand(mix(c.Key + (uint64(pile)<<32|uint64(c.Drawn[pile]))*golden))
}

// Draw returns outcome i of the pile with a chance in proportion to weights[i].
// Some weight must be above 0.
func Draw[W uint8 | uint32](c *Chance, pile int, weights []W) int {
	stream := c.Stream(pile)
	outcome := Weighted(&stream, weights)
	if c.Tape == nil {
		return outcome
	}
	n, taped := int(c.Drawn[pile])-1, c.Tape.Outcomes[pile]
	if n < len(taped) && weights[taped[n]] > 0 {
		return int(taped[n])
	}
	if probe := c.Tape.probe; probe != nil && c.Tape.Diverted.Number == 0 {
		for _, w := range weights {
			*probe = append(*probe, uint32(w))
		}
	}
	c.Tape.divert(pile, n, outcome)
	return outcome
}

// DrawOf is Draw for a caller that knows the weights' total, and so spares most of the work.
func DrawOf(c *Chance, pile int, weights []uint8, total int) int {
	if c.Tape != nil {
		return Draw(c, pile, weights)
	}
	stream := c.Stream(pile)
	left := stream.IntN(total)
	for outcome, w := range weights {
		if left -= int(w); left < 0 {
			return outcome
		}
	}
	panic("the weights fall short of their total")
}

// Weighted returns i with a chance in proportion to weights[i].
func Weighted[W uint8 | uint32](r *Rand, weights []W) int {
	total := 0
	for _, w := range weights {
		total += int(w)
	}
	left, outcome := r.IntN(total), 0
	for _, w := range weights {
		left -= int(w)
		outcome += int(bitset.Bit(left >= 0))
	}
	return outcome
}

// DrawSeat draws one of the seats, each as likely as the others.
func DrawSeat(c *Chance, pile, players int) int {
	weights := [MaxPlayers]uint8{1, 1, 1, 1}
	return Draw(c, pile, weights[:players])
}
