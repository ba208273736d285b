//go:build !amd64

package batch

func scaleVector(_ []float32, _ []byte, _ []float32) (done int) { return 0 }
