package encoding

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"longline/env"
)

// WriteCSV writes a table with a header. Text that a spreadsheet would run as a
// formula gets an apostrophe in front.
func WriteCSV(w io.Writer, table env.Table) error {
	rows := [][]string{table.Columns}
	for _, row := range table.Rows {
		rows = append(rows, Cells(row, func(text string) string {
			if strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n") == 0 {
				return "'" + text
			}
			return text
		}))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Cells spells a table's row, passing its text through escape.
func Cells(row []any, escape func(string) string) []string {
	cells := make([]string, len(row))
	for i, value := range row {
		switch v := value.(type) {
		case nil:
		case string:
			cells[i] = escape(v)
		default:
			cells[i] = fmt.Sprint(v)
		}
	}
	return cells
}
