package env

import "longline/env/table"

// Study is what a report finds in the games of one rule set.
type Study struct {
	Tables    []table.Table
	Summaries []table.Summary
	// Watch returns the function that is told each action of one game, forced ones
	// too. At each call, before and after hold the positions around that action.
	Watch func(before, after State, emit Emit) func(action int)
}

// Emit adds a row of ints, strings and nils (not known) to one of the study's tables.
type Emit func(table int, row ...any)
