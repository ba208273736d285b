package wire

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Tidy makes UTF-8 of Windows' own code page, and drops what editors leave at the ends.
func Tidy(data []byte) []byte {
	if !utf8.Valid(data) {
		data, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte has a meaning
	}
	return bytes.TrimPrefix(bytes.TrimRight(data, "\x1a"+jsonSpace), []byte("\uFEFF"))
}

func bodyText(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // bad pairs are replaced
	}
	return Tidy(data)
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
