package report

import (
	"cmp"
	"maps"
	"slices"

	"longline/env/bitset"
	"longline/env/table"
)

// Summary is the means of some columns of a table, by group.
type Summary struct {
	Table  string   `json:"table"`
	By     string   `json:"by"`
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
		by, keys := slices.Index(t.Columns, ask.By), map[any]bool{}
		for _, row := range t.Rows {
			keys[row[by]] = true
		}
		s := Summary{ask.Table, ask.By, ask.Of, []Group{}}
		for _, key := range slices.SortedFunc(maps.Keys(keys), compareKeys) {
			s.Groups = append(s.Groups, r.group(&t, by, key, ask.Of))
		}
		summaries = append(summaries, s)
	}
	return summaries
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
		deal := r.deals[row[0].(int)-1]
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
func (s Summary) Name() string { return s.Table + "_by_" + s.By }

// Flat is the summary as a table, with each mean and the ends of its interval.
func (s Summary) Flat() table.Table {
	t := table.Table{Name: s.Name(), Columns: []string{s.By, "rows"}}
	for _, column := range append([]string{"share"}, s.Of...) {
		t.Columns = append(t.Columns, column, column+"_low", column+"_high")
	}
	for _, g := range s.Groups {
		row := []any{g.Key, g.Rows, g.Share.Mean, g.Share.CI95[0], g.Share.CI95[1]}
		for _, column := range s.Of {
			if e := g.Means[column]; g.Unknown[column] < g.Rows {
				row = append(row, e.Mean, e.CI95[0], e.CI95[1])
			} else {
				row = append(row, nil, nil, nil)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
