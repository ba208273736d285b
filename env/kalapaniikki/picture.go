package kalapaniikki

import (
	"fmt"

	"longline/env"
	"longline/env/bitset"
	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
	"longline/env/polyomino"
	"longline/env/prose"
)

const (
	pageWidth   = 1000
	pageHeight  = 812
	innerWidth  = pageWidth - 2*Margin
	offersTop   = Top + 16
	lakesTop    = offersTop + 128
	playersTop  = lakesTop + 104
	squareSide  = 34
	phoneWidth  = 360
	closedColor = Color("#3d4c5a")
)

var gearColors = [...]Color{drill: "#7b8794", rod: "#a9805b"}

func (s *state) Picture(viewer int) *Picture {
	p := NewPage(pageWidth, pageHeight, s.headline(), s.piles(), s.prompt(viewer))
	s.drawQuests(p)
	s.drawShop(p)
	if s.Decision <= draftingRod {
		p.Heading(Margin, lakesTop-6, innerWidth, "STARTER GEAR")
		s.rules.drawGearRow(p, Rect{X: Margin, Y: lakesTop, W: innerWidth, H: 92}, env.Nobody, s.undrafted(drill)|s.undrafted(rod), nil, true)
	} else {
		s.drawLakes(p, viewer)
	}
	width := (innerWidth - Gap*float64(s.rules.Players-1)) / float64(s.rules.Players)
	for i := range s.rules.Players {
		seat := (viewer + i) % s.rules.Players // on a phone, its own comes first
		s.drawPlayer(p, Rect{X: Margin + float64(seat)*(width+Gap), Y: playersTop, W: width, H: pageHeight - playersTop - Margin}, viewer, seat)
	}
	return p
}

func drawPiece(p *Picture, in Rect, piece *polyomino.Piece, fill Color) {
	p.Piece(in, 14, piece.Rows, piece.Cols, piece.Has, fill)
}

func (r *rules) gearColor(gear int) Color { return gearColors[r.kinds[rod]>>gear&1] }

func (s *state) drawQuests(p *Picture) {
	r, x := s.rules, float64(Margin)
	p.Heading(x, offersTop-6, innerWidth, "QUESTS: hand in the fish at the market")
	for quest := range bitset.Ones(s.Open) {
		card := Rect{X: x, Y: offersTop, W: 156, H: 104}
		p.Panel(card, false)
		p.Text(x+8, card.Y+20, 100, r.questNames[quest], Title)
		p.Text(x+card.W-8, card.Y+20, 38, fmt.Sprintf("%d VP", r.Content.Quests[quest].VP), Style{Size: 14, Color: Accent, Bold: true}.Right())
		wanted := r.needs[quest].species()
		y, step := card.Y+28, min(24, 72/float64(bitset.Count(wanted)))
		for species := range bitset.Ones(wanted) {
			p.Chip(Rect{X: x + 8, Y: y, W: card.W - 16, H: step - 2}, fmt.Sprintf("%d × %s", r.needs[quest][species], r.fishNames[species]), Hue(species))
			y += step
		}
		p.Button(card, r.act.quest+quest)
		p.Pane(card)
		p.Part(card, "quest", quest)
		x += card.W + 8
	}
}

func (s *state) drawShop(p *Picture) {
	const width = 308
	r, x := s.rules, float64(pageWidth-Margin-width)
	p.Heading(x, offersTop-6, width, "SHOP: any four fish buy gear or a closed slot")
	for item := range bitset.Ones(uint64(s.Shop)) {
		card := Rect{X: x, Y: offersTop, W: (width - 16) / shopSize, H: 104}
		r.drawGear(p, card, int(r.forSale[item]), s.Due > 0 && int(s.Buying) == item)
		p.Button(card, r.act.buy+item)
		p.Part(card, "shop", item)
		x += card.W + 8
	}
}

