// Package cargo reads the files that instances of the game boxes come in: two forms of benchmark, and spreadsheets.
package cargo

import (
	"bytes"
	"regexp"
)

var (
	numbersFirst = regexp.MustCompile(`\A\s*\d+(\s|\z)`)
	// A spreadsheet's first line names its columns. No line of JSON or YAML has a separator without one of these marks before it.
	headerFirst = regexp.MustCompile(`\A[\s,;]*(sep=.\n)?[^\n{\[:#/]*[,;\t]`)
)

// Read returns the instances in the text, if it is of one of those forms. Its lines must end in line feeds.
func Read(text []byte) (instances []any, known bool, err error) {
	switch {
	case numbersFirst.Match(text):
		instances, err = readBenchmark(text)
	case headerFirst.Match(bytes.TrimPrefix(text, []byte("\t"))):
		instances, err = readSheet(text)
	default:
		return nil, false, nil
	}
	return instances, true, err
}

// list is some numbers as a decoded document has them.
func list(numbers ...int) (items []any) {
	for _, n := range numbers {
		items = append(items, int64(n))
	}
	return items
}
