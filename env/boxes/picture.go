package boxes

import (
	"fmt"
	"math"
	"slices"

	"longline/env"
	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
)

const (
	pageWidth = 720
	stageSide = 380
)

// Picture has the open container, and beside it the items in view.
func (s *state) Picture(int) *Picture {
	p := NewPage(pageWidth, Top+stageSide+Margin, s.headline(), s.standing(), s.prompt())
	stage := Rect{X: Margin, Y: Top, W: stageSide, H: stageSide}
	p.Panel(stage, false)
	p.Group("")
	p.Pane(stage)
	c := newCamera(within(stage), s.shown(), s.flat)
	c.draw(p, s.inside(), s.log[s.Closed:])
	if !s.Over && !s.picking() {
		p.Target = &Target{X: stage.X, Y: stage.Y, Square: stageSide, Color: Hue(s.inHand())}
		legal := env.NewMask(s.firstPick)
		s.Legal(legal)
		for action := range legal.All() {
			p.Spots = append(p.Spots, Spot{Action: action, Place: (action - 1) / s.turns, Faces: c.faces(s.boxOf(action))})
		}
	}
	s.drawInView(p, Rect{X: stage.X + stage.W + Gap, Y: Top, W: pageWidth - stageSide - Gap - 2*Margin, H: stageSide})
	return p
}

func within(r Rect) Rect { return Rect{X: r.X + Gap, Y: r.Y + Gap, W: r.W - 2*Gap, H: r.H - 2*Gap} }

// shown is the container. Of a strip it is the length that is used, and room for what is in view.
func (s *state) shown() vec {
	if s.goal != Strip {
		return s.Container
	}
	more := 0
	for kind := range s.inView() {
		more = max(more, slices.Max(s.sides(s.sizes[kind])))
	}
	return s.Container.with(x, min(int(s.Length)+more, longest))
}

// drawInView gives each kind a tag. The more there are, the less a tag says.
func (s *state) drawInView(p *Picture, area Rect) {
	const mostRows = 16
	p.Heading(area.X, area.Y+14, area.W, "In view")
	area.Y, area.H = area.Y+24, area.H-24
	p.Pane(area)
	columns, slot := (s.slots+mostRows-1)/mostRows, 0
	width, height := area.W/float64(columns), area.H/mostRows
	for kind, count := range s.inView() {
		tag := Rect{X: area.X + float64(slot%columns)*width, Y: area.Y + float64(slot/columns)*height, W: width - 2, H: height - 3}
		if !s.Over && !s.picking() && kind == s.inHand() {
			p.Box(Rect{X: tag.X - 2, Y: tag.Y - 2, W: tag.W + 4, H: tag.H + 4}, 6, Accent, "")
		}
		switch {
		case columns == 1:
			p.Chip(tag, s.describeKind(kind, count), Hue(kind))
		case columns <= 4:
			p.Chip(tag, s.spell(s.sizes[kind]), Hue(kind))
		default:
			p.Chip(tag, fmt.Sprint(kind), Hue(kind))
		}
		if s.picks {
			p.Button(tag, s.firstPick+slot)
		}
		slot++
	}
}

// Sheet draws all the containers of a state of this game, with a key to the colors of its first kinds.
func Sheet(st env.State) *Picture {
	const width, keyColumns, keyHeight, mostInKey, captionHeight = 1000, 4, 24, 16, 18
	s := st.(*state)
	bins, kinds := max(int(s.Bins), 1), min(int(s.Kinds), mostInKey)
	columns := int(math.Ceil(math.Sqrt(float64(bins))))
	side := float64(width-2*Margin) / float64(columns)
	height, keyTop := 0.7*side+captionHeight, Top+float64((bins+columns-1)/columns)*(0.7*side+captionHeight)
	p := NewPage(width, keyTop+float64((kinds+keyColumns-1)/keyColumns)*keyHeight+Margin, s.headline(), s.standing(), s.Explain().Reason)
	for bin, first := 0, 0; bin < bins; bin++ {
		end := first
		for end < int(s.Placed) && int(s.log[end].bin) == bin {
			end++
		}
		panel := Rect{X: Margin + float64(bin%columns)*side, Y: Top + float64(bin/columns)*height, W: side - 4, H: height - 4}
		p.Panel(panel, false)
		p.Text(panel.X+4, panel.Y+panel.H-5, panel.W-8, fmt.Sprintf("Container %d", bin+1), Note)
		newCamera(Rect{X: panel.X + 4, Y: panel.Y + 4, W: panel.W - 8, H: panel.H - captionHeight - 4}, s.shown(), s.flat).draw(p, s.boxes[first:end], s.log[first:])
		first = end
	}
	for kind := range kinds {
		tag := float64(width-2*Margin) / keyColumns
		p.Chip(Rect{X: Margin + float64(kind%keyColumns)*tag, Y: keyTop + float64(kind/keyColumns)*keyHeight, W: tag - 4, H: keyHeight - 4}, s.describeKind(kind, 1), Hue(kind))
	}
	return p
}
