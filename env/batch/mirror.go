package batch

import (
	"reflect"

	"longline/env"
	"longline/env/bitset"
)

// Mirror is memory outside the batch that gets the frame: a buffer for each column, in the shape
// that [Column.Mirrored] gives. Nothing in it ever reaches a game, so anyone may change it.
//
// Observations are written to the mirror alone, which spares a tenth of a step. The batch's own frame
// then lags until [Batch.Current].
type Mirror [][]byte

// Mirrored is the column as a mirror has it. There, the mask takes a byte for each action.
func (c Column) Mirrored(g *env.Game) Column {
	if c.Packed {
		c.Name, c.Type, c.Width, c.RowSize = Mask, reflect.Int8, len(g.Actions), len(g.Actions)
	}
	return c
}

func (m Mirror) obs() []byte { return m[len(m)-1] }

// Current returns the frame, with its observations up to date.
func (b *Batch) Current() *Frame {
	if b.obsLag {
		b.show(&b.Frame, b.Frame.Obs, 0, len(b.slots), env.Nobody)
	}
	b.obsLag = false
	return &b.Frame
}

// Reflect writes the whole frame to the mirror.
func (b *Batch) Reflect(m Mirror) {
	copy(m.obs(), b.Current().Obs)
	b.reflectEnvs(m, 0, len(b.slots))
	b.reflectFinished(m)
}

// reflectEnvs writes all but the observations of the envs from first up to last. The thread that
// has just stepped them does that, while they are in its cache.
func (b *Batch) reflectEnvs(m Mirror, first, last int) {
	for i, to := range m[:len(m)-1] {
		c := &b.Frame.Columns[i]
		switch from := c.Data[first*c.RowSize : last*c.RowSize]; {
		case c.Packed:
			actions := len(b.Game.Actions)
			UnpackMasks(to[first*actions:last*actions], from, actions)
		case !c.Finished:
			copy(to[first*c.RowSize:], from)
		}
	}
}

func (b *Batch) reflectFinished(m Mirror) {
	for i, to := range m {
		if c := &b.Frame.Columns[i]; c.Finished {
			copy(to, b.Frame.Used(c))
		}
	}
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
