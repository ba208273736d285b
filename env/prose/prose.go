// Package prose spells names, lists and results for people to read, and finds the names that they type.
package prose

import (
	"fmt"
	"slices"
	"strconv"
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

// Ending announces that these seats have won.
func Ending(seats []int) string {
	switch len(seats) {
	case 0:
		return "Game over: time ran out, and nobody wins."
	case 1:
		return fmt.Sprintf("Game over: seat %d wins.", seats[0])
	default:
		return fmt.Sprintf("Game over: seats %s share the win.", strings.ReplaceAll(strings.Trim(fmt.Sprint(seats), "[]"), " ", " and "))
	}
}

// Quote shows a user's text in a message: quoted, escaped and cut short.
func Quote(text string) string {
	const most = 80
	if len(text) > most {
		text = strings.ToValidUTF8(text[:most], "") + "…"
	}
	return strconv.Quote(text)
}

// List shows the first few choices in a message.
func List(names []string) string {
	const most = 16
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// Numbers spells the numbers from low to high.
func Numbers(low, high int) []string {
	var names []string
	for n := low; n <= high; n++ {
		names = append(names, strconv.Itoa(n))
	}
	return names
}

// Named returns "verb name" for each name: one block of an action table.
func Named(verb string, names ...string) []string {
	return Each(names, func(name string) string { return verb + " " + name })
}

// Find returns the index of name, whatever its letter case and outer spaces, or -1.
func Find(names []string, name string) int {
	name = strings.TrimSpace(name)
	return slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
}

// Joined spells numbers with something between them, as in "3×4".
func Joined(numbers []int, between string) string {
	return strings.Join(Each(numbers, strconv.Itoa), between)
}

// Each spells or converts each item.
func Each[T, U any](items []T, name func(T) U) []U {
	names := make([]U, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

// Escape spells out the characters that would steer a terminal, and leaves the rest as it is.
func Escape(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// Printable is a user's name as it is, or else in quotes, if it could steer a terminal or pass for another name.
func Printable(name string) string {
	if name != strings.TrimSpace(name) || name != Escape(name) || strings.HasPrefix(name, `"`) {
		return strconv.Quote(name)
	}
	return name
}
