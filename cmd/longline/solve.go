package main

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"longline/encoding/files"
	"longline/encoding/orlib"
	"longline/encoding/wire"
	"longline/env/polyomino"
	"longline/env/polyomino/solver"
)

type solveCommand struct {
	File     string `arg:"" help:"Instances as JSON, YAML or an OR-Library file, or - for standard input."`
	Instance *int   `placeholder:"N" help:"Take the file's Nth instance, from 1."`
	Count    bool   `help:"Count the ways to place all the pieces."`
	Budget   int    `default:"1000000000" help:"Most nodes to search; 0 is no limit. Ctrl-C also stops with what is found."`
	reporter
}

type solution struct {
	// Value is null if no packing was found, and Bound too if none exists.
	Value      *int        `json:"value"`
	Bound      *int        `json:"bound"`
	Placements []placement `json:"placements"`
	Board      []string    `json:"board"`
	Proved     bool        `json:"proved"`
	Nodes      int         `json:"nodes"`
}

type placement struct {
	// Piece indexes the instance's list of pieces, and Label marks it on the board.
	Piece       int    `json:"piece"`
	Label       string `json:"label"`
	Orientation int    `json:"orientation"`
	Row         int    `json:"row"`
	Col         int    `json:"col"`
}

func (s *solveCommand) Run(c *console) error {
	if s.Budget < 0 {
		return errors.New("--budget cannot be negative")
	}
	puzzle, err := s.read(&c.files)
	if err != nil {
		return err
	}
	bar, problem := c.progress(-1, "searching"), solver.Of(puzzle)
	limit := solver.Limit{Nodes: s.Budget, Report: func(r solver.Result) {
		if !s.Count {
			bar.Describe(fmt.Sprintf("best %d, at most %d; nodes", max(r.Value, 0), r.Bound))
		}
		_ = bar.Set(r.Nodes)
	}}
	if s.Count {
		tally := problem.Count(c.ctx, limit)
		_ = bar.Close()
		if s.JSON {
			return c.printJSON(map[string]any{"count": tally.Ways, "proved": tally.Proved, "nodes": tally.Nodes})
		}
		fmt.Fprintf(c.out, "%d ways to place all %d pieces: %s\n", tally.Ways, len(problem.Items), verdict(tally.Proved, tally.Nodes))
		if tally.Ways == math.MaxUint64 {
			fmt.Fprintln(c.out, "there are more than 64 bits can count")
		}
		return nil
	}
	best := problem.Best(c.ctx, limit)
	_ = bar.Close()
	return s.print(c, describeSolution(puzzle, problem, best), len(problem.Items))
}

func describeSolution(puzzle *polyomino.Puzzle, problem *solver.Problem, best solver.Result) solution {
	out, b := solution{Placements: []placement{}, Proved: best.Proved() || best.Bound < 0, Nodes: best.Nodes}, puzzle.Board
	if best.Bound >= 0 {
		out.Bound = &best.Bound
	}
	if best.Value < 0 {
		out.Board = polyomino.Draw(b, nil)
		return out
	}
	out.Value = &best.Value
	var spots []polyomino.Spot
	for i, item := range problem.Items {
		spots = append(spots, item.At)
		if at := item.At; at.Pose != nil {
			out.Placements = append(out.Placements, placement{puzzle.Copies[i].Entry, polyomino.Letter(i), at.Orientation, b.Top + at.Anchor/b.Cols, b.Left + at.Anchor%b.Cols})
		}
	}
	out.Board = polyomino.Draw(b, spots)
	return out
}

func (s *solveCommand) print(c *console, out solution, pieces int) error {
	if s.JSON {
		return c.printJSON(out)
	}
	switch {
	case out.Bound == nil:
		fmt.Fprintf(c.out, "no packing exists, since the required pieces cannot all fit: %s\n", verdict(true, out.Nodes))
		return nil
	case out.Value == nil:
		fmt.Fprintf(c.out, "no packing was found, but one may exist: the search stopped after %d nodes, before it had placed the required pieces\n", out.Nodes)
		return nil
	}
	for _, line := range out.Board {
		fmt.Fprintln(c.out, " ", strings.Join(strings.Split(line, ""), " "))
	}
	fmt.Fprintf(c.out, "\nvalue %d with %d of %d pieces: %s\n", *out.Value, len(out.Placements), pieces, verdict(out.Proved, out.Nodes))
	if !out.Proved {
		fmt.Fprintf(c.out, "no packing is worth more than %d\n", *out.Bound)
	}
	return nil
}

// read binds only the instance that is to be solved, so that the others may be past the limits.
func (s *solveCommand) read(f *files.Files) (*polyomino.Puzzle, error) {
	instances, err := readInstances(f, s.File, orlib.Read, s.Instance)
	if err != nil {
		return nil, err
	}
	if len(instances) > 1 {
		return nil, fmt.Errorf("%s: it holds %d instances, but solve takes one: choose it with --instance, or in Python number=", s.File, len(instances))
	}
	var instance polyomino.Instance
	var puzzle *polyomino.Puzzle
	if err = wire.Bind("instance", instances[0], &instance); err == nil {
		puzzle, err = instance.Read()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File, err)
	}
	for i, one := range puzzle.Copies {
		if s.Count { // which places every copy, so that the least are like the others
			puzzle.Copies[i].Required = instance.Pieces[one.Entry].Required
		}
	}
	return puzzle, nil
}

func verdict(proved bool, nodes int) string {
	if proved {
		return fmt.Sprintf("proved, in %d nodes", nodes)
	}
	return fmt.Sprintf("NOT proved: the search stopped after %d nodes, so this is a lower bound", nodes)
}
