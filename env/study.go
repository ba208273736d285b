package env

import "longline/env/table"

// Study is what a report finds in the games of one rule set.
type Study struct {
	Tables    []table.Table
	Summaries []table.Summary
	// Read is given all that happened in one game after the deal, and its last position.
	Read func(events Log, last State, emit Emit)
}

// Emit adds a row of ints, strings and nils (not known) to one of the study's tables.
type Emit func(table int, row ...any)