func (r *rules) drawGear(p *Picture, card Rect, gear int, active bool) {
	p.Panel(card, active)
	p.Pane(card)
	drawPiece(p, Rect{X: card.X + 4, Y: card.Y + 5, W: card.W - 8, H: card.H - 36}, &r.gear[gear], r.gearColor(gear))
	p.Text(card.X+card.W/2, card.Y+card.H-18, card.W-6, r.gearNames[gear], Body.Centered())
	p.Text(card.X+card.W/2, card.Y+card.H-5, card.W-6, r.Content.Gear[gear].Kind, Note.Centered())
}

func (r *rules) drawGearRow(p *Picture, in Rect, owner int, set uint32, today *trip, clickable bool) {
	step := min(120, (in.W+6)/float64(bitset.Count(set)))
	for gear := range bitset.Ones(uint64(set)) {
		card := Rect{X: in.X, Y: in.Y, W: step - 6, H: in.H}
		r.drawGear(p, card, gear, today != nil && int(today.Gear[r.kinds[rod]>>gear&1]) == gear+1)
		p.Part(card, "gear", owner, gear)
		in.X += step
		if clickable {
			p.Button(card, r.act.take+gear)
		}
	}
}

func (s *state) drawLakes(p *Picture, viewer int) {
	r := s.rules
	p.Heading(Margin, lakesTop-6, innerWidth, "LAKES: the cards in each deck")
	step := min((innerWidth+Gap)/float64(len(r.decks)), phoneWidth)
	for lake, deck := range r.decks {
		card := Rect{X: Margin + float64(lake)*step, Y: lakesTop, W: step - Gap, H: 92}
		p.Panel(card, int(s.Players[viewer].Trip.Lake) == lake+1)
		p.Text(card.X+8, card.Y+20, card.W-16, r.lakeNames[lake], Title)
		var counts stock
		for species := range r.fishNames {
			counts[species] = deck[2*species] | deck[2*species+1]
		}
		x, width := card.X+4, (card.W-8)/float64(bitset.Count(bitset.Present(counts[:])))
		for species := range bitset.Ones(bitset.Present(counts[:])) {
			p.Piece(Rect{X: x + 3, Y: card.Y + 28, W: width - 6, H: 30}, 11, r.cards[2*species].Rows, r.cards[2*species].Cols, r.cards[2*species].Has, Hue(species))
			p.Text(x+width/2, card.Y+72, width-2, r.fishNames[species], Style{Size: 12, Color: Ink}.Centered())
			p.Text(x+width/2, card.Y+86, width-2, fmt.Sprintf("× %d", bitset.Sum(deck[2*species:2*species+2])), Note.Centered())
			x += width
		}
		p.Button(card, r.act.lake+lake)
		p.Pane(card)
	}
}

