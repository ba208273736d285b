package batch

import (
	"reflect"
	"strings"

	"longline/env"
	"longline/env/bitset"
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
	// Partial is set if only the frame's first Rows are in use, and View is as the tags of [Frame] say.
	Partial, View bool
	// Ragged is set for the events, which have any number of rows, and for texts, whose RowSize is a guess. They have no Data.
	Ragged bool
	// Packed is set for the masks, which have a bit for each action.
	Packed bool
	// RowSize is the bytes of a row, and Data has room for a row for each env.
	RowSize int
	Data    []byte

	field int
}

// Columns lists what the frames of such a batch hold.
func Columns(g *env.Game, o Options) []Column { return columns(g, o, false) }

// GuestColumns does the same for the guests' rows.
func GuestColumns(g *env.Game, o Options) []Column { return columns(g, o, true) }

// tagged is what a field of [Frame] says of its column.
type tagged struct {
	Column
	width, guests string
	// extra is what must be asked for, and final is set if it takes SameStep.
	extra string
	final bool
	entry reflect.Type
}

var allTagged = func() (all []tagged) {
	for i, field := range reflect.VisibleFields(reflect.TypeFor[Frame]()) {
		tag := field.Tag.Get
		c := Column{Name: tag("column"), Group: tag("group"), Doc: tag("doc"), field: i}
		c.Partial, c.View, c.Packed = tag("rows") == "finished", tag("view") != "", tag("width") == "actions"
		c.Ragged = tag("rows") != "" && !c.Partial
		extra, final := strings.CutPrefix(c.Name, "final_")
		if c.Name != "" {
			all = append(all, tagged{c, tag("width"), tag("guests"), extra, final, field.Type.Elem()})
		}
	}
	return all
}()

func columns(g *env.Game, o Options, guests bool) (columns []Column) {
	widths := map[string]int{"seats": g.Players, "actions": maskSize(g), "obs": g.ObsSize, "state": g.Players * g.ObsSize, "event": len(env.EventColumns)}
	for _, t := range allTagged {
		elsewhere := guests && t.guests == "" || !guests && t.guests == "only"
		if elsewhere || t.final && o.Autoreset != SameStep || t.Group != "" && !o.Has(t.extra) {
			continue
		}
		c, entry, names := t.Column, t.entry, []string{t.Name}
		c.Width = widths[t.width]
		if entry.Kind() == reflect.Slice {
			entry, names, c.Group = entry.Elem(), o.numbers(), c.Name
		}
		c.Type, c.RowSize, c.Partial = entry.Kind(), max(c.Width, 1)*int(entry.Size()), c.Partial || guests
		if c.Type == reflect.String {
			c.RowSize = g.PromptSize()
		}
		for _, c.Name = range names {
			columns = append(columns, c)
		}
	}
	return columns
}

// room is the bytes that some columns take for so many envs: whole cache lines, so that each is aligned.
func room(envs int, columns ...Column) (size int) {
	for _, c := range columns {
		size += (envs*c.RowSize + 63) &^ 63 * int(bitset.Bit(!c.Ragged))
	}
	return size
}

// newFrame lays the columns over one block of memory.
func (b *Batch) newFrame(columns []Column) Frame {
	n := b.Options.NumEnvs
	memory := make([]byte, room(n, columns...))
	f := Frame{Columns: columns, memory: memory}
	for i, c := range columns {
		field := reflect.ValueOf(&f).Elem().Field(c.field)
		if c.Type == reflect.String {
			field.Set(reflect.ValueOf(make([]string, n)))
		}
		if c.Ragged {
			continue
		}
		columns[i].Data, memory = memory[:n*c.RowSize], memory[room(n, c):]
		if field.Type().Elem().Kind() == reflect.Slice {
			field.Set(reflect.Append(field, reflect.Zero(field.Type().Elem())))
			field = field.Index(field.Len() - 1)
		}
		field.Set(reflect.SliceAt(field.Type().Elem(), reflect.ValueOf(columns[i].Data).UnsafePointer(), n*max(c.Width, 1)))
	}
	return f
}

// UnpackMasks writes a byte for each action of each row.
func UnpackMasks(to, packed []byte, actions int) {
	whole, rest := actions/8, actions%8
	if rest == 0 {
		bitset.Unpack(to, packed)
		return
	}
	for ; len(packed) > 0; to, packed = to[actions:], packed[whole+1:] {
		bitset.Unpack(to, packed[:whole])
		for k := range rest {
			to[8*whole+k] = packed[whole] >> k & 1
		}
	}
}
