package batch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"longline/env"
)

// Saved is all that a batch holds beyond its game and options.
type Saved struct {
	// Envs has a header and then the position for each env, as little-endian fields.
	Envs    []byte       `json:"envs"`
	Tapes   []env.Tape   `json:"tapes"`
	Records []env.Record `json:"records"`
	Frame   Frame        `json:"frame"`
}

type header struct {
	Key, BotKey uint64
	Drawn       [env.MaxPiles]uint32
	Moves       uint32
	Episode     episode
}

// Save returns the batch's contents. They are valid until the next step.
func (b *Batch) Save() (Saved, error) {
	saved := Saved{Envs: make([]byte, 0, len(b.slots)*b.savedSize()), Records: b.Records(), Frame: b.Frame}
	for i := range b.slots {
		s := &b.slots[i]
		for _, part := range [...]any{&header{s.Chance.Key, s.BotKey, s.Chance.Drawn, s.Moves, s.episode}, s.State.Position()} {
			var err error
			if saved.Envs, err = binary.Append(saved.Envs, binary.LittleEndian, part); err != nil {
				return Saved{}, err
			}
		}
		if s.Chance.Tape != nil {
			saved.Tapes = append(saved.Tapes, *s.Chance.Tape)
		}
	}
	return saved, nil
}

func (b *Batch) savedSize() int {
	return binary.Size(header{}) + binary.Size(b.slots[0].State.Position())
}

// Load fills a new batch with what Save returned, after checking all of it.
func (b *Batch) Load(saved *Saved) error {
	n, size := len(b.slots), b.savedSize()
	if len(saved.Envs) != n*size || len(saved.Tapes) != n && (len(saved.Tapes) > 0 || b.Options.Record > 0) {
		return fmt.Errorf("it does not hold %d envs of %s", n, b.Game.Game)
	}
	for i := range b.slots {
		s := &b.slots[i]
		if len(saved.Tapes) > 0 {
			s.Chance.Tape = &saved.Tapes[i]
		}
		if err := b.loadSlot(s, row(saved.Envs, i, size)); err != nil {
			return fmt.Errorf("env %d: %w", i, err)
		}
	}
	for i := range saved.Records {
		r := &saved.Records[i]
		if i >= b.Options.Record || !r.Fits(b.Game) || r.End == env.Running || r.End > env.Forfeit {
			return fmt.Errorf("recorded game %d is not one of this batch", i)
		}
		b.records.add(r, b.Options.Record)
	}
	if !b.fits(&saved.Frame) {
		return errors.New("its frame does not fit its envs")
	}
	b.Frame.copyFrom(&saved.Frame)
	for i := range b.slots {
		b.show(i, &b.slots[i])
	}
	return nil
}

func (b *Batch) loadSlot(s *slot, data []byte) error {
	var h header
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil {
		return err
	}
	if _, err := binary.Decode(data[n:], binary.LittleEndian, s.State.Position()); err != nil {
		return err
	}
	if err := s.State.Check(); err != nil {
		return err
	}
	s.Chance.Key, s.BotKey, s.Chance.Drawn, s.Moves, s.episode = h.Key, h.BotKey, h.Drawn, h.Moves, h.Episode
	s.Seat = s.State.Legal(s.Legal)
	var c env.Checks
	c.That(s.End <= env.Forfeit && int(s.Viewer) < b.Game.Players && b.bots[s.Viewer] == nil, "its episode is out of range")
	c.That(s.Over() || s.Seat == int(s.Viewer), "it is not the caller's turn")
	c.That(slices.Max(h.Drawn[:]) < math.MaxInt32, "it has drawn too many cards")
	c.That(s.Chance.Tape == nil || s.Chance.Tape.Fits(b.Game), "its history is not of this game")
	return c.Err
}

func (b *Batch) fits(f *Frame) bool {
	n := len(b.slots)
	lengths := []int{len(f.Terminated), len(f.Truncated), len(f.Illegal)}
	for _, extra := range f.Extras {
		lengths = append(lengths, len(extra))
	}
	finite := !slices.ContainsFunc(f.Reward, func(r float32) bool { return !(math.Abs(float64(r)) <= math.MaxFloat32) })
	return finite && slices.Min(lengths) == n && slices.Max(lengths) == n && len(f.Extras) == len(b.extras) &&
		len(f.Reward) == len(b.Frame.Reward) && len(f.Score) == len(b.Frame.Score) &&
		len(f.FinalObs) <= len(b.finals) && len(f.FinalObs)%b.Game.ObsSize == 0
}
