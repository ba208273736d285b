package files

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// Create writes a file whole or not at all, gzipped if its name ends in .gz.
func Create(path string, write func(io.Writer) error) error {
	// A device or a pipe cannot be replaced, only written to.
	part := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		part = path
	}
	file, err := os.Create(part) //nolint:gosec // the user names the file
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	buffered := bufio.NewWriter(file)
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		zipped := gzip.NewWriter(buffered)
		err = errors.Join(write(zipped), zipped.Close())
	} else {
		err = write(buffered)
	}
	if err = errors.Join(err, buffered.Flush(), file.Close()); part == path {
		return err
	}
	if err == nil {
		err = os.Rename(part, path)
	}
	_ = os.Remove(part)
	return err
}
