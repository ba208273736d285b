// Package raw views memory as another type, and copies short runs of it. Every platform that
// Longline is built for is little-endian, as the wire and the files are.
package raw

import "unsafe"

// Bytes is the memory of a slice of numbers.
func Bytes[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0]))) //nolint:gosec // the same memory
}

// Slice is the numbers that aligned bytes stand for.
func Slice[T any](data []byte) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(zero))) //nolint:gosec // the same memory
}

// At is the struct or array of bytes that begins at data[i]. It takes half the instructions of slicing.
func At[T any](data []byte, i int) *T {
	_ = data[i+int(unsafe.Sizeof(*new(T)))-1]
	return (*T)(unsafe.Pointer(&data[i])) //nolint:gosec // indexing has checked both ends
}

// Word is the memory of four numbers as one.
func Word(four *[4]int16) *uint64 {
	return (*uint64)(unsafe.Pointer(four)) //nolint:gosec // the same size
}
