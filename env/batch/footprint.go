package batch

import (
	"reflect"

	"longline/env"
)

// Footprint is the memory that a batch will hold if its games are long. If it
// searches, it holds as much again, to go back to when a search is interrupted.
func Footprint(g *env.Game, o Options) int64 {
	const stateHeader, frameRow = 16, 32
	perEnv := int64(reflect.TypeOf(g.NewStates(1)[0]).Elem().Size()+reflect.TypeFor[slot]().Size()) +
		stateHeader + frameRow + int64(g.ObsSize+len(g.Actions)/4)
	if o.Autoreset == SameStep {
		perEnv += int64(g.ObsSize)
	}
	return int64(o.NumEnvs)*perEnv + tapes(o)*(int64(reflect.TypeFor[env.Record]().Size())+g.RecordedSize+longTape(g))
}

func tapes(o Options) int64 {
	if o.Record == 0 {
		return 0
	}
	return 2*int64(o.NumEnvs) + int64(o.Record)
}

func longTape(g *env.Game) int64 { return 4 * int64(g.LongGame) }

// Overgrowth is the memory that recorded games hold beyond the [Footprint].
func (b *Batch) Overgrowth() int64 {
	size := 0
	for i := range b.ended {
		size += b.slots[i].Chance.Tape.Size() + b.ended[i].Size()
	}
	for i := range b.records.games {
		size += b.records.games[i].Size()
	}
	return max(int64(size)-tapes(b.Options)*longTape(b.Game), 0)
}

// SavedSize is about the memory that a clone takes, with the games recorded so far spelled out.
func (b *Batch) SavedSize() int64 {
	o := b.Options
	o.Record = min(o.Record, len(b.records.games)+1)
	return Footprint(b.Game, o)
}
