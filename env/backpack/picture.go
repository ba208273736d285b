package backpack

import (
	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
	"longline/env/polyomino"
)

const (
	pageWidth  = 1000
	pageHeight = 560
	boardSide  = 440
	cardsLeft  = Margin + boardSide + 2*Gap
)

func (s *state) Picture(int) *Picture {
	p := NewPage(pageWidth, pageHeight, s.headline(), s.piles(), s.prompt())
	b, top := s.board(), Top+20.0
	side := min(boardSide/float64(max(s.page.Rows, s.page.Cols)), 88)
	x, y := Margin+float64(b.Left)*side, top+float64(b.Top)*side
	p.Text(Margin, top-8, boardSide, "BOARD", Note)
	for i := range b.Rows * b.Cols {
		if b.Cells>>i&1 != 0 {
			p.Box(Rect{X: x + float64(i%b.Cols)*side, Y: y + float64(i/b.Cols)*side, W: side, H: side}, 0, Paper, Line)
		}
	}
	for i := range int(s.Next) {
		p.Squares(x, y, side, b.Rows, b.Cols, polyomino.Shape{Grid: b.Grid, Cells: s.covered(i)}.Has, Hue(i))
	}
	if s.Next == s.Count {
		return p
	}
	p.Target = &Target{X: Margin, Y: top, Square: side, Shape: s.piece(int(s.Next)).Lines(), Color: Hue(int(s.Next))}

	p.Text(cardsLeft, top-8, boardSide, "PIECES, in order: one with an arrow may be mirrored but not turned", Note)
	cols := 3
	for cols*cols < s.slots {
		cols++
	}
	width, height := float64(pageWidth-Margin-cardsLeft+Gap)/float64(cols), float64(boardSide+Gap)/float64(cols)
	for i := int(s.Next); i < s.inView(); i++ {
		slot, piece := i-int(s.Next), s.piece(i)
		card := Rect{X: cardsLeft + float64(slot%cols)*width, Y: top + float64(slot/cols)*height, W: width - Gap, H: height - Gap}
		p.Panel(card, slot == 0)
		p.Piece(Rect{X: card.X + 10, Y: card.Y + 8, W: card.W - 20, H: card.H - 32}, 26, piece.Rows, piece.Cols, piece.Has, Hue(i))
		p.Text(card.X+card.W/2, card.Y+card.H-9, card.W-8, polyomino.Letter(i)+": "+s.caption(i), Body.Centered())
		if piece.Arrow {
			p.Arrow(card.X+12, card.Y+8)
		}
	}
	return p
}
