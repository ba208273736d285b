package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"
	"time"

	"longline/encoding/files"
	"longline/env/prose"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// reporter is the flag that every command that reports has.
type reporter struct {
	JSON bool `help:"Print JSON."`
}

func (c *console) printJSON(v any) error {
	e := json.NewEncoder(c.out)
	e.SetEscapeHTML(false)
	e.SetIndent("", "  ")
	return e.Encode(v)
}

// table prints rows in aligned columns, and then an empty line.
func (c *console) table(rows [][]string) {
	w := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(w, strings.Join(row, "\t"))
	}
	_ = w.Flush()
	fmt.Fprintln(c.out)
}

// progress shows a bar on a terminal, and nothing elsewhere. A total of -1 is unknown.
func (c *console) progress(total int, what string) *progressbar.ProgressBar {
	w := io.Discard
	if file, ok := c.err.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		w = file
	}
	return progressbar.NewOptions(total, progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(what),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}

func (c *console) warn(text string) { fmt.Fprintln(c.err, "longline: warning:", prose.Escape(text)) }

// create begins the file that a flag names, if it names one. If that is standard
// output, what the command has to say goes to standard error instead.
func (c *console) create(path string) (out *files.Output, err error) {
	if path != "" {
		out, err = c.files.Create(path)
	}
	if out != nil && out.Stdout {
		c.out = c.err
	}
	return out, err
}

// textWriter is a command's standard output. It keeps its first error, which the many prints to it do not check.
type textWriter struct {
	io.Writer
	failure error
}

// steering matches the characters that JSON lets through, but that steer a terminal or reorder a line.
var steering = regexp.MustCompile(`[\x{7f}-\x{9f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// Write spells those out, wherever a user's text has brought them in. In JSON that is the same text.
func (w *textWriter) Write(p []byte) (int, error) {
	_, err := w.Writer.Write(steering.ReplaceAllFunc(p, func(found []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(found)[0]) }))
	w.failure = cmp.Or(w.failure, err)
	return len(p), err
}
