//go:build !amd64

package bitset

func unpackVector(_, _ []byte) (done int)                       { return 0 }
func scatterVector(_ []byte, _ []uint16, _ []uint32) (done int) { return 0 }
