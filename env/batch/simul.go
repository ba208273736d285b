package batch

import (
	"slices"

	"longline/env"
)

func isSimul(bot env.Bot) bool {
	_, is := bot.(env.Simul)
	return is
}

// seatsSimul reports whether steps begin with [Batch.moveTogether].
func (b *Batch) seatsSimul() bool { return !b.searches && slices.ContainsFunc(b.Bots[:], isSimul) }

// moveTogether takes the caller's legal actions and then the bots', in all these envs by turns.
func (b *Batch) moveTogether(first, last int) {
	c := &b.call
	for i := first; i < last; i++ {
		s := &b.slots[i]
		if s.moved = s.End == env.Running && (c.only == nil || c.only[i]) && s.Legal.Has(int(c.actions[i])); s.moved {
			s.Step(int(c.actions[i]))
		}
	}
	for seat, quiet := 0, 0; quiet < b.Game.Players; seat = (seat + 1) % b.Game.Players {
		if quiet++; b.moveSeat(seat, first, last) {
			quiet = 0
		}
	}
}

// moveSeat has the seat's bot make one move wherever it is to, and reports whether there was any.
func (b *Batch) moveSeat(seat, first, last int) bool {
	waiting := b.waiting[first:first]
	for i := first; i < last && b.Bots[seat] != nil; i++ {
		if s := &b.slots[i]; s.moved && s.Seat == seat {
			waiting = append(waiting, &s.Match)
		}
	}
	if simul, is := b.Bots[seat].(env.Simul); is {
		simul.MoveAll(waiting)
	} else {
		for _, m := range waiting {
			m.Step(m.Ask(b.call.ctx, b.Bots[seat]))
		}
	}
	return len(waiting) > 0
}
