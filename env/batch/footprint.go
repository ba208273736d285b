package batch

import (
	"reflect"
	"slices"

	"longline/env"
	"longline/env/prose"
	"longline/env/raw"
)

// Footprint is the memory that a batch will hold if its games are long. If it
// searches, it holds as much again, to go back to when a search is interrupted.
func Footprint(g *env.Game, o Options) int64 {
	const others = 16 + 3*8 + 3 // the pointers to the state and to the slot, and a bot's or guest's room
	state := reflect.TypeOf(g.NewStates(1)[0]).Elem().Size()
	perEnv := int64(state+others+reflect.TypeFor[slot]().Size()) + g.Memory.Position + int64(len(raw.Bytes(env.NewMask(len(g.Actions)))))
	perTape := int64(reflect.TypeFor[env.Record]().Size()) + g.Memory.TranscriptConfig + longTape(g)
	if o.KeepsHistory() {
		perEnv += HistorySize(g)
	}
	columns := Columns(g, o)
	if prose.Find(o.Opponents, Guest) >= 0 {
		columns = append(columns, GuestColumns(g, o)...)
	}
	for _, c := range columns {
		if c.Type == reflect.String {
			perEnv += int64(c.RowSize)
		}
	}
	return int64(o.NumEnvs)*perEnv + int64(room(o.NumEnvs, columns...)) + tapes(o)*perTape
}

// HistorySize is the memory of one env's events, for two long games.
func HistorySize(g *env.Game) int64 {
	const eventsPerMove = 2
	return int64(reflect.TypeFor[History]().Size()) + 2*eventsPerMove*int64(g.Memory.LongGame)*eventSize
}

var eventSize = int64(reflect.TypeFor[env.Event]().Size())

// tapes counts one in play and one just ended for each env, and those that are kept.
func tapes(o Options) int64 { return 2*int64(o.NumEnvs*min(o.Record, 1)) + int64(o.Record) }

func longTape(g *env.Game) int64 { return 4 * int64(g.Memory.LongGame) }

// BeyondFootprint is the memory that recorded games and events hold beyond the [Footprint].
func (b *Batch) BeyondFootprint() int64 {
	size := 0
	for i := range b.ended {
		size += b.slots[i].Chance.Tape.Size() + b.ended[i].Size()
	}
	for i := range b.records.games {
		size += b.records.games[i].Size()
	}
	events := 4 * int64(cap(b.Frame.Events)+cap(b.guestRows.Events)) // and as much again in the parts
	for i := range b.slots {
		if h := b.slots[i].history; h != nil {
			events += int64(cap(h.Log))*eventSize - HistorySize(b.Game)
		}
	}
	return max(int64(size)-tapes(b.Options)*longTape(b.Game), 0) + max(events, 0)
}

// shrink gives back what a very long game has taken beyond the [Footprint], once the next is dealt.
func (s *slot) shrink() {
	if h := s.history; h != nil && int64(cap(h.Log))*eventSize > HistorySize(s.Game) {
		h.Log = slices.Clone(h.Log)
	}
	if tape := s.Chance.Tape; tape != nil && int64(tape.Size()) > longTape(s.Game) {
		var small env.Tape
		small.CopyFrom(tape)
		*tape = small
	}
}

// SavedSize is about the memory that a clone takes, with the games recorded so far spelled out.
func (b *Batch) SavedSize() int64 {
	o := b.Options
	o.Record = min(o.Record, len(b.records.games)+1)
	size := Footprint(b.Game, o)
	for _, file := range b.Networks {
		size += int64(len(file.Bytes))
	}
	return size
}
