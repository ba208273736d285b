package boxes

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

func (s *state) Text(int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", s.headline(), s.standing())
	if s.Over {
		return b.String() + s.prompt() + "\n"
	}
	b.WriteString("\nIn view:\n")
	for kind, count := range s.inView() {
		b.WriteString("  ")
		if s.picking() {
			fmt.Fprintf(&b, "pick %d: ", s.pickOf(kind)-s.firstPick)
		}
		fmt.Fprintf(&b, "%s\n", s.describeKind(kind, count))
	}
	b.WriteString("\nEmpty spaces:\n")
	for i, space := range s.spaces() {
		fmt.Fprintf(&b, "  %d: %s at %s\n", i, s.spell(space.size()), prose.Joined(s.sides(space.lo), ", "))
	}
	if !s.picking() {
		b.WriteString("\nOrientations:\n")
		for way := range bitset.Ones(uint64(s.allowed[s.inHand()])) {
			fmt.Fprintf(&b, "  %d: %s\n", way, s.spell(s.sizes[s.inHand()].turned(way)))
		}
	}
	fmt.Fprintf(&b, "\n%s\n", s.prompt())
	return b.String()
}

func (s *state) Label(action int) string {
	switch {
	case action == env.Pass:
		return "Finish"
	case !s.picking():
		at := s.boxOf(action)
		return s.spell(at.size()) + " at " + prose.Joined(s.sides(at.lo), ", ")
	}
	for kind, count := range s.inView() {
		if s.pickOf(kind) == action {
			return "Pick " + s.describeKind(kind, count)
		}
	}
	return ""
}

func (s *state) headline() string {
	return map[string]string{Fill: "Fill the container", Bins: "Use few containers", Strip: "Use a short length"}[s.goal]
}

func (s *state) standing() string {
	result := map[string]string{
		Fill:  fmt.Sprintf("%.1f%% filled", float64(s.Scores()[0])/100),
		Bins:  fmt.Sprintf("Containers used: %d", s.Bins),
		Strip: fmt.Sprintf("Length used: %d", s.Length),
	}[s.goal]
	return fmt.Sprintf("Container: %s · Packed: %d of %d · %s", s.spell(s.Container), s.Placed, s.Items, result)
}

func (s *state) describeKind(kind, count int) string {
	text := fmt.Sprintf("item %d, %s", kind, s.spell(s.sizes[kind]))
	if name := s.nameOf(s.Instance, kind); name != "" {
		text = fmt.Sprintf("item %d (%s), %s", kind, prose.Printable(name), s.spell(s.sizes[kind]))
	}
	if count > 1 {
		text += fmt.Sprintf(", %d of them", count)
	}
	return text
}

func (s *state) prompt() string {
	switch {
	case s.Over:
		return "Game over. " + s.Explain().Reason
	case s.picking():
		return "Seat 0 to pick an item."
	}
	return fmt.Sprintf("Seat 0 to place %s: choose a space, and then an orientation.", s.describeKind(s.inHand(), 1))
}

func (s *state) Explain() env.Ending {
	name := map[string]string{Fill: "ten-thousandths filled", Bins: "containers used", Strip: "length used"}[s.goal]
	ending := env.Ending{Reason: "Every item is packed.", Parts: []env.ScorePart{{Name: name, Points: s.Scores()}}}
	if s.Placed < s.Items {
		ending.Reason = "Nothing more fits."
	}
	return ending
}
