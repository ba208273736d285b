package backpack

import (
	"fmt"

	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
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
	p.Heading(Margin, top-8, boardSide, "BOARD")
	p.Pane(Rect{X: Margin, Y: top, W: boardSide, H: boardSide})
	for i := range b.squares.All() {
		p.Box(Rect{X: x + float64(i%b.Cols)*side, Y: y + float64(i/b.Cols)*side, W: side, H: side}, 0, Paper, Line)
	}
	for i := range int(s.Next) {
		if at := s.spot(i); at.Pose != nil {
			row, col := float64(at.Anchor/b.Cols), float64(at.Anchor%b.Cols)
			box := Rect{X: x + col*side, Y: y + row*side, W: float64(at.Box.Cols) * side, H: float64(at.Box.Rows) * side}
			p.Squares(box.X, box.Y, side, at.Box.Rows, at.Box.Cols, s.piece(i).Oriented(at.Orientation).Has, Hue(s.number(i)))
			p.Part(box, i)
		}
	}
	if s.Next == s.Count {
		return p
	}
	if next := int(s.Next); !s.picking() {
		p.Target = &Target{X: Margin, Y: top, Square: side, Shape: s.piece(next).Lines(), Color: Hue(s.number(next))}
	}
	s.drawCards(p, top)
	return p
}

// drawCards gives each piece in view a card. They grow as the pieces get fewer, once they would be small.
func (s *state) drawCards(p *Picture, top float64) {
	order := "in order"
	if s.picking() {
		order = "with (number) and worth"
	}
	p.Heading(cardsLeft, top-8, boardSide, "PIECES, "+order+": one with an arrow may not be turned")
	cols := 3
	for cols*cols < max(min(s.slots, smallPieces), s.inView()-int(s.Next)) {
		cols++
	}
	width, height := float64(pageWidth-Margin-cardsLeft+Gap)/float64(cols), float64(boardSide+Gap)/float64(cols)
	scale := min(6/float64(cols), 1) // of the margins
	for i := int(s.Next); i < s.inView(); i++ {
		slot, piece := i-int(s.Next), s.piece(i)
		card := Rect{X: cardsLeft + float64(slot%cols)*width, Y: top + float64(slot/cols)*height, W: width - Gap*scale, H: height - Gap*scale}
		p.Panel(card, slot == 0 && !s.picking())
		p.Piece(Rect{X: card.X + 10*scale, Y: card.Y + 8*scale, W: card.W - 20*scale, H: card.H - 32*scale}, 26, piece.Rows, piece.Cols, piece.Has, Hue(s.number(i)))
		caption := s.caption(i)
		if scale < 1 {
			caption = fmt.Sprintf("%s: %d", s.letter(i), s.pieces[i].Value)
		}
		if scale < 1 && s.picking() {
			caption = fmt.Sprintf("(%d) %d", slot, s.pieces[i].Value)
		}
		p.Text(card.X+card.W/2, card.Y+card.H-9*scale, card.W-8*scale, caption, Body.Centered())
		p.Pane(card)
		if piece.Arrow {
			p.Arrow(card.X+12*scale, card.Y+8*scale)
		}
		if s.picking() && i < s.pickable() {
			p.Button(card, s.firstPick()+slot)
		}
	}
}
