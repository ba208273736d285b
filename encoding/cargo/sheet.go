package cargo

import (
	"bytes"
	"cmp"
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
	"length": "length", "width": "width", "height": "height", "turn": "turn", "name": "name", "item name": "name", "item": "item",
	"quantity": "quantity", "qty": "quantity", "count": "quantity", "pcs": "quantity", "pieces": "quantity", "amount": "quantity",
	"l": "length", "w": "width", "h": "height", "depth": "depth", "product": "product", "description": "description",
	"this side up": "upright", "upright": "upright",
}

var (
	sides       = []string{"length", "width", "height"}
	headingText = regexp.MustCompile(`^(.*?)\.?\s*(?:[(\[](.*)[)\]]|\b(mm|cm|m|in))?$`)
	wholeText   = regexp.MustCompile(`^(\d+)(?:[.,]0{1,2})?$`)
	totalText   = regexp.MustCompile(`(?i)^\s*((grand |sub)?totals?|sum):?\s*$`)
)

// sheet is a CSV file with a row for each kind of item.
type sheet struct {
	headings, ignored []string
	columns           map[string]int // by meaning
	items             []any
	count             int
}

// readSheet begins at the headings, since a title may stand above them.
func (r Reader) readSheet(text []byte, start int) ([]any, error) {
	rows := csv.NewReader(bytes.NewReader(text[start:]))
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes = separatorOf(text[start:]), -1, true
	var s sheet
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("as a CSV file: %w", err)
		case isBlank(row):
		case s.columns == nil:
			err = s.readHeadings(row)
		default:
			err = s.readItem(row)
		}
		if err != nil {
			line, _ := rows.FieldPos(0)
			return nil, fmt.Errorf("as a CSV file: line %d: %w", line+bytes.Count(text[:start], []byte("\n")), err)
		}
	}
	if s.items == nil {
		return nil, errors.New("as a CSV file: it has no items")
	}
	if _, counted := s.columns["quantity"]; s.ignored != nil {
		r.Warn(prose.If(!counted, "there is no column quantity, so each row is one item; ") + "these columns are ignored: " + prose.List(s.ignored))
	}
	return []any{map[string]any{"items": s.items}}, nil
}

func isBlank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

// separatorOf is the one that the first line has most of.
func separatorOf(text []byte) rune {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	count := func(mark rune) int { return bytes.Count(first, []byte{byte(mark)}) }
	return slices.MaxFunc([]rune{',', ';', '\t'}, func(a, b rune) int { return count(a) - count(b) })
}

func (s *sheet) readHeadings(row []string) error {
	s.headings, s.columns = row, map[string]int{}
	units := map[string]bool{}
	for column, heading := range row {
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(heading, "_", " ")))
		parts := headingText.FindStringSubmatch(strings.Join(words, " "))
		meaning, unit := meanings[parts[1]], parts[2]+parts[3]
		switch other, twice := s.columns[meaning]; {
		case twice:
			return fmt.Errorf("two columns give the %s: %s and %s", meaning, prose.Quote(row[other]), prose.Quote(heading))
		case meaning != "":
			s.columns[meaning] = column
		case len(words) > 0:
			s.ignored = append(s.ignored, prose.Quote(heading))
		}
		if unit != "" && (slices.Contains(sides, meaning) || meaning == "depth") {
			units[unit] = true
		}
	}
	if err := s.placeDepth(); err != nil {
		return err
	}
	for _, needed := range sides[:2] {
		if _, found := s.columns[needed]; !found {
			return fmt.Errorf("it has no column %s: a line of headings must name length, width, and perhaps height, name and quantity", needed)
		}
	}
	if len(units) > 1 {
		return errors.New("the sides are in different units: give all in that of the container")
	}
	return nil
}

// placeDepth takes a column depth for the one side that has no column.
func (s *sheet) placeDepth() error {
	column, found := s.columns["depth"]
	if !found {
		return nil
	}
	lacking := slices.DeleteFunc(slices.Clone(sides), func(side string) bool { _, has := s.columns[side]; return has })
	if len(lacking) != 1 {
		return errors.New("it is unclear which side the depth is: name the sides length, width and height")
	}
	s.columns[lacking[0]] = column
	return nil
}

// turnOf reads the column turn, or else one that says whether the item must stay upright.
func (s *sheet) turnOf(row []string) (string, error) {
	turn, upright := s.cell(row, "turn"), s.cell(row, "upright")
	switch {
	case turn != "" && prose.Find(boxes.Turns, turn) < 0:
		return "", fmt.Errorf("the turn is %s, but must be one of %s", prose.Quote(turn), prose.List(boxes.Turns))
	case turn != "" || prose.Find([]string{"", "no", "n", "false", "0", "-"}, upright) >= 0:
		return turn, nil
	case prose.Find([]string{"yes", "y", "true", "1", "x"}, upright) >= 0:
		return "upright", nil
	}
	return "", fmt.Errorf("%s is %s, but must be yes or no", prose.Quote(s.headings[s.columns["upright"]]), prose.Quote(upright))
}

// cell is empty if the row or the sheet lacks it.
func (s *sheet) cell(row []string, meaning string) string {
	if column, found := s.columns[meaning]; found && column < len(row) {
		return strings.TrimSpace(row[column])
	}
	return ""
}

func (s *sheet) readItem(row []string) error {
	name := cmp.Or(s.cell(row, "name"), s.cell(row, "item"), s.cell(row, "product"), s.cell(row, "description"))
	turn, err := s.turnOf(row)
	switch {
	case !isBlank(row[min(len(s.headings), len(row)):]):
		return fmt.Errorf("it has %d cells, but there are %d headings: put a name or a number that has the separator in it in quotes", len(row), len(s.headings))
	case totalText.MatchString(name) || totalText.MatchString(row[0]):
		return errors.New("it looks like a row of totals: delete it, or give the item another name")
	case err != nil:
		return err
	}
	var size []int
	for _, side := range sides {
		if _, found := s.columns[side]; found {
			n, err := wholeNumber(side, s.cell(row, side), 1, boxes.LongestSide)
			if err != nil {
				return err
			}
			size = append(size, n)
		}
	}
	count, err := wholeNumber("quantity", cmp.Or(s.cell(row, "quantity"), "1"), 0, boxes.MostItems)
	item := map[string]any{"size": list(size...), "name": name, "count": int64(count)}
	if turn != "" {
		item["turn"] = turn
	}
	s.items, s.count = append(s.items, item), s.count+count
	switch {
	case len(s.items) > boxes.MostKinds:
		return fmt.Errorf("it is over the limit of %d kinds of item: give like items one row, with a quantity", boxes.MostKinds)
	case s.count > boxes.MostItems:
		return fmt.Errorf("it brings the items to %d, over the limit of %d", s.count, boxes.MostItems)
	}
	return err
}

// wholeNumber refuses "1,000" and "1.000", which are 1 in one country and 1000 in another.
func wholeNumber(what, text string, least, most int) (int, error) {
	parts := wholeText.FindStringSubmatch(text)
	if parts == nil {
		return 0, fmt.Errorf("the %s is %s, but must be a whole number in digits alone%s", what, prose.Quote(text),
			prose.If(what != "quantity", ": round it up, or give all sides in a smaller unit"))
	}
	n, err := strconv.Atoi(parts[1])
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("the %s is %s, but must be %d to %d", what, prose.Quote(text), least, most)
	}
	return n, nil
}
