// Package cargo reads the files that instances of the game boxes come in: two forms of benchmark, and spreadsheets.
package cargo

import "regexp"

const (
	// cells have no mark of JSON or YAML.
	cells = `[^\n{:]*`
	side  = `[ "]*(?:length|width)` + cells
)

var (
	numbersFirst = regexp.MustCompile(`\A\s*\d+(\s|\z)`)
	// headings is a spreadsheet's line with cells for a length and a width. A comment is none.
	headings = regexp.MustCompile(`(?im)^(?:(?:#|[^\n{:#/]` + cells + `)?[,;\t](?:` + cells + `[,;\t])?)?` + side + `[,;\t]` + side + `$`)
	// cellsFirst is how any other spreadsheet begins, which then gets an error that says what it lacks.
	cellsFirst = regexp.MustCompile(`\A\s*[^\s{\[:#/][^\n{:]*[,;\t]`)
)

// Reader reads those files.
type Reader struct {
	// Warn is told of what is read, but may not be as its author meant.
	Warn func(string)
}

// Read returns the instances in the text, if it is of one of those forms. Its lines must end in line feeds.
func (r Reader) Read(text []byte) (instances []any, known bool, err error) {
	const mostTitleBytes = 4096
	switch at := headings.FindIndex(text[:min(len(text), mostTitleBytes)]); {
	case at != nil:
		instances, err = r.readSheet(text, at[0])
	case numbersFirst.Match(text):
		instances, err = readBenchmark(text)
	case cellsFirst.Match(text):
		instances, err = r.readSheet(text, 0)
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
