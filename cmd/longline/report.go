package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"longline/encoding/files"
	"longline/encoding/images"
	"longline/encoding/tables"
	"longline/env/prose"
	"longline/env/replay"
	"longline/env/report"
	"longline/env/table"
)

type reportCommand struct {
	File  string `arg:"" help:"Transcripts as JSON lines, plain or gzipped, or - for standard input."`
	Rows  bool   `help:"Print every row of every table too, such as Fleet's lots."`
	CSV   string `placeholder:"DIR" help:"Write each table and summary here as CSV."`
	Plots string `placeholder:"DIR" help:"Write each summary here as a PNG chart."`
	reporter
}

func (r *reportCommand) Run(c *console) error {
	for _, dir := range []string{r.CSV, r.Plots} {
		if dir == "" {
			continue
		}
		if err := files.CheckFolder(dir); err != nil {
			return err
		}
	}
	var found report.Report
	err := c.readTranscripts(r.File, func(played *replay.Replay) error {
		return found.Add(played.Match, played.Transcript.Agents, func() error { return played.Finish(nil) })
	})
	if err != nil {
		return err
	}
	summaries := found.Summaries()
	if err := r.save(&c.files, found.Tables, summaries); err != nil {
		return err
	}
	if r.JSON {
		out := map[string]any{"game": found.Game, "games": found.Games(), "summaries": summaries}
		if r.Rows {
			out["tables"] = found.Tables
		}
		return c.printJSON(out)
	}
	fmt.Fprintf(c.out, "%d games of %s. Intervals are 95%%, over deals.\nThe figures show what goes together, and not what causes what.\n\n", found.Games(), found.Game)
	for i := 0; i < len(found.Tables) && r.Rows; i++ {
		rows := [][]string{found.Tables[i].Columns}
		for _, row := range found.Tables[i].Rows {
			rows = append(rows, tables.Cells(row, prose.Printable))
		}
		c.table(rows)
	}
	for _, s := range summaries {
		c.table(summaryRows(s))
	}
	return nil
}

func summaryRows(s report.Summary) [][]string {
	rows := [][]string{append([]string{s.Title(), "rows", "share of rows"}, prose.Each(s.Of, s.Heading)...)}
	for _, g := range s.Groups {
		row := []string{prose.Printable(fmt.Sprint(g.Key)), fmt.Sprint(g.Rows), rate(g.Share.Mean, g.Share.CI95)}
		for _, column := range s.Of {
			row = append(row, meanCell(g, column))
		}
		rows = append(rows, row)
	}
	return rows
}

func meanCell(g report.Group, column string) string {
	e, known := g.Means[column], g.Rows-g.Unknown[column]
	switch {
	case known == 0:
		return "unknown"
	case column == "won":
		return rate(e.Mean, e.CI95)
	case !e.CI95.Bounded():
		return fmt.Sprintf("%.2f (one deal)", e.Mean)
	case known < g.Rows:
		return fmt.Sprintf("%.2f ± %.2f (%d rows)", e.Mean, e.CI95[1]-e.Mean, known)
	}
	return fmt.Sprintf("%.2f ± %.2f", e.Mean, e.CI95[1]-e.Mean)
}

// save replaces no file until all are written.
func (r *reportCommand) save(f *files.Files, events []table.Table, summaries []report.Summary) (err error) {
	var outputs []*files.Output
	write := func(dir, name string, content func(io.Writer) error) {
		if dir == "" || err != nil {
			return
		}
		var out *files.Output
		if err = os.MkdirAll(files.Expand(dir), 0o750); err == nil {
			out, err = f.Create(filepath.Join(dir, name))
		}
		if err == nil {
			outputs, err = append(outputs, out), cmp.Or(content(out), out.Flush())
		}
	}
	for _, t := range events {
		write(r.CSV, t.Name+".csv", func(w io.Writer) error { return tables.WriteCSV(w, t) })
	}
	for _, s := range summaries {
		write(r.CSV, s.Name()+".csv", func(w io.Writer) error { return tables.WriteCSV(w, s.Flat()) })
		write(r.Plots, s.Name()+".png", func(w io.Writer) error { return images.WriteChart(w, s) })
	}
	for _, out := range outputs {
		if err == nil {
			err = out.Commit()
		}
		out.Discard()
	}
	return err
}
