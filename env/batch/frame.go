package batch

import "longline/env"

// Frame is what the caller sees of N envs. Each slice has one row per env.
type Frame struct {
	Obs []byte `json:"-"`
	// Mask packs each row's actions eight to a byte, lowest bit first.
	Mask   []byte `json:"-"`
	Player []int8 `json:"-"`
	// Reward and Score have one entry per seat. They and Extras belong to the
	// episode that was stepped, even if SameStep has dealt another.
	Reward     []float32 `json:"reward"`
	Score      []int16   `json:"score"`
	Extras     [][]int16 `json:"extras"`
	Terminated []bool    `json:"terminated"`
	Truncated  []bool    `json:"truncated"`
	Illegal    []bool    `json:"illegal"`
	// FinalObs has, under SameStep, a row for each env that just finished.
	FinalObs []byte `json:"final_obs"`
	// Seq counts resets and steps.
	Seq uint64 `json:"seq"`
}

// MaskSize is the bytes in one row of [Frame.Mask].
func MaskSize(g *env.Game) int { return (len(g.Actions) + 7) / 8 }

func newFrame(g *env.Game, o Options) Frame {
	n := o.NumEnvs
	f := Frame{
		Obs: make([]byte, n*g.ObsSize), Mask: make([]byte, n*MaskSize(g)), Player: make([]int8, n),
		Reward: make([]float32, n*g.Players), Score: make([]int16, n*g.Players),
		Terminated: make([]bool, n), Truncated: make([]bool, n), Illegal: make([]bool, n),
	}
	for range o.Extras {
		f.Extras = append(f.Extras, make([]int16, n))
	}
	return f
}

// copyFrom copies a frame of the same shape.
func (f *Frame) copyFrom(other *Frame) {
	copy(f.Obs, other.Obs)
	copy(f.Mask, other.Mask)
	copy(f.Player, other.Player)
	copy(f.Reward, other.Reward)
	copy(f.Score, other.Score)
	copy(f.Terminated, other.Terminated)
	copy(f.Truncated, other.Truncated)
	copy(f.Illegal, other.Illegal)
	for i := range f.Extras {
		copy(f.Extras[i], other.Extras[i])
	}
	f.FinalObs, f.Seq = append(f.FinalObs[:0], other.FinalObs...), other.Seq
}

func row[T any](rows []T, i, size int) []T { return rows[i*size : (i+1)*size] }

// report writes how env i's episode stands.
func (b *Batch) report(i int, s *slot) {
	f, scores := &b.Frame, s.State.Scores()
	copy(row(f.Score, i, b.Game.Players), scores[:])
	f.Terminated[i] = s.End == env.Finished || s.End == env.Forfeit
	f.Truncated[i] = s.End == env.Truncated
	f.Illegal[i] = s.End == env.Forfeit
	for k := range f.Extras {
		f.Extras[k][i] = s.Extras[k]
	}
}

// show writes env i's position as its viewer sees it.
func (b *Batch) show(i int, s *slot) { b.Frame.show(i, s, int(s.Viewer)) }

func (f *Frame) show(i int, s *slot, seat int) {
	f.Player[i] = int8(seat)
	s.State.Observe(seat, row(f.Obs, i, s.Game.ObsSize))
	mask := row(f.Mask, i, MaskSize(s.Game))
	if s.End != env.Running || s.Seat != seat {
		clear(mask)
		mask[0] = 1 << env.Pass
		return
	}
	copy(mask, s.Legal.Bytes())
}

// Allows reports whether row i of the frame's mask has the action.
func (b *Batch) Allows(i, action int) bool {
	return b.Frame.Mask[i*MaskSize(b.Game)+action>>3]>>(action&7)&1 != 0
}
