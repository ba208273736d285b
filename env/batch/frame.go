package batch

import (
	"longline/env"
	"longline/env/raw"
)

// Frame is what the caller sees of N envs: a table of columns over one block of memory.
//
// This struct is the table. Each field with a column tag is a column, in the order of
// the wire, and JSON, msgpack, OpenAPI, snapshots and Python take theirs from it. A new
// column takes a field here, before Obs, and the code that fills it. The tags say:
//
//	width  what a row has an entry for: "seats", "actions" (eight to a byte), "obs", "state" or "event"; else it is one entry
//	group  the column is an extra, and is there only if it is asked for
//	rows   "finished": a row for each env that just finished, and only under SameStep; "events": any number, in memory of their own
//	view   the column follows from the position and the seat that looks, so snapshots leave it out
type Frame struct {
	Mask       []uint8   `column:"mask_bits" width:"actions" view:"true" doc:"the legal actions, lowest bit first"`
	Player     []int8    `column:"player" view:"true" doc:"whose view obs is"`
	Reward     []float32 `column:"reward" width:"seats" doc:"what the step paid"`
	Score      []int16   `column:"score" width:"seats" doc:"of the episode that reward belongs to"`
	Terminated []bool    `column:"terminated" doc:"the game is over"`
	Truncated  []bool    `column:"truncated" doc:"the game ran out of time"`
	Illegal    []bool    `column:"illegal" doc:"the episode was forfeited"`
	Extras     [][]int16 `column:"extras" doc:"those asked for, of the episode that reward belongs to"`
	State      []uint8   `column:"state" group:"extras" width:"state" view:"true" doc:"each seat's obs, in the order of the seats"`
	Events     []int16   `column:"events" group:"extras" width:"event" rows:"events" view:"true" doc:"what player has seen since its last frame"`
	FinalObs   []uint8   `column:"final_obs" width:"obs" rows:"finished" doc:"under same_step, the last observation of each env that just finished"`
	Obs        []uint8   `column:"obs" width:"obs" view:"true" doc:"all that player may know"`

	// Finished is how many rows of FinalObs are in use, and Seq counts resets and steps.
	Finished int
	Seq      uint64
	// Columns has the same memory as the fields above.
	Columns []Column

	memory []byte
}

func row[T any](rows []T, i, size int) []T { return rows[i*size : (i+1)*size] }

// report writes how env i's episode stands.
func (f *Frame) report(i int, s *slot) {
	scores, own := s.State.Scores(), row(f.Score, i, s.Game.Players)
	for seat := range own { // copy would read as one word what was just written as four, and stall for a twentieth of a step
		own[seat] = scores[seat%env.MaxPlayers]
	}
	f.Terminated[i] = s.End == env.Finished || s.End == env.Forfeit
	f.Truncated[i] = s.End == env.Truncated
	f.Illegal[i] = s.End == env.Forfeit
	for k := range f.Extras {
		f.Extras[k][i] = s.Extras[k]
	}
}

// show writes env i's position as the seat sees it, with its observation in a row of obs.
func (f *Frame) show(obs []byte, i int, s *slot, seat int) {
	f.Player[i] = int8(seat)
	s.State.Observe(seat, row(obs, i, s.Game.ObsSize))
	if f.State != nil {
		f.showState(i, s)
	}
	mask := row(f.Mask, i, maskSize(s.Game))
	if s.End != env.Running || s.Seat != seat {
		clear(mask)
		mask[0] = 1 << env.Pass
		return
	}
	copy(mask, raw.Bytes(s.Legal))
}

func (f *Frame) showState(i int, s *slot) {
	for seat := range s.Game.Players {
		s.State.Observe(seat, row(f.State, i*s.Game.Players+seat, s.Game.ObsSize))
	}
}

// events returns that column, or nil.
func (f *Frame) events() *Column {
	for i := range f.Columns {
		if f.Columns[i].Ragged {
			return &f.Columns[i]
		}
	}
	return nil
}

func maskSize(g *env.Game) int { return (len(g.Actions) + 7) / 8 }

// copyFrom copies a frame of the same columns.
func (f *Frame) copyFrom(other *Frame) {
	copy(f.memory, other.memory)
	f.Finished, f.Seq = other.Finished, other.Seq
	if column := f.events(); column != nil {
		f.Events = append(f.Events[:0], other.Events...)
		column.Data = raw.Bytes(f.Events)
	}
}
