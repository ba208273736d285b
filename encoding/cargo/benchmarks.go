package cargo

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"longline/env/boxes"
	"longline/env/prose"
)

// reader takes lines of whole numbers, which a label may follow. After its first error it gives only zeros.
type reader struct {
	rest []byte
	line int
	err  error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s", r.line, fmt.Sprintf(format, args...))
	}
}

func (r *reader) atEnd() bool { return len(bytes.TrimSpace(r.rest)) == 0 }

// next returns the numbers of the next line that is not blank.
func (r *reader) next(what string) (numbers []int) {
	var words []string
	for len(words) == 0 && len(r.rest) > 0 {
		var line []byte
		line, r.rest, _ = bytes.Cut(r.rest, []byte("\n"))
		r.line, words = r.line+1, strings.Fields(string(line))
	}
	if len(words) == 0 {
		r.fail("the file ends before %s", what)
	}
	for _, word := range words {
		if len(numbers) > 0 && unicode.IsLetter([]rune(word)[0]) {
			break
		}
		n, err := strconv.Atoi(word)
		if err != nil || n < 0 {
			r.fail("%s has %s, which is no whole number", what, prose.Quote(word))
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// exactly is next for a line that must have so many.
func (r *reader) exactly(count int, what string) []int {
	numbers := r.next(what)
	if len(numbers) != count {
		r.fail("%s must be %d numbers, and not %d", what, count, len(numbers))
	}
	if r.err != nil {
		return make([]int, count)
	}
	return numbers
}

func (r *reader) count(what string, most int) int {
	n := r.exactly(1, "the number of "+what)[0]
	if n < 1 || n > most {
		r.fail("there are %d %s, but there must be 1 to %d", n, what, most)
		return 0
	}
	return n
}

func (r *reader) sides(numbers ...int) []any {
	for _, side := range numbers {
		if side < 1 || side > boxes.LongestSide {
			r.fail("a side is %d, but must be 1 to %d", side, boxes.LongestSide)
		}
	}
	return list(numbers...)
}

// readBenchmark tells the two forms apart by their third line, which only in thpack has three numbers.
func readBenchmark(text []byte) (instances []any, err error) {
	r, ahead := &reader{rest: text}, reader{rest: text}
	ahead.next("")
	ahead.next("")
	form := ".2bp"
	if len(ahead.next("")) == 3 {
		form, instances = "thpack", r.thpack()
	}
	for form == ".2bp" && r.err == nil && !r.atEnd() {
		instances = append(instances, r.twoBP())
	}
	if r.err != nil {
		return nil, fmt.Errorf("as a %s file: %w", form, r.err)
	}
	return instances, nil
}

// twoBP reads an instance of Berkey and Wang's, or of Martello and Vigo's. Their height is the game's length.
func (r *reader) twoBP() map[string]any {
	class, count := r.exactly(1, "the class")[0], r.count("items", boxes.MostKinds)
	name := fmt.Sprintf("class %d, number %d", class, r.exactly(2, "the instance's numbers")[1])
	container, items := r.sides(r.exactly(2, "the bin's height and width")...), []any{}
	for range count {
		items = append(items, map[string]any{"size": r.sides(r.exactly(2, "an item's height and width")...)})
	}
	return map[string]any{"name": name, "container": container, "items": items}
}

// thpack reads Bischoff and Ratcliff's problems of container loading.
func (r *reader) thpack() (instances []any) {
	const mostProblems = 1 << 20
	count := r.count("problems", mostProblems)
	for len(instances) < count && r.err == nil {
		if numbers := r.next("a problem's number"); len(numbers) > 2 {
			r.fail("a problem must begin with its number and perhaps a seed, and not with %d numbers", len(numbers))
		}
		container, items := r.sides(r.exactly(3, "the container's sides")...), []any{}
		for range r.count("kinds", boxes.MostKinds) {
			n := r.exactly(8, "a kind's number, sides with flags, and count")
			if flags := n[2] | n[4] | n[6]; flags != 1 {
				r.fail("each side's flag must be 0 or 1, and at least one must be 1")
			} else if n[7] > boxes.MostItems {
				r.fail("there are %d items, over the limit of %d", n[7], boxes.MostItems)
			}
			items = append(items, map[string]any{"size": r.sides(n[1], n[3], n[5]), "turn": []any{n[2] == 1, n[4] == 1, n[6] == 1}, "count": int64(n[7])})
		}
		instances = append(instances, map[string]any{"name": fmt.Sprintf("problem %d", len(instances)+1), "container": container, "items": items})
	}
	if r.err == nil && !r.atEnd() {
		r.next("")
		r.fail("the file goes on after the %d problems that it announces", count)
	}
	return instances
}