func (s *state) drawPlayer(p *Picture, in Rect, viewer, seat int) {
	r, player, t := s.rules, &s.Players[seat], s.tripSeenBy(viewer, seat)
	p.Panel(in, seat == int(s.Seat) && s.Decision != over)
	x, width := in.X+12, in.W-24
	narrow := min(width, phoneWidth)
	p.Group("")
	p.Pane(Rect{X: x, Y: in.Y + 4, W: narrow, H: 226})
	p.Part(Rect{X: x + narrow - 52, Y: in.Y + 6, W: 56, H: 24}, "score", seat, player.VP)
	p.Text(x, in.Y+24, narrow-60, prose.SeatName(seat, viewer, int(s.Start)), Title)
	p.Text(x+narrow, in.Y+24, 56, fmt.Sprintf("%d VP", player.VP), Style{Size: 17, Color: Accent, Bold: true}.Right())
	where := "BACKPACK"
	if t.Lake > 0 {
		where += " at " + r.lakeNames[t.Lake-1]
	} else if seat != viewer && s.fishing() {
		where += ": unseen until the catch"
	}
	p.Text(x, in.Y+46, narrow, where, Note)
	s.drawBackpack(p, x, in.Y+54, viewer, seat)
	for i := 0; i < cardsADay && t.Cards[i] > 0; i++ {
		card := Rect{X: x + side*squareSide + 10, Y: in.Y + 54 + float64(i)*58, W: min(width-side*squareSide-10, 150), H: 53}
		piece, current := r.piece(&t, firstFish+i), s.toPlace(viewer) != nil && s.placing() == firstFish+i
		p.Panel(card, current)
		drawPiece(p, Rect{X: card.X + 20, Y: card.Y + 5, W: card.W - 40, H: 28}, piece, Hue(t.species(i)))
		name := r.fishNames[t.species(i)]
		if decided := !s.fishing() || seat != int(s.Seat) || s.Decision > placingFish+decision(i); decided && t.Packed[firstFish+i] == 0 {
			name += ", let go"
		}
		p.Text(card.X+card.W/2, card.Y+47, card.W-8, name, Body.Centered())
		if piece.Arrow {
			p.Arrow(card.X+11, card.Y+7)
		}
		p.Part(card, "card", seat, s.Day, i, name)
	}
	p.Text(x, in.Y+246, width, "GEAR", Note)
	r.drawGearRow(p, Rect{X: x, Y: in.Y + 254, W: width, H: 80}, seat, player.Owned, &t, seat == viewer)
	p.Text(x, in.Y+356, narrow, "FISH KEPT, by day: they spoil after 5", Note)
	s.drawBoard(p, Rect{X: x, Y: in.Y + 364, W: narrow, H: 102}, seat, seat == viewer)
	p.Pane(Rect{X: x, Y: in.Y + 342, W: narrow, H: 126})
}

func (s *state) drawBackpack(p *Picture, x, y float64, viewer, seat int) {
	r, t := s.rules, s.tripSeenBy(viewer, seat)
	for i := range squares {
		square := Rect{X: x + float64(i%side)*squareSide, Y: y + float64(i/side)*squareSide, W: squareSide, H: squareSide}
		if usable(s.Players[seat].Slots)>>i&1 != 0 {
			p.Box(square, 0, Cloth, Line)
			p.Part(square, "slot", seat, i)
			continue
		}
		p.Box(square, 0, closedColor, Line)
		p.Text(square.X+squareSide/2, square.Y+21, squareSide-4, "closed", Style{Size: 9.5, Color: Mist}.Centered())
		if seat == viewer {
			p.Button(square, r.act.slot+i)
		}
	}
	color := func(i int) Color {
		if i < firstFish {
			return gearColors[i]
		}
		return Hue(t.species(i - firstFish))
	}
	for i, cells := range t.Packed {
		if cells != 0 {
			p.Squares(x, y, squareSide, side, side, backpack.Of(polyomino.Set{uint64(cells)}).Has, color(i))
		}
	}
	if piece := s.toPlace(viewer); piece != nil && seat == viewer {
		p.Target = &Target{X: x, Y: y, Square: squareSide, Shape: piece.Lines(), Color: color(s.placing())}
	}
}

func (s *state) drawBoard(p *Picture, in Rect, seat int, clickable bool) {
	r, owner, step := s.rules, &s.Players[seat], (in.W+4)/freshDays
	for age := range freshDays {
		slot := Rect{X: in.X + float64(age)*step, Y: in.Y, W: step - 4, H: in.H}
		p.Box(slot, 6, Cloth, "")
		p.Text(slot.X+slot.W/2, slot.Y+15, slot.W, fmt.Sprint(age+1), Note.Centered())
		chip := Rect{X: slot.X + 2, Y: slot.Y + 22, W: slot.W - 4, H: 23}
		for species, n := range r.row(owner, age) {
			for range n {
				p.Chip(chip, r.fishNames[species], Hue(species))
				p.Part(chip, "fish", seat, int(s.Day)-age, species)
				if clickable {
					p.Button(chip, r.act.pay+species)
				}
				chip.Y += 26
			}
		}
	}
}
