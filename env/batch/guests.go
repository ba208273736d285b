package batch

import (
	"fmt"

	"longline/env"
	"longline/env/raw"
)

// Guest is the opponent whose moves the caller supplies.
const Guest = "guest"

// Waits reports whether guests are to move.
func (b *Batch) Waits() bool { return len(b.waiting) > 0 }

// askGuests writes a row for each env in which a guest is to move, and reports whether there is any.
func (b *Batch) askGuests() bool {
	b.waiting = b.waiting[:0]
	for i, waits := range b.waits {
		if waits {
			b.waiting = append(b.waiting, b.all[i])
		}
	}
	clear(b.waits)
	if !b.Waits() {
		return false
	}
	b.Frame.Rows, b.guestRows.Rows = len(b.all), len(b.waiting) // no final observation has been gathered yet
	b.workers.run(b.waiting, forRules, (*Batch).showGuests)
	b.gatherEvents(&b.guestRows, len(b.waiting))
	return true
}

func (b *Batch) showGuests(p part) {
	f, events := &b.guestRows, b.eventsOf(p)
	for k, s := range p.envs {
		i := p.first + k
		f.Guests[i], f.Player[i], f.First[i] = int32(s.index), int8(s.Seat), !s.Asked.Has(s.Seat)
		copy(row(f.Mask, i, maskSize(b.Game)), raw.Bytes(s.Legal))
		s.State.Observe(s.Seat, row(f.Obs, i, b.Game.ObsSize))
		if h := s.history; events != nil {
			*events = b.Game.AppendRows(*events, h.Log[max(h.Told[s.Seat], h.Start):], s.Seat, i, false)
		}
		if f.Prompts != nil {
			f.Prompts[i] = s.prompt(s.Seat)
		}
	}
}

// checkAnswer refuses an illegal action under any on_illegal, since an opponent's slip must not pass for the caller's win.
func (b *Batch) checkAnswer(actions []int64) error {
	if len(actions) != len(b.waiting) || !b.Waits() {
		return env.Errorf(env.InvalidRequest, "actions has %d entries, but guests are to move in %d envs", len(actions), len(b.waiting))
	}
	for i, s := range b.waiting {
		if !s.Accepts(int(actions[i])) {
			return s.Refusal(fmt.Sprintf("env %d: on an opponent's move, ", s.index), actions[i])
		}
	}
	return nil
}

// moveGuests takes the guests' actions, and then the bots'.
func (b *Batch) moveGuests(p part) {
	batched := uint64(0)
	for k, s := range p.envs {
		if h := s.history; h != nil {
			h.Told[s.Seat] = len(h.Log)
		}
		s.Asked |= 1 << s.Seat
		s.noteMove()
		s.Answer(int(b.call.Actions[p.first+k]))
		batched |= b.handOver(s) << k
	}
	b.playBatchedBots(p, batched)
}

// findGuests makes their rows again, for a batch whose envs were copied or loaded.
func (b *Batch) findGuests() {
	for i := range b.waits {
		s := b.all[i]
		b.waits[i] = !s.Over() && !s.done() && b.Guests.Has(s.Seat)
	}
	b.askGuests()
	b.guestRows.Seq = b.Frame.Seq
}
