// Package files reads users' files as people save them, and writes files whole or not at all.
package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// Files is what one command reads and writes. It knows both, so that no output replaces an input.
type Files struct {
	// Stdin and Stdout are what the path "-" stands for.
	Stdin  io.Reader
	Stdout io.Writer
	// Warn is told of what is read, but may not be as its author meant.
	Warn func(string)

	inputs, outputs []fs.FileInfo
}

func among(files []fs.FileInfo, file fs.FileInfo) bool {
	return file != nil && file.Mode().IsRegular() && slices.ContainsFunc(files, func(other fs.FileInfo) bool { return os.SameFile(file, other) })
}

// infoOf describes a stream that is a file, and is nil for any other.
func infoOf(stream any) fs.FileInfo {
	if file, ok := stream.(interface{ Stat() (fs.FileInfo, error) }); ok {
		info, _ := file.Stat()
		return info
	}
	return nil
}

var errAlsoInput = errors.New("it is also the input, which would be lost")

// Expand makes a leading ~ the home folder, as a shell would, unless there is a folder of that name.
func Expand(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	home, err := os.UserHomeDir()
	if _, literal := os.Lstat("~"); !found || err != nil || literal == nil || rest != "" && rest[0] != '/' && rest[0] != '\\' {
		return path
	}
	return home + strings.ReplaceAll(rest, `\`, "/")
}
