package batch

import (
	"reflect"

	"longline/env"
)

// Mask names the column of masks once it is unpacked.
const Mask = "mask"

// Column is one tensor of a frame.
type Column struct {
	// Name is the tensor's. In a Group, such as the extras, it is one of several.
	Name, Group, Doc string
	// Type is the kind of an entry. Its name is NumPy's too.
	Type reflect.Kind
	// Width is the entries in a row, or 0 if a row is a single entry with no list around it.
	Width int
	// Finished and View are as the tags of [Frame] say.
	Finished, View bool
	// Ragged is set for the events, whose Data is just the rows that there are.
	Ragged bool
	// Packed is set for the masks, which have a bit for each action.
	Packed bool
	// RowSize is the bytes of a row, and Data has room for a row for each env.
	RowSize int
	Data    []byte

	field int
}

// Columns lists what the frames of such a batch hold.
func Columns(g *env.Game, o Options) (columns []Column) {
	widths := map[string]int{"seats": g.Players, "actions": maskSize(g), "obs": g.ObsSize, "state": g.Players * g.ObsSize, "event": len(env.EventColumns)}
	for i, field := range reflect.VisibleFields(reflect.TypeFor[Frame]()) {
		tag := field.Tag.Get
		c := Column{Name: tag("column"), Group: tag("group"), Doc: tag("doc"), Width: widths[tag("width")], field: i}
		c.Finished, c.Ragged, c.View, c.Packed = tag("rows") == "finished", tag("rows") == "events", tag("view") != "", tag("width") == "actions"
		if c.Name == "" || c.Finished && o.Autoreset != SameStep || c.Group != "" && !o.Has(c.Name) {
			continue
		}
		entry, names := field.Type.Elem(), []string{c.Name}
		if entry.Kind() == reflect.Slice {
			entry, names, c.Group = entry.Elem(), o.numbers(), c.Name
		}
		c.Type, c.RowSize = entry.Kind(), max(c.Width, 1)*int(entry.Size())
		for _, c.Name = range names {
			columns = append(columns, c)
		}
	}
	return columns
}

// room is the bytes that a column takes: whole cache lines, so that every column is aligned.
func room(c Column, o Options) int {
	if c.Ragged {
		return 0
	}
	return (o.NumEnvs*c.RowSize + 63) &^ 63
}

// FrameSize is the bytes of memory that a frame of such a batch needs.
func FrameSize(g *env.Game, o Options) (size int) {
	for _, c := range Columns(g, o) {
		size += room(c, o)
	}
	return size
}

// frameOver lays the columns over [FrameSize] bytes of aligned memory.
func frameOver(memory []byte, g *env.Game, o Options) Frame {
	f := Frame{Columns: Columns(g, o), memory: memory}
	for i, c := range f.Columns {
		if c.Ragged {
			continue
		}
		f.Columns[i].Data, memory = memory[:o.NumEnvs*c.RowSize], memory[room(c, o):]
		field := reflect.ValueOf(&f).Elem().Field(c.field)
		if field.Type().Elem().Kind() == reflect.Slice {
			field.Set(reflect.Append(field, reflect.Zero(field.Type().Elem())))
			field = field.Index(field.Len() - 1)
		}
		start := reflect.ValueOf(f.Columns[i].Data).UnsafePointer()
		field.Set(reflect.SliceAt(field.Type().Elem(), start, o.NumEnvs*max(c.Width, 1)))
	}
	return f
}

// Used returns the rows of a column that are in use.
func (f *Frame) Used(c *Column) []byte {
	if c.Finished {
		return c.Data[:f.Finished*c.RowSize]
	}
	return c.Data
}

// MoveFrame carries the frame on in [FrameSize] bytes of aligned memory, and leaves
// the old as it is for whoever is still reading it.
func (b *Batch) MoveFrame(memory []byte) {
	moved := frameOver(memory, b.Game, b.Options)
	moved.copyFrom(&b.Frame)
	b.Frame = moved
}

func sameShape(a, b Column) bool {
	return a.Name == b.Name && a.RowSize == b.RowSize && (a.Ragged || len(a.Data) == len(b.Data))
}
