package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"longline/env/bitset"
	"longline/env/table"
)

// Summary is the means of some columns of a table, by group.
type Summary struct {
	Table string `json:"table"`
	By    string `json:"by"`
	// Within says which rows these are, as in "lot 2", if they are not all of the table's.
	Within string   `json:"within,omitempty"`
	Of     []string `json:"of"`
	Groups []Group  `json:"groups"`
}

// Group is the rows that share a key.
type Group struct {
	Key any `json:"key"`
	// Share is its part of all the table's rows.
	Share Estimate            `json:"share"`
	Rows  int                 `json:"rows"`
	Means map[string]Estimate `json:"means"`
	// Unknown counts, by column, the rows that have no value, and that its mean leaves out.
	Unknown map[string]int `json:"unknown,omitempty"`
}

// Summaries works out what the study asks for. Intervals are taken over deals.
func (r *Report) Summaries() []Summary {
	var summaries []Summary
	seats := seatSummaries
	if len(r.Tables[len(r.Tables)-1].Rows) == r.Games() { // every game was for one player
		seats = []table.Summary{{Table: "seats", By: "agent", Of: []string{"score"}}}
	}
	for _, ask := range slices.Concat(r.study.Summaries, seats) {
		t := r.Tables[slices.IndexFunc(r.Tables, func(t table.Table) bool { return t.Name == ask.Table })]
		t.Rows = slices.SortedStableFunc(slices.Values(t.Rows), func(a, b []any) int { return r.dealOf(a) - r.dealOf(b) })
		parts := distinct(&t, ask.Within)
		if len(parts) < 2 {
			summaries = append(summaries, r.summary(&t, ask, ""))
			continue
		}
		for _, key := range parts {
			part, at := t, slices.Index(t.Columns, ask.Within)
			part.Rows = slices.DeleteFunc(slices.Clone(t.Rows), func(row []any) bool { return row[at] != key })
			summaries = append(summaries, r.summary(&part, ask, fmt.Sprint(ask.Within, " ", key)))
		}
	}
	return summaries
}

func (r *Report) dealOf(row []any) int { return r.deals[row[0].(int)-1] }

func (r *Report) summary(t *table.Table, ask table.Summary, within string) Summary {
	s := Summary{ask.Table, ask.By, within, ask.Of, []Group{}}
	for _, key := range distinct(t, ask.By) {
		s.Groups = append(s.Groups, r.group(t, slices.Index(t.Columns, ask.By), key, ask.Of))
	}
	return s
}

// distinct lists in order the values that a column has. There are none if the table lacks it.
func distinct(t *table.Table, column string) []any {
	at, keys := slices.Index(t.Columns, column), map[any]bool{}
	for i := 0; at >= 0 && i < len(t.Rows); i++ {
		keys[t.Rows[i][at]] = true
	}
	return slices.SortedFunc(maps.Keys(keys), compareKeys)
}

func compareKeys(a, b any) int {
	if n, ok := a.(int); ok {
		return cmp.Compare(n, b.(int))
	}
	return cmp.Compare(a.(string), b.(string))
}

func (r *Report) group(t *table.Table, by int, key any, of []string) Group {
	g := Group{Key: key, Means: map[string]Estimate{}, Unknown: map[string]int{}}
	var share Mean
	means := make([]Mean, len(of))
	for _, row := range t.Rows {
		deal := r.dealOf(row)
		share.Add(deal, float64(bitset.Bit(row[by] == key)))
		if row[by] != key {
			continue
		}
		g.Rows++
		for i, column := range of {
			switch value := row[slices.Index(t.Columns, column)].(type) {
			case int:
				means[i].Add(deal, float64(value))
			case float64:
				means[i].Add(deal, value)
			case nil:
				g.Unknown[column]++
			}
		}
	}
	g.Share = share.Rate()
	for i, column := range of {
		g.Means[column] = means[i].Estimate()
		if column == "won" {
			g.Means[column] = means[i].Rate()
		}
	}
	return g
}

// Name is a file name for the summary.
func (s Summary) Name() string {
	return strings.Join(strings.Fields(s.Table+" by "+s.By+" "+s.Within), "_")
}

// Title says what the groups are.
func (s Summary) Title() string {
	title := s.Table + " by " + s.By
	switch {
	case s.By == "turn":
		return title + " (0 starts)"
	case s.Within != "":
		return title + ", for " + s.Within
	}
	return title
}

// Heading says what a column's means are of.
func (s Summary) Heading(column string) string {
	switch {
	case column != "won":
		return column
	case s.Table == seatsTable.Name:
		return "win rate"
	}
	return "its seat won the game"
}

// Flat is the summary as a table, with each mean and the ends of its interval.
func (s Summary) Flat() table.Table {
	t := table.Table{Name: s.Name(), Columns: []string{s.By, "rows"}}
	for _, column := range append([]string{"share"}, s.Of...) {
		t.Columns = append(t.Columns, column, column+"_low", column+"_high")
	}
	for _, g := range s.Groups {
		row := []any{g.Key, g.Rows, g.Share.Mean, g.Share.CI95[0], g.Share.CI95[1]}
		for _, column := range s.Of {
			if e := g.Means[column]; g.Unknown[column] == g.Rows {
				row = append(row, nil, nil, nil)
			} else if e.CI95.Bounded() {
				row = append(row, e.Mean, e.CI95[0], e.CI95[1])
			} else {
				row = append(row, e.Mean, nil, nil)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
