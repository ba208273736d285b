package encoding

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"longline/env"
)

// Arrays gathers transcripts as NumPy arrays with a row per move, for imitation
// and offline learning. docs/research.md describes them. The zero Arrays is empty.
type Arrays struct {
	spec                      *env.Spec
	games                     int32
	obs, mask                 []byte
	action                    []int16
	player                    []int8
	game                      []int32
	reward, returns, episodes []float32
}

// Add plays a replay to its end.
func (a *Arrays) Add(r *Replay) error {
	g := r.Game
	if a.spec == nil {
		a.spec = &g.Spec
	}
	if g.Players != a.spec.Players || g.ObsSize != a.spec.ObsSize || !slices.Equal(g.Actions, a.spec.Actions) {
		return fmt.Errorf("its players, actions or observations differ from the first game's (%s for %d): export each kind by itself", a.spec.Game, a.spec.Players)
	}
	first := len(a.reward)
	var paid env.Scores
	pay := func(end env.End, outcome env.Outcome) {
		if scores := r.State.Scores(); len(a.reward) > first {
			g.Pay(a.reward[len(a.reward)-g.Players:], &paid, &scores, end, outcome)
			paid = scores
		}
	}
	err := r.Finish(func(action int) {
		pay(env.Running, env.Outcome{})
		r.State.Observe(r.Seat, extend(&a.obs, g.ObsSize))
		mask := extend(&a.mask, len(g.Actions))
		for legal := range r.Legal.All() {
			mask[legal] = 1
		}
		extend(&a.reward, g.Players)
		a.action, a.player, a.game = append(a.action, int16(action)), append(a.player, int8(r.Seat)), append(a.game, a.games)
	})
	if err != nil {
		return err
	}
	end, outcome := r.Result()
	total := extend(&a.episodes, g.Players)
	if end == env.Forfeit { // the move that forfeited is in no transcript, so the last that is pays for it
		pay(env.Running, env.Outcome{})
		g.Pay(total, &paid, &paid, end, outcome)
	} else {
		pay(end, outcome)
	}
	returns := extend(&a.returns, len(a.reward)-first)
	for i := range slices.Backward(returns) {
		seat := i % g.Players
		if i >= len(returns)-g.Players {
			a.reward[first+i], total[seat] = a.reward[first+i]+total[seat], 0
		}
		total[seat] += a.reward[first+i]
		returns[i] = total[seat]
	}
	a.games++
	return nil
}

// extend appends n zeros, and returns them.
func extend[T any](s *[]T, n int) []T {
	*s = append(*s, make([]T, n)...)
	return (*s)[len(*s)-n:]
}

// WriteNPZ writes the arrays for numpy.load.
func (a *Arrays) WriteNPZ(w io.Writer) error {
	archive, moves, seats := zip.NewWriter(w), len(a.action), a.spec.Players
	for _, array := range []struct {
		name, dtype, shape string
		data               []byte
	}{
		{"obs", "|u1", fmt.Sprintf("%d, %d", moves, a.spec.ObsSize), a.obs},
		{"mask", "|b1", fmt.Sprintf("%d, %d", moves, len(a.spec.Actions)), a.mask},
		{"action", "<i2", fmt.Sprintf("%d,", moves), Bytes(a.action)},
		{"player", "|i1", fmt.Sprintf("%d,", moves), Bytes(a.player)},
		{"game", "<i4", fmt.Sprintf("%d,", moves), Bytes(a.game)},
		{"reward", "<f4", fmt.Sprintf("%d, %d", moves, seats), Bytes(a.reward)},
		{"returns", "<f4", fmt.Sprintf("%d, %d", moves, seats), Bytes(a.returns)},
		{"game_returns", "<f4", fmt.Sprintf("%d, %d", a.games, seats), Bytes(a.episodes)},
	} {
		// The .npy format, version 1: magic, the header's length, and a header that
		// brings the data to a multiple of 64 bytes.
		const magic, headerSize = "\x93NUMPY\x01\x00", 118
		header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", array.dtype, array.shape)
		head := fmt.Appendf(binary.LittleEndian.AppendUint16([]byte(magic), headerSize), "%-*s\n", headerSize-1, header)
		file, err := archive.Create(array.name + ".npy")
		if err == nil {
			_, err = io.Copy(file, io.MultiReader(bytes.NewReader(head), bytes.NewReader(array.data)))
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
