package bitset

import "golang.org/x/sys/cpu"

// vector is read by the assembly, which does nothing without it.
var vector = cpu.X86.HasAVX2 //nolint:unused // the linter reads no assembly

// unpackVector returns how many bytes of packed it has done. There must be room for them.
//
//go:noescape
func unpackVector(to, packed []byte) (done int)

// scatterVector stops at the first set that has no room, and returns its index. Each must have a start.
//
//go:noescape
func scatterVector(row []byte, starts []uint16, sets []uint32) (done int)
