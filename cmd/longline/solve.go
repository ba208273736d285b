package main

import (
	"errors"
	"fmt"
	"strings"

	"longline/encoding/files"
	"longline/encoding/wire"
	"longline/env/polyomino"
)

type solveCommand struct {
	File   string `arg:"" help:"One instance as JSON or YAML, or - for standard input."`
	Count  bool   `help:"Count the ways to place all the pieces."`
	Budget int    `default:"1000000000" help:"Most nodes to search; 0 is no limit. Ctrl-C also stops with what is found."`
	reporter
}

type solution struct {
	Value      int         `json:"value"`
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
	puzzle, err := readPuzzle(&c.files, s.File)
	if err != nil {
		return err
	}
	stop := c.spin("searching")
	if s.Count {
		tally := puzzle.Count(c.ctx, s.Budget)
		stop()
		if s.JSON {
			return c.printJSON(map[string]any{"count": tally.Ways, "proved": tally.Proved, "nodes": tally.Nodes})
		}
		fmt.Fprintf(c.out, "%d ways to place all %d pieces: %s\n", tally.Ways, len(puzzle.Items), verdict(tally.Proved, tally.Nodes))
		return nil
	}
	best := puzzle.Best(c.ctx, s.Budget)
	stop()
	if best.Value < 0 {
		return errors.New("the search stopped before it had placed the required pieces: raise --budget")
	}
	out := solution{Value: best.Value, Placements: []placement{}, Proved: best.Proved, Nodes: best.Nodes}
	out.Board = polyomino.Draw(puzzle.Board, func(i int) uint64 { return best.Placements[i].Cells }, len(puzzle.Items))
	for i, at := range best.Placements {
		if b := puzzle.Board; at.Cells != 0 {
			out.Placements = append(out.Placements, placement{puzzle.Entries[i], polyomino.Letter(i), at.Orientation, b.Top + at.Anchor/b.Cols, b.Left + at.Anchor%b.Cols})
		}
	}
	if s.JSON {
		return c.printJSON(out)
	}
	for _, line := range out.Board {
		fmt.Fprintln(c.out, " ", strings.Join(strings.Split(line, ""), " "))
	}
	fmt.Fprintf(c.out, "\nvalue %d with %d of %d pieces: %s\n", out.Value, len(out.Placements), len(puzzle.Items), verdict(out.Proved, out.Nodes))
	return nil
}

func readPuzzle(f *files.Files, path string) (*polyomino.Puzzle, error) {
	tree, err := f.Read(path)
	if err != nil {
		return nil, err
	}
	if tree == nil {
		return nil, fmt.Errorf("%s: the file is empty, but for any comments", path)
	}
	var file struct {
		Instances []polyomino.Instance `json:"instances" single:"true" wrapped:"instances"`
	}
	if err := wire.Bind("file", map[string]any{"instances": tree}, &file); err != nil {
		return nil, fmt.Errorf("%s: %s", path, strings.NewReplacer("file.instances[0]", "instance", "file.", "").Replace(err.Error()))
	}
	if len(file.Instances) != 1 {
		return nil, fmt.Errorf("%s: it holds %d instances, but solve takes one", path, len(file.Instances))
	}
	puzzle, err := file.Instances[0].Read()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return puzzle, nil
}

func verdict(proved bool, nodes int) string {
	if proved {
		return fmt.Sprintf("proved, in %d nodes", nodes)
	}
	return fmt.Sprintf("NOT proved: the search stopped after %d nodes, so this is a lower bound", nodes)
}
