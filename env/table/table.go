// Package table has the rows that reports are made of.
package table

// Table is rows of findings. A report puts the game's number before the columns.
// If one is "seat" or "winner", it adds that seat's "agent", and whether it "won".
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// Summary asks for the means of some columns, in groups of equal By.
type Summary struct {
	Table, By string
	// Within, if set, is a column of whole numbers. Rows that differ in it are summed up apart.
	Within string
	Of     []string
}
