package backpack

import (
	"fmt"
	"slices"
	"strings"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/prose"
)

func (s *state) Text(int) string {
	var b strings.Builder
	spots := make([]polyomino.Spot, s.Count)
	for i := range int(s.Next) {
		spots[s.number(i)] = s.spot(i)
	}
	fmt.Fprintf(&b, "%s\n%s\n\n%s\n", s.headline(), s.piles(), prose.SideBySide(polyomino.Numbered(polyomino.Draw(s.board().Drawing, spots))))
	var blocks [][]string
	for i := int(s.Next); i < s.inView(); i++ {
		label := s.caption(i)
		if s.piece(i).Arrow {
			label += " ^"
		}
		blocks = append(blocks, append([]string{label}, s.piece(i).Lines()...))
	}
	for line := range slices.Chunk(blocks, 6) {
		fmt.Fprintln(&b, prose.SideBySide(line...))
	}
	fmt.Fprintln(&b, s.prompt())
	if s.Next < s.Count && !s.picking() {
		b.WriteString(s.piece(int(s.Next)).DrawPoses(s.free()))
	}
	return b.String()
}

func (s *state) Label(action int) string {
	switch {
	case action == env.Pass:
		return "Leave this piece out"
	case action < s.firstPick():
		return s.page.Label(action - 1)
	}
	return "Pick piece " + s.letter(int(s.Next)+action-s.firstPick())
}

func (s *state) caption(i int) string {
	text := fmt.Sprintf("%s: worth %d", s.letter(i), s.pieces[i].Value)
	if i < int(s.Required) {
		text = fmt.Sprintf("%s: required, %d", s.letter(i), s.pieces[i].Value)
	}
	if s.piece(i).OneSided {
		text += ", one-sided"
	}
	if s.picking() && i < s.pickable() {
		text = fmt.Sprintf("(%d) %s", i-int(s.Next), text)
	}
	return text
}

func (s *state) letter(i int) string { return polyomino.Letter(s.number(i)) }

func (s *state) headline() string { return fmt.Sprintf("Backpack: %d packed", s.Score) }

func (s *state) piles() string {
	return fmt.Sprintf("Pieces to decide: %d · Out of view: %d", s.Count-s.Next, int(s.Count)-s.inView())
}

func (s *state) prompt() string {
	switch {
	case s.Next == s.Count:
		return fmt.Sprintf("Game over: the packing is worth %d.", s.Score)
	case s.picking():
		return "Pick the piece to decide next."
	case s.Next < s.Required:
		return fmt.Sprintf("Place piece %s: it is required.", s.letter(int(s.Next)))
	}
	return fmt.Sprintf("Place piece %s, or pass.", s.letter(int(s.Next)))
}

func (s *state) Explain() env.Ending {
	total := 0
	for _, p := range s.pieces[:s.Count] {
		total += int(p.Value)
	}
	return env.Ending{
		Reason: fmt.Sprintf("Every piece has been placed or passed up, and %d squares are left free.", s.free().Count()),
		Parts:  []env.ScorePart{{Name: "all pieces", Points: env.Scores{int16(total)}}, {Name: "passed up", Points: env.Scores{s.Score - int16(total)}}},
	}
}
