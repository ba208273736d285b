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
	name := "Seat " + strconv.Itoa(seat)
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
	text := make([]byte, 0, 128)
	for i, name := range names {
		if counts[i] == 0 {
			continue
		}
		if len(text) > 0 {
			text = append(text, ", "...)
		}
		if counts[i] > 1 {
			text = append(strconv.AppendInt(text, int64(counts[i]), 10), ' ')
		}
		text = append(text, name...)
	}
	if len(text) == 0 {
		return "none"
	}
	return string(text)
}

// SideBySide sets blocks of lines next to each other, indented.
func SideBySide(blocks ...[]string) string {
	height, widths := 0, make([]int, 0, 16)
	for _, block := range blocks {
		width := 0
		for _, line := range block {
			width = max(width, utf8.RuneCountInString(line))
		}
		height, widths = max(height, len(block)), append(widths, width)
	}
	text := make([]byte, 0, 512)
	for row := range height {
		gap := 0
		for i, block := range blocks {
			gap += 2
			if row < len(block) {
				for ; gap > 0; gap-- {
					text = append(text, ' ')
				}
				text, gap = append(text, block[row]...), -utf8.RuneCountInString(block[row])
			}
			gap += widths[i]
		}
		text = append(text, '\n')
	}
	return string(text)
}

// Paragraphs joins those that are not empty.
func Paragraphs(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(text string) bool { return text == "" }), "\n\n") + "\n"
}

// If returns the text if the condition holds, and else nothing.
func If(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Count spells a number of things, as in "1 crate" or "2 crates".
func Count(n int, thing string) string { return strconv.Itoa(n) + " " + thing + If(n != 1, "s") }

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
