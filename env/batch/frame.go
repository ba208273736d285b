package batch

import (
	"longline/env"
	"longline/env/bitset"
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

const _ uint64 = 1<<chunk - 1 // a chunk fits in a set

// allOf is the set of the first n envs of a chunk.
func allOf(n int) uint64 { return 1<<n - 1 }

// report writes how the episodes of a chunk stand, from row first on. The envs that are not in unshown are
// running, and have their scores filled in.
func (f *Frame) report(first int, slots []slot, scores *[chunk]env.Scores, unshown uint64) {
	players, last := slots[0].Game.Players, first+len(slots)
	clear(f.Terminated[first:last])
	clear(f.Truncated[first:last])
	clear(f.Illegal[first:last])
	for i := range bitset.Ones(unshown) {
		s := &slots[i]
		scores[i] = s.State.Scores()
		if at := first + i; s.End != env.Running {
			f.Terminated[at], f.Truncated[at], f.Illegal[at] = s.End != env.Truncated, s.End == env.Truncated, s.End == env.Forfeit
		}
	}
	raw.CopyRows(raw.Bytes(f.Score[first*players:last*players]), raw.Bytes(scores[:len(slots)]), len(slots))
	for k, column := range f.Extras {
		for i := range slots {
			column[first+i] = slots[i].Extras[k]
		}
	}
}

// show writes the positions of these envs, from row first on, with their observations in obs.
// It takes the view of the seat, or for [env.Nobody] that of each env's viewer.
func (b *Batch) show(f *Frame, obs []byte, first, last, seat int) {
	for ; first < last; first += chunk {
		n := min(chunk, last-first)
		b.showChunk(f, obs, first, first+n, seat, allOf(n))
	}
}

// showChunk is show for a chunk. The envs that are not in unshown have their player, who is to move, and their observation.
func (b *Batch) showChunk(f *Frame, obs []byte, first, last, seat int, unshown uint64) {
	g, slots := b.Game, b.slots[first:last]
	words, size := len(slots[0].Legal), maskSize(g)
	raw.CopyRows(f.Mask[first*size:last*size], raw.Bytes(b.legal[first*words:last*words]), len(slots))
	for k := range bitset.Ones(unshown) {
		i, s, viewer := first+k, &slots[k], seat
		if seat == env.Nobody {
			viewer = int(s.Viewer)
		}
		f.Player[i] = int8(viewer)
		if s.End != env.Running || s.Seat != viewer {
			mask := row(f.Mask, i, size)
			clear(mask)
			mask[0] = 1 << env.Pass
		}
		s.State.Observe(viewer, row(obs, i, g.ObsSize))
	}
	for i := first; f.State != nil && i < last; i++ {
		for seat := range g.Players {
			b.slots[i].State.Observe(seat, row(f.State, i*g.Players+seat, g.ObsSize))
		}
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
