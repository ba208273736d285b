package batch

import (
	"reflect"
	"slices"

	"longline/env"
	"longline/env/raw"
)

// Frame is what the caller sees of N envs: a table of columns over one block of memory.
//
// This struct is the table. Each field with a column tag is a column, in the order of
// the wire, and JSON, msgpack, OpenAPI, snapshots and Python take theirs from it. A new
// column takes a field here, before Events, and the code that fills it. One whose name starts with "final_" is there only under SameStep. The tags say:
//
//	width  what a row has an entry for: "seats", "actions" (eight to a byte), "obs", "state" or "event"; else it is one entry
//	group  the column is an extra, and is there only if it is asked for
//	rows   "finished": a row for each env that just finished; "events": any number, in memory of their own; "texts": a text for each env
//	view   the column follows from the position and the seat that looks, so snapshots leave it out
//	guests "too" or "only": the column is among the guests' rows, which have one for each env in which a guest is to move
type Frame struct {
	Guests       []int32   `column:"guests" guests:"only" doc:"the envs in which a guest is to move, in order"`
	First        []bool    `column:"first" guests:"only" doc:"it is that seat's first move of the episode"`
	Mask         []uint8   `column:"mask_bits" width:"actions" view:"true" guests:"too" doc:"the legal actions, lowest bit first"`
	Player       []int8    `column:"player" view:"true" guests:"too" doc:"whose view obs is"`
	Reward       []float32 `column:"reward" width:"seats" doc:"what the step paid"`
	Score        []int16   `column:"score" width:"seats" doc:"of the episode that reward belongs to"`
	Terminated   []bool    `column:"terminated" doc:"the game is over"`
	Truncated    []bool    `column:"truncated" doc:"the game ran out of time"`
	Illegal      []bool    `column:"illegal" doc:"the episode was forfeited"`
	Extras       [][]int16 `column:"extras" doc:"those asked for, of the episode that reward belongs to"`
	State        []uint8   `column:"state" group:"extras" width:"state" view:"true" doc:"each seat's obs, in the order of the seats"`
	Events       []int16   `column:"events" group:"extras" width:"event" rows:"events" view:"true" guests:"too" doc:"what player has seen since its last frame"`
	Prompts      []string  `column:"prompts" group:"extras" rows:"texts" view:"true" guests:"too" doc:"what player has seen since its last move, the position and the legal moves, in words"`
	FinalPrompts []string  `column:"final_prompts" group:"extras" rows:"texts" view:"true" doc:"with prompts under same_step, the last of each env that just finished, and else an empty text"`
	FinalObs     []uint8   `column:"final_obs" width:"obs" rows:"finished" doc:"under same_step, the last observation of each env that just finished"`
	Obs          []uint8   `column:"obs" width:"obs" view:"true" guests:"too" doc:"all that player may know"`

	// Rows is how many of the Partial columns' are in use, and Seq counts changes.
	Rows int
	Seq  uint64
	// Columns has the same memory as the fields above.
	Columns []Column

	memory []byte
}

func row[T any](rows []T, i, size int) []T { return rows[i*size : (i+1)*size] }

func maskSize(g *env.Game) int { return (len(g.Actions) + 7) / 8 }

// Used returns the rows of a column that are in use.
func (f *Frame) Used(c *Column) []byte {
	switch {
	case c.Ragged:
		return raw.Bytes(f.Events)
	case c.Partial:
		return c.Data[:f.Rows*c.RowSize]
	}
	return c.Data
}

// Texts does the same for a column of texts.
func (f *Frame) Texts(c *Column) []string {
	texts := reflect.ValueOf(f).Elem().Field(c.field).Interface().([]string)
	if c.Partial {
		return texts[:f.Rows]
	}
	return texts
}

func (f *Frame) sameShape(other *Frame) bool {
	return slices.EqualFunc(f.Columns, other.Columns, func(a, b Column) bool {
		return a.Name == b.Name && a.RowSize == b.RowSize && len(a.Data) == len(b.Data)
	})
}

// copyFrom copies a frame of the same shape.
func (f *Frame) copyFrom(other *Frame) {
	copy(f.memory, other.memory)
	f.Rows, f.Seq, f.Events = other.Rows, other.Seq, append(f.Events[:0], other.Events...)
	copy(f.Prompts, other.Prompts)
	copy(f.FinalPrompts, other.FinalPrompts)
}

// MoveFrame carries the frame on in new memory, and leaves the old as it is for whoever is still reading it.
func (b *Batch) MoveFrame() {
	moved := b.newFrame(Columns(b.Game, b.Options))
	moved.copyFrom(&b.Frame)
	b.Frame = moved
}
