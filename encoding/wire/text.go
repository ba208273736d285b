package wire

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 comes after the number of the line.
var ErrNotUTF8 = errors.New("is not UTF-8 text")

// Text reads UTF-8, or whatever a byte-order mark says. At any other bytes it stops with [ErrNotUTF8].
func Text(r io.Reader) io.Reader {
	return &textReader{Reader: transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))}
}

type textReader struct {
	io.Reader
	// A line ends in either of these, or in both.
	feeds, returns int
}

func (r *textReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if zero := bytes.IndexByte(p[:n], 0); zero >= 0 { // valid UTF-8, but in no text
		n, err = zero, encoding.ErrInvalidUTF8
	}
	r.feeds += bytes.Count(p[:n], []byte("\n"))
	r.returns += bytes.Count(p[:n], []byte("\r"))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = fmt.Errorf("line %d %w: save the file as UTF-8", max(r.feeds, r.returns)+1, ErrNotUTF8)
	}
	return n, err
}

// Tidy drops what editors leave at the ends of a text.
func Tidy(data []byte) []byte {
	return bytes.TrimPrefix(bytes.TrimRight(data, "\x1a"+jsonSpace), []byte("\uFEFF"))
}

// ParseRelaxed is [Parse] for JSON that people type: with comments, and commas to
// spare. Comments alone give the zero Value.
func ParseRelaxed(data []byte, limits Limits) (Value, error) {
	value, err := Parse(data, JSON, limits)
	if err == nil {
		return value, nil
	}
	if _, depth := scanJSON(slices.Concat([]byte("["), bytes.ReplaceAll(data, []byte(`"`), nil))); depth > deepestRelaxed {
		return Value{}, tooDeep(limits.Depth)
	}
	if rest, err := hujson.Standardize(slices.Concat(data, []byte("\n0"))); err == nil && string(bytes.TrimSpace(rest)) == "0" {
		return Value{}, nil
	}
	standard, err := hujson.Standardize(slices.Concat(data, []byte("\n")))
	if err != nil {
		return Value{}, fmt.Errorf("broken JSON at %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return Parse(standard, JSON, limits)
}

// deepestRelaxed keeps hujson, which has no limit of its own, from filling the stack.
const deepestRelaxed = 10_000
