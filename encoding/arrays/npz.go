// Package arrays writes games as NumPy's .npz files.
package arrays

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"longline/env/raw"
	"longline/env/replay"
)

// Write writes the arrays for numpy.load.
func Write(w io.Writer, a *replay.Arrays) error {
	archive, moves, seats := zip.NewWriter(w), len(a.Action), a.Spec.Players
	for _, array := range []struct {
		name, dtype, shape string
		data               []byte
	}{
		{"obs", "|u1", fmt.Sprintf("%d, %d", moves, a.Spec.ObsSize), a.Obs},
		{"mask", "|b1", fmt.Sprintf("%d, %d", moves, len(a.Spec.Actions)), a.Mask},
		{"action", "<i2", fmt.Sprintf("%d,", moves), raw.Bytes(a.Action)},
		{"player", "|i1", fmt.Sprintf("%d,", moves), raw.Bytes(a.Player)},
		{"game", "<i4", fmt.Sprintf("%d,", moves), raw.Bytes(a.Game)},
		{"reward", "<f4", fmt.Sprintf("%d, %d", moves, seats), raw.Bytes(a.Reward)},
		{"returns", "<f4", fmt.Sprintf("%d, %d", moves, seats), raw.Bytes(a.Returns)},
		{"game_returns", "<f4", fmt.Sprintf("%d, %d", a.Games, seats), raw.Bytes(a.GameReturns)},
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
