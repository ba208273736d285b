package local

import "golang.org/x/sys/cpu"

// vector is read by the assembly, which does nothing without it.
var vector = cpu.X86.HasAVX2 //nolint:unused // the linter reads no assembly

// scaleVector takes three slices of one length, and returns how many entries it has done.
//
//go:noescape
func scaleVector(to []float32, obs []byte, high []float32) (done int)
