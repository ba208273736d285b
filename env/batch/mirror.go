package batch

import (
	"reflect"

	"longline/env"
	"longline/env/bitset"
	"longline/env/raw"
)

// Mirror is memory outside the batch that gets the frame: a buffer for each of the
// columns that [Mirrored] gives. Nothing in it ever reaches a game, so anyone may change it.
//
// Plain observations are written to the mirror alone, which spares a tenth of a step. The batch's own frame
// then lags until [Batch.Current]. A buffer of four times their size gets them scaled, from the batch's frame.
type Mirror [][]byte

// Mirrored lists a frame's columns as a mirror has them. There, the mask takes a byte for each action, and scaled
// observations are float32 from 0 to 1. Before them comes "paid": the reward of the seat that moved, which
// Python would take 4% of a step to pick out.
func Mirrored(g *env.Game, columns []Column, scaled bool) []Column {
	mirrored := []Column{{Name: "paid", Type: reflect.Float32, RowSize: 4}}
	for _, c := range columns {
		if scaled && c.Name == "obs" {
			c.Type, c.RowSize = reflect.Float32, 4*c.RowSize
		}
		if c.Packed {
			c.Name, c.Type, c.Width, c.RowSize = Mask, reflect.Int8, len(g.Actions), len(g.Actions)
		}
		mirrored = append(mirrored, c)
	}
	return mirrored
}

func (m Mirror) paid() []float32 { return raw.Slice[float32](m[0]) }

// between has the frame's columns but the observations.
func (m Mirror) between() [][]byte { return m[1 : len(m)-1] }

func (m Mirror) obs() []byte { return m[len(m)-1] }

// scales reports whether the mirror takes scaled observations, and readies the batch for them.
func (b *Batch) scales(m Mirror) bool {
	scaled := len(m.obs()) > len(b.Frame.Obs)
	if scaled && b.high == nil {
		b.high = b.Game.High()
	}
	return scaled
}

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
	if obs := b.Current().Obs; !b.scales(m) {
		copy(m.obs(), obs)
	}
	b.reflectEnvs(m, 0, len(b.slots))
	b.reflectFinished(m)
}

// reflectEnvs writes all but the plain observations of the envs from first up to last. The thread that
// has just stepped them does that, while they are in its cache.
func (b *Batch) reflectEnvs(m Mirror, first, last int) {
	if size := b.Game.ObsSize; b.scales(m) {
		scale(raw.Slice[float32](m.obs())[first*size:], b.Frame.Obs[first*size:last*size], b.high)
	}
	copy(m.paid()[first:], b.paid[first:last])
	for i, to := range m.between() {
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
	for i, to := range m.between() {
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
