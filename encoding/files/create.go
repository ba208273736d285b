package files

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Output is a file being written, gzipped if its name ends in .gz. Its bytes go to a
// part beside it, which takes its place in one step at Commit. Standard output, a
// device, a pipe and an open descriptor cannot be replaced, and get the bytes as they come.
type Output struct {
	*bufio.Writer
	// Replaces is set if there is a file that Commit would replace, and Stdout if the bytes go there.
	Replaces, Stdout bool

	name, target string
	file         *os.File
	zipped       *gzip.Writer
	part         bool
}

// Create begins a file, so that what would keep it from being written shows before the
// work. Call Discard when done with it, whether or not it was committed.
func (f *Files) Create(path string) (*Output, error) {
	o := &Output{name: path}
	stream, err := f.open(o, Expand(path))
	if err != nil {
		o.Discard()
		return nil, o.failure(err)
	}
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		o.zipped = gzip.NewWriter(stream)
		stream = o.zipped
	}
	o.Writer = bufio.NewWriter(namedWriter{stream, o})
	return o, nil
}

func (f *Files) open(o *Output, path string) (_ io.Writer, err error) {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if path == "-" {
		old = infoOf(f.Stdout)
	}
	switch stdout := infoOf(f.Stdout); {
	case among(f.inputs, old):
		return nil, errAlsoInput
	case path == "-" || old != nil && stdout != nil && os.SameFile(old, stdout) && old.Mode()&fs.ModeCharDevice == 0:
		o.Stdout = true
		return f.Stdout, nil
	}
	if o.target, err = follow(path); err != nil {
		return nil, err
	}
	if old != nil && (!old.Mode().IsRegular() || descriptor.MatchString(o.target)) {
		o.file, err = os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0) //nolint:gosec // the user names the file
		return o.file, err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode, o.Replaces, f.outputs = old.Mode().Perm(), true, append(f.outputs, old)
	}
	dir, _ := filepath.Split(o.target)
	if o.file, err = os.OpenFile(dir+".longline-"+rand.Text()[:8]+".part", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil { //nolint:gosec // likewise
		return nil, err
	}
	o.part = true
	if old != nil {
		_ = o.file.Chmod(mode) // which the umask may have narrowed; not every file system has modes
	}
	return o.file, nil
}

// descriptor matches the path of a file that some process holds open.
var descriptor = regexp.MustCompile(`^/(dev|proc/[^/]+)/fd/`)

// follow returns where a symbolic link leads, even if there is no file there yet.
func follow(path string) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil || descriptor.MatchString(path) {
			return path, nil // it is no link, or none that names a file
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target // not joined, since cleaning a ".." would skip the links in dir
		}
		path = target
	}
	return "", errors.New("its symbolic links form a loop")
}

type namedWriter struct {
	io.Writer
	output *Output
}

func (w namedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	return n, w.output.failure(err)
}

// failure names the file that the user asked for, and not its part.
func (o *Output) failure(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", o.name, cmp.Or(errors.Unwrap(err), err))
}

// Commit finishes the file.
func (o *Output) Commit() error {
	if err := o.Flush(); err != nil {
		return err
	}
	var err error
	if o.zipped != nil {
		err = o.zipped.Close()
	}
	if o.part && err == nil {
		err = cmp.Or(o.file.Sync(), o.file.Close())
	}
	if o.part && err == nil {
		err = os.Rename(o.file.Name(), o.target)
	}
	return o.failure(err)
}

// Discard removes what was not committed. A nil output has nothing.
func (o *Output) Discard() {
	if o != nil && o.file != nil {
		_ = o.file.Close()
		if o.part {
			_ = os.Remove(o.file.Name())
		}
	}
}

// CheckFolder reports why files could not be written in a folder, which need not exist yet.
func CheckFolder(path string) error {
	dir := filepath.Clean(Expand(path))
	for {
		_, err := os.Stat(dir)
		if !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	probe, err := os.CreateTemp(dir, ".longline-*.part")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", path, errors.Unwrap(err))
	}
	return cmp.Or(probe.Close(), os.Remove(probe.Name()))
}
