// Package tables writes a report's tables as CSV.
package tables

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"longline/env/prose"
	"longline/env/table"
)

// WriteCSV writes a table with a header. Text that a spreadsheet would run as a
// formula gets an apostrophe in front, and characters that cannot be seen are spelled out.
func WriteCSV(w io.Writer, table table.Table) error {
	rows := [][]string{table.Columns}
	for _, row := range table.Rows {
		rows = append(rows, Cells(row, func(text string) string {
			if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
				text = "'" + text
			}
			return prose.Escape(text)
		}))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Cells spells a table's row, passing its text through escape.
func Cells(row []any, escape func(string) string) []string {
	return prose.Each(row, func(value any) string {
		if text, isText := value.(string); isText || value == nil {
			return escape(text)
		}
		return fmt.Sprint(value)
	})
}
