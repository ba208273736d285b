package auction

import (
	"fmt"

	"longline/env"
	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
	"longline/env/prose"
)

const (
	pageWidth = 720
	rowHeight = 64
	nameWidth = 180
	barHeight = 12
	// lineHeight is that of the line that says what a lot is worth.
	lineHeight = 28
)

// Picture has a row for each seat, and in it a bar for each of its bids.
func (s *state) Picture(viewer int) *Picture {
	p := NewPage(pageWidth, Top+lineHeight+float64(s.Players)*(rowHeight+Gap)+Margin-Gap, s.headline(), s.terms(), s.prompt())
	p.Text(Margin, Top+12, pageWidth-2*Margin, s.stakes(), Body)
	p.Pane(Rect{X: Margin - 4, Y: Top - 6, W: pageWidth - 2*Margin, H: lineHeight})
	width := min(float64(pageWidth-2*Margin-nameWidth)/float64(s.Lots), nameWidth)
	for seat := range s.Players {
		row := Rect{X: Margin, Y: Top + lineHeight + float64(seat)*(rowHeight+Gap), W: pageWidth - 2*Margin, H: rowHeight}
		p.Panel(row, !s.over() && seat == int(s.Seat))
		p.Text(row.X+Gap, row.Y+25, nameWidth-2*Gap, prose.SeatName(seat, viewer, env.Nobody), Title)
		p.Text(row.X+Gap, row.Y+47, nameWidth-2*Gap, s.standing(viewer, seat), Body)
		p.Group("")
		p.Pane(Rect{X: row.X + 4, Y: row.Y + 4, W: nameWidth - 20, H: row.H - 8})
		for lot := range min(int(s.Lot)+1, s.Lots) {
			bar := Rect{X: row.X + nameWidth + float64(lot)*width, Y: row.Y + 37, W: width - 2*Gap, H: barHeight}
			cell, answer := Rect{X: bar.X - 4, Y: row.Y + 8, W: bar.W + 8, H: row.H - 16}, fmt.Sprintf("lot %d: %s", lot+1, s.answer(viewer, seat, lot))
			p.Text(bar.X, row.Y+25, bar.W, answer, Body)
			p.Pane(cell)
			p.Part(cell, seat, answer)
			p.Box(bar, 3, Cloth, "")
			if bid := s.Sales[lot].highestBid(seat); bid > 0 && (seat == viewer || lot < s.shown()) {
				bar.W *= float64(bid) / float64(s.highestBid)
				p.Box(bar, 3, Hue(seat), "")
			}
		}
	}
	return p
}
