// Package arrays writes games as NumPy's .npz files.
package arrays

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"unicode/utf8"

	"longline/env/raw"
	"longline/env/replay"
)

type array struct {
	name, dtype string
	// width is the entries in a row, or 0 for a vector.
	width int
	data  []byte
}

func arraysOf(a *replay.Arrays) []array {
	seats := a.Spec.Players
	return []array{
		{"obs", "|u1", a.Spec.ObsSize, a.Obs},
		{"mask", "|b1", len(a.Spec.Actions), a.Mask},
		{"action", "<i2", 0, raw.Bytes(a.Action)},
		{"player", "|i1", 0, raw.Bytes(a.Player)},
		{"game", "<i4", 0, raw.Bytes(a.Game)},
		{"agent", "<i4", 0, raw.Bytes(a.Agent)},
		{"reward", "<f4", seats, raw.Bytes(a.Reward)},
		{"returns", "<f4", seats, raw.Bytes(a.Returns)},
		{"game_returns", "<f4", seats, raw.Bytes(a.GameReturns)},
	}
}

// Spool gathers rows in temporary files, since an archive holds each array whole and
// gives its length first. So memory does not grow with the games. The zero Spool is empty.
type Spool struct {
	arrays []array
	files  []*os.File
	agents []string
}

// Add takes more rows.
func (s *Spool) Add(rows *replay.Arrays) error {
	s.arrays, s.agents = arraysOf(rows), rows.Agents
	for i, a := range s.arrays {
		if i == len(s.files) {
			file, err := os.CreateTemp("", "longline-*."+a.name)
			if err != nil {
				return err
			}
			_ = os.Remove(file.Name()) // at once where the system allows, so that a kill leaves nothing
			s.files = append(s.files, file)
		}
		if _, err := s.files[i].Write(a.data); err != nil {
			return err
		}
	}
	return nil
}

// Close removes the temporary files.
func (s *Spool) Close() {
	for _, file := range s.files {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
}

// Write writes the arrays for numpy.load.
func (s *Spool) Write(w io.Writer) error {
	archive := zip.NewWriter(w)
	for i, a := range s.arrays {
		size, err := s.files[i].Seek(0, io.SeekCurrent)
		if err != nil {
			return err
		}
		if err := a.write(archive, size/int64(a.dtype[2]-'0'), io.NewSectionReader(s.files[i], 0, size)); err != nil {
			return err
		}
	}
	names := texts("agents", s.agents)
	if err := names.write(archive, int64(len(s.agents)), bytes.NewReader(names.data)); err != nil {
		return err
	}
	return archive.Close()
}

// texts is an array of NumPy's strings, which are UTF-32 and padded to one length.
func texts(name string, items []string) array {
	longest := 1
	for _, item := range items {
		longest = max(longest, utf8.RuneCountInString(item))
	}
	padded := make([]rune, len(items)*longest)
	for i, item := range items {
		copy(padded[i*longest:], []rune(item))
	}
	return array{name, fmt.Sprintf("<U%d", longest), 0, raw.Bytes(padded)}
}

// write adds an .npy file of version 1 with so many entries: magic, the header's
// length, a header that brings the data to a multiple of 64 bytes, and the data.
func (a array) write(archive *zip.Writer, entries int64, data io.Reader) error {
	const magic, headerSize = "\x93NUMPY\x01\x00", 118
	shape := fmt.Sprintf("%d,", entries)
	if a.width > 0 {
		shape = fmt.Sprintf("%d, %d", entries/int64(a.width), a.width)
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", a.dtype, shape)
	head := fmt.Appendf(binary.LittleEndian.AppendUint16([]byte(magic), headerSize), "%-*s\n", headerSize-1, header)
	file, err := archive.Create(a.name + ".npy")
	if err == nil {
		_, err = io.Copy(file, io.MultiReader(bytes.NewReader(head), data))
	}
	return err
}
