package env

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// SeatName is how renderings introduce a seat.
func SeatName(seat, viewer, start int) string {
	name := fmt.Sprintf("Seat %d", seat)
	switch {
	case seat == viewer && viewer == start:
		return name + " (you, start player)"
	case seat == viewer:
		return name + " (you)"
	case seat == start:
		return name + " (start player)"
	}
	return name
}

// Tally spells counts by name, as in "2 cod, tuna".
func Tally(counts []uint8, names []string) string {
	var parts []string
	for i, name := range names {
		switch n := counts[i]; {
		case n == 1:
			parts = append(parts, name)
		case n > 1:
			parts = append(parts, fmt.Sprintf("%d %s", n, name))
		}
	}
	if len(parts) == 0 {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// SideBySide sets blocks of lines next to each other, indented.
func SideBySide(blocks [][]string) string {
	var lines []string
	width := 0
	for _, block := range blocks {
		start := width + 2
		for i, line := range block {
			if i == len(lines) {
				lines = append(lines, "")
			}
			lines[i] = fmt.Sprintf("%-*s%s", start, lines[i], line)
			width = max(width, utf8.RuneCountInString(lines[i]))
		}
	}
	return strings.Join(append(lines, ""), "\n")
}

// String announces the result.
func (o Outcome) String() string {
	switch seats := o.Winners.List(); len(seats) {
	case 0:
		return "Game over: time ran out, and nobody wins."
	case 1:
		return fmt.Sprintf("Game over: seat %d wins.", seats[0])
	default:
		return fmt.Sprintf("Game over: seats %s share the win.", strings.ReplaceAll(strings.Trim(fmt.Sprint(seats), "[]"), " ", " and "))
	}
}
