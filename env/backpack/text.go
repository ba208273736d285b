package backpack

import (
	"fmt"
	"slices"
	"strings"

	"longline/env/polyomino"
	"longline/env/prose"
)

func (s *state) Text(int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n\n%s\n", s.headline(), s.piles(), prose.SideBySide([][]string{polyomino.Draw(s.board().Drawing, s.covered, int(s.Next))}))
	var blocks [][]string
	for i := int(s.Next); i < s.inView(); i++ {
		label := polyomino.Letter(i) + ": " + s.caption(i)
		if s.piece(i).Arrow {
			label += " ^"
		}
		blocks = append(blocks, append([]string{label}, s.piece(i).Lines()...))
	}
	for line := range slices.Chunk(blocks, 6) {
		fmt.Fprintln(&b, prose.SideBySide(line))
	}
	fmt.Fprintln(&b, s.prompt())
	return b.String()
}

func (s *state) caption(i int) string {
	if i < int(s.Required) {
		return fmt.Sprintf("required, %d", s.Pieces[i].Value)
	}
	return fmt.Sprintf("worth %d", s.Pieces[i].Value)
}

func (s *state) headline() string { return fmt.Sprintf("Backpack: %d packed", s.Score) }

func (s *state) piles() string {
	return fmt.Sprintf("Pieces to decide: %d · Out of view: %d", s.Count-s.Next, int(s.Count)-s.inView())
}

func (s *state) prompt() string {
	switch {
	case s.Next == s.Count:
		return fmt.Sprintf("Game over: the packing is worth %d.", s.Score)
	case s.Next < s.Required:
		return fmt.Sprintf("Place piece %s: it is required.", polyomino.Letter(int(s.Next)))
	}
	return fmt.Sprintf("Place piece %s, or pass.", polyomino.Letter(int(s.Next)))
}
