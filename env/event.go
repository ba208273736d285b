package env

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"longline/env/bitset"
	"longline/env/prose"
)

// Event is something that happened in a game. Its kind says who saw it, and what its numbers mean.
// Snapshots store it by its fields' names, and a kind by its number, so a new kind goes last.
type Event struct {
	Kind uint8
	// Seat is who it happened to, or Nobody.
	Seat         int8
	What, Amount int16
	// Forced is set if the event is a move, and its seat had no other. Only that seat may know it.
	Forced bool
}

// Unseen stands for the numbers of another seat's face-down event.
const Unseen = -1

// EventKind is one sort of event. Everybody sees all of it, unless it is private or face down.
type EventKind struct {
	Name string
	// Text says it in words, with {seat}, {what} and {amount} for its parts. What is in brackets is left out if the amount is 0.
	Text string
	// Names spells What, unless that is a plain number.
	Names []string
	// Choice is set if it tells of a move that its seat makes.
	Choice bool
	// Private is set if only its seat sees it happen.
	Private bool
	// FaceDown, if set, is what the other seats are told: they see it happen, but not its numbers.
	FaceDown string
}

// Log is a game's events, in order.
type Log []Event

// Tell notes an event if anybody is listening. Every rule has the Chance at hand, so that carries the log.
func (c *Chance) Tell(kind uint8, seat, what, amount int) {
	if c.Log != nil {
		*c.Log = append(*c.Log, Event{Kind: kind, Seat: int8(seat), What: int16(what), Amount: int16(amount)})
	}
}

// Seen yields the events that the seat saw, as it saw them.
func (g *Game) Seen(events []Event, seat int) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		for _, e := range events {
			if int(e.Seat) != seat {
				kind := &g.EventKinds[e.Kind]
				if kind.Private {
					continue
				}
				if kind.FaceDown != "" {
					e.What, e.Amount = Unseen, Unseen
				}
				e.Forced = false
			}
			if !yield(e) {
				return
			}
		}
	}
}

// Say spells an event for a seat that has seen it so.
func (g *Game) Say(e Event, viewer int) string {
	var b strings.Builder
	g.say(&b, e, viewer)
	return b.String()
}

func (g *Game) say(b *strings.Builder, e Event, viewer int) {
	kind := &g.EventKinds[e.Kind]
	text := kind.Text
	if e.What == Unseen {
		text = kind.FaceDown
	}
	for at := strings.IndexAny(text, "{[]"); at >= 0; at = strings.IndexAny(text, "{[]") {
		b.WriteString(text[:at])
		mark, part := text[at], ""
		text = text[at+1:]
		if mark == '{' {
			part, text, _ = strings.Cut(text, "}")
			b.WriteString(g.spell(e, part, viewer))
		} else if mark == '[' && e.Amount == 0 {
			_, text, _ = strings.Cut(text, "]")
		}
	}
	b.WriteString(text)
	if e.Forced {
		b.WriteString(" That was the only legal move.")
	}
}

// spell puts the event's seat, what or amount into words.
func (g *Game) spell(e Event, part string, viewer int) string {
	switch names := g.EventKinds[e.Kind].Names; {
	case part == "seat" && g.Players > 1:
		return prose.SeatName(int(e.Seat), viewer, Nobody)
	case part == "seat":
		return "Seat 0"
	case part == "amount":
		return strconv.Itoa(int(e.Amount))
	case names != nil:
		return names[e.What]
	}
	return strconv.Itoa(int(e.What))
}

// Tell spells the events that the seat saw.
func (g *Game) Tell(events []Event, seat int) []string {
	lines := []string{}
	for e := range g.Seen(events, seat) {
		lines = append(lines, g.Say(e, seat))
	}
	return lines
}

// Fits reports whether every event is one that the game could have told.
func (l Log) Fits(g *Game) bool {
	return !slices.ContainsFunc(l, func(e Event) bool {
		if int(e.Kind) >= len(g.EventKinds) || e.Seat < Nobody || int(e.Seat) >= g.Players || e.What < Unseen {
			return true
		}
		names := g.EventKinds[e.Kind].Names
		return names != nil && int(e.What) >= len(names)
	})
}

// EventColumns are those of a row of events, as learners get them.
var EventColumns = [...]string{"env", "ended", "kind", "seat", "what", "amount"}

// AppendRows adds a row for each of an env's events that the seat saw. Ended is set if their episode is over.
func (g *Game) AppendRows(rows []int16, events []Event, seat, index int, ended bool) []int16 {
	for e := range g.Seen(events, seat) {
		rows = append(rows, int16(index), int16(bitset.Bit(ended)), int16(e.Kind), int16(e.Seat), e.What, e.Amount)
	}
	return rows
}

// EventSpec tells a client how to read rows of events. All lists but Columns have an entry for each kind.
type EventSpec struct {
	Columns []string   `json:"columns"`
	Kinds   []string   `json:"kinds"`
	Texts   []string   `json:"texts" doc:"what each kind says of the seat, what and amount; brackets hold what goes without saying if the amount is 0"`
	SeenBy  []string   `json:"seen_by" doc:"who sees each kind"`
	Names   [][]string `json:"names" doc:"by kind, the name of each value of what; none if it is a number"`
}

// DescribeEvents returns the spec of these kinds.
func DescribeEvents(kinds []EventKind) EventSpec {
	spec := EventSpec{Columns: EventColumns[:]}
	for _, kind := range kinds {
		spec.Kinds, spec.Texts = append(spec.Kinds, kind.Name), append(spec.Texts, kind.Text)
		seenBy := "all"
		if kind.Private {
			seenBy = "its seat"
		} else if kind.FaceDown != "" {
			seenBy = "all, but face down"
		}
		spec.SeenBy = append(spec.SeenBy, seenBy)
		spec.Names = append(spec.Names, append([]string{}, kind.Names...))
	}
	return spec
}
