package cargo

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"longline/env/boxes"
	"longline/env/prose"
)

// meanings has what each heading stands for. Any other column is ignored.
var meanings = map[string]string{
	"length": "length", "width": "width", "height": "height", "turn": "turn",
	"name": "name", "item": "name", "item name": "name", "quantity": "quantity", "qty": "quantity", "count": "quantity",
}

var (
	headingText = regexp.MustCompile(`^(.*?)\s*(?:[(\[](.*)[)\]]|\b(mm|cm|m|in))?$`)
	wholeText   = regexp.MustCompile(`^(\d+)(?:[.,]0{1,2})?$`)
)

// sheet is a CSV file with a row for each kind of item.
type sheet struct {
	columns map[string]int
	items   []any
	count   int
}

func readSheet(text []byte) ([]any, error) {
	if rest, found := bytes.CutPrefix(text, []byte("sep=")); found && len(rest) > 0 { // which Excel reads and writes
		text = rest[1:]
	}
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separatorOf(text), -1, true
	var s sheet
	for {
		row, err := rows.Read()
		switch {
		case errors.Is(err, io.EOF) && s.items == nil:
			return nil, errors.New("as a CSV file: it has no items")
		case errors.Is(err, io.EOF):
			return []any{map[string]any{"items": s.items}}, nil
		case err != nil:
			return nil, fmt.Errorf("as a CSV file: %w", err)
		case strings.TrimSpace(strings.Join(row, "")) == "":
		case s.columns == nil:
			err = s.readHeadings(row)
		default:
			err = s.readItem(row)
		}
		if err != nil {
			line, _ := rows.FieldPos(0)
			return nil, fmt.Errorf("as a CSV file: line %d: %w", line, err)
		}
	}
}

// separatorOf is the one that the first line has most of.
func separatorOf(text []byte) rune {
	first, _, _ := strings.Cut(strings.TrimSpace(string(text[:min(len(text), 1<<16)])), "\n")
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int { return strings.Count(first, string(a)) - strings.Count(first, string(b)) })
}

func (s *sheet) readHeadings(row []string) error {
	s.columns = map[string]int{"": len(row)}
	units := map[string]bool{}
	for column, heading := range row {
		parts := headingText.FindStringSubmatch(strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(heading, "_", " "))), " "))
		meaning := meanings[parts[1]]
		if _, twice := s.columns[meaning]; twice && meaning != "" {
			return fmt.Errorf("two columns give the %s: %s and %s", meaning, prose.Quote(row[s.columns[meaning]]), prose.Quote(heading))
		} else if meaning != "" {
			s.columns[meaning] = column
		}
		if unit := parts[2] + parts[3]; unit != "" && slices.Contains(sides, meaning) {
			units[unit] = true
		}
	}
	for _, needed := range sides[:2] {
		if _, found := s.columns[needed]; !found {
			return fmt.Errorf("it has no column %s: the first line must name length, width, and perhaps height, name and quantity", needed)
		}
	}
	if len(units) > 1 {
		return errors.New("the sides are in different units: give all in that of the container")
	}
	return nil
}

var sides = []string{"length", "width", "height"}

func (s *sheet) readItem(row []string) error {
	if extra := row[min(s.columns[""], len(row)):]; strings.TrimSpace(strings.Join(extra, "")) != "" {
		return fmt.Errorf("it has %d cells, but there are %d headings: put a name or a number that has the separator in it in quotes", len(row), s.columns[""])
	}
	cell := func(meaning string) string {
		if column, found := s.columns[meaning]; found && column < len(row) {
			return strings.TrimSpace(row[column])
		}
		return ""
	}
	var size []int
	for _, side := range sides {
		if _, found := s.columns[side]; found {
			n, err := wholeNumber(side, cell(side), 1, boxes.LongestSide)
			if size = append(size, n); err != nil {
				return err
			}
		}
	}
	item, count := map[string]any{"size": list(size...), "name": cell("name")}, 1
	if text := cell("quantity"); text != "" {
		var err error
		if count, err = wholeNumber("quantity", text, 0, boxes.MostItems); err != nil {
			return err
		}
	}
	if item["count"] = int64(count); cell("turn") != "" {
		item["turn"] = cell("turn")
	}
	switch s.items, s.count = append(s.items, item), s.count+count; {
	case len(s.items) > boxes.MostKinds:
		return fmt.Errorf("it is over the limit of %d kinds of item: give like items one row, with a quantity", boxes.MostKinds)
	case s.count > boxes.MostItems:
		return fmt.Errorf("it brings the items to %d, over the limit of %d", s.count, boxes.MostItems)
	}
	return nil
}

// wholeNumber refuses "1,000" and "1.000", which are 1 in one country and 1000 in another.
func wholeNumber(what, text string, least, most int) (int, error) {
	parts := wholeText.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("the %s is %s, but must be a whole number in digits alone: for finer sides, take a smaller unit", what, prose.Quote(text))
	}
	n, err := strconv.Atoi(parts[1])
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("the %s is %s, but must be %d to %d", what, prose.Quote(text), least, most)
	}
	return n, nil
}
