//go:build !amd64

package local

func scaleVector(_ []float32, _ []byte, _ []float32) (done int) { return 0 }
