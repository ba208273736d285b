package raw

import "unsafe"

// This file copies short runs of bytes as whole blocks, which is quicker than a call to copy.

const blockSize = 16

// moveBlock checks no bounds.
func moveBlock(to, from unsafe.Pointer, toAt, fromAt int) {
	*(*[blockSize]byte)(unsafe.Add(to, toAt)) = *(*[blockSize]byte)(unsafe.Add(from, fromAt))
}

// Put writes all of from at data[i].
func Put(data []byte, i int, from []byte) {
	last := len(from) - blockSize
	if last < 0 {
		for k, b := range from {
			data[i+k] = b
		}
		return
	}
	_ = data[i+len(from)-1]
	target, source := unsafe.Pointer(&data[i]), unsafe.Pointer(&from[0]) //nolint:gosec // indexing has checked both ends
	for k := 0; k < last; k += blockSize {
		moveBlock(target, source, k, k)
	}
	moveBlock(target, source, last, last)
}

// CopyRows takes both slices as n rows, and fills each row of to from the start of its row in from.
func CopyRows(to, from []byte, n int) {
	size, stride := len(to)/n, len(from)/n
	to, from = to[:n*size], from[:n*stride]
	_ = from[len(to)-1]
	if size == stride {
		copy(to, from)
		return
	}
	// A row's last block may reach into the next row, so the first blocks go last. The last rows have no such room.
	roomy := max((len(to)-blockSize)/size, 0)
	for k := (size - 1) &^ (blockSize - 1); k >= 0; k -= blockSize {
		target, source := unsafe.Pointer(&to[k]), unsafe.Pointer(&from[k]) //nolint:gosec // roomy rows have a block to spare in both
		for toAt, fromAt := 0, 0; toAt < roomy*size; toAt, fromAt = toAt+size, fromAt+stride {
			moveBlock(target, source, toAt, fromAt)
		}
	}
	for i := roomy; i < n; i++ {
		copy(to[i*size:(i+1)*size], from[i*stride:])
	}
}
