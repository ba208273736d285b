package picture

import (
	"fmt"
	"slices"
)

// Pane is an area that makes sense by itself, and that fits a phone. A narrow page sets
// the panes one after another, with what lies wholly in each.
type Pane struct {
	Rect
	// Heading, if set, starts a new group of panes. Such a pane has no area.
	Heading string
}

// Pane adds one.
func (p *Picture) Pane(r Rect) { p.Panes = append(p.Panes, Pane{Rect: r}) }

// Group starts a group of panes.
func (p *Picture) Group(heading string) { p.Panes = append(p.Panes, Pane{Heading: heading}) }

// Heading writes a line, which also starts a group of panes.
func (p *Picture) Heading(x, y, width float64, text string) {
	p.Text(x, y, width, text, Note)
	p.Group(text)
}

// Holds reports whether the other area lies in this one.
func (r Rect) Holds(other Rect) bool {
	const slack = 0.01
	return other.X+slack >= r.X && other.Y+slack >= r.Y && other.X+other.W <= r.X+r.W+slack && other.Y+other.H <= r.Y+r.H+slack
}

// Part is an area that shows one fact.
type Part struct {
	Rect
	Fact string
}

// Part notes that the area shows a fact, which the values spell wherever it is drawn.
func (p *Picture) Part(r Rect, fact ...any) {
	p.Parts = append(p.Parts, Part{r, fmt.Sprintln(fact...)})
}

// ChangedSince lists the areas whose facts an earlier picture did not show.
func (p *Picture) ChangedSince(earlier *Picture) (areas []Rect) {
	for _, part := range p.Parts {
		if !slices.ContainsFunc(earlier.Parts, func(old Part) bool { return old.Fact == part.Fact }) {
			areas = append(areas, part.Rect)
		}
	}
	return areas
}
