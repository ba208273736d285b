package env

// Study is what a report finds in the games of one rule set.
type Study struct {
	Tables    []Table
	Summaries []Summary
	// Watch returns the function that is told each action of one game, forced ones
	// too. At each call, before and after hold the positions around that action.
	Watch func(before, after State, emit Emit) func(action int)
}

// Emit adds a row of ints, strings and nils (not known) to one of the study's tables.
type Emit func(table int, row ...any)

// Table is rows of events. A report puts the game's number before the columns.
// If one is "seat" or "winner", it adds that seat's "agent", and whether it "won".
type Table struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Rows    [][]any  `json:"rows"`
}

// Summary asks for the means of some columns, in groups of equal By.
type Summary struct {
	Table, By string
	Of        []string
}
