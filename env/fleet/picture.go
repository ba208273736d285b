package fleet

import (
	"fmt"
	"slices"

	"longline/env/bitset"
	. "longline/env/picture" //nolint:revive,staticcheck // a drawing reads better without the prefix
	"longline/env/prose"
)

const (
	pageWidth   = 1000
	innerWidth  = pageWidth - 2*Margin
	rowTop      = Top + 16
	playersTop  = rowTop + 124
	playerStep  = 112
	crateColor  = Color("#b9772f")
	premiumHue  = Color("#f0dd8a")
	cardSpacing = 8
)

// bonuses is what each license does, in two short lines.
var bonuses = [licenseKinds][2]string{
	shrimp:       {"licenses and launches", "cost $1 less"},
	cod:          {"two launches a round;", "draw a card after launching"},
	lobster:      {"two hires a round; draw", "cards for captained boats"},
	tuna:         {"keep more cards", "in the draw phase"},
	processing:   {"process crates for $1 each,", "and trade one for cards"},
	crabCaptains: {"allows crab boats;", "1 VP a captain"},
	crabCrates:   {"allows crab boats;", "1 VP per 3 crates on boats"},
	crabVariety:  {"allows crab boats;", "VP for kinds of license"},
	pub:          {"points, and nothing else", ""},
}

func licenseHue(kind int) Color {
	if kind == pub {
		return premiumHue
	}
	return Hue(min(kind, crab))
}

func (s *state) Picture(viewer int) *Picture {
	handTop := playersTop + playerStep*float64(s.players) + 16
	p := NewPage(pageWidth, handTop+108, s.headline(), s.piles(), s.prompt(viewer))
	s.drawRow(p)
	s.drawHand(p, handTop, viewer)
	for seat := range s.players {
		s.drawPlayer(p, Rect{X: Margin, Y: playersTop + playerStep*float64(seat), W: innerWidth, H: playerStep - Gap}, viewer, seat)
	}
	return p
}

// drawCard draws a card with a colored head.
func drawCard(p *Picture, card Rect, name, corner string, hue Color, active bool) {
	p.Panel(card, active)
	p.Pane(card)
	p.Box(Rect{X: card.X + 4, Y: card.Y + 4, W: card.W - 8, H: 28}, 5, hue, "")
	p.Text(card.X+11, card.Y+23, card.W-56, name, Title)
	p.Text(card.X+card.W-11, card.Y+23, 40, corner, Title.Right())
}

func (s *state) drawRow(p *Picture) {
	p.Heading(Margin, rowTop-6, 720, "LICENSES FOR AUCTION: "+s.auctionRule())
	card := Rect{X: Margin, Y: rowTop, W: 172, H: 112}
	for kind, copies := range s.Row {
		for n := range copies {
			license := s.licenses[kind]
			drawCard(p, card, licenseNames[kind], fmt.Sprintf("%d VP", license.VP), licenseHue(kind), s.onSale() && int(s.Lot) == kind && n == 0)
			p.Text(card.X+11, card.Y+53, card.W-20, fmt.Sprintf("minimum bid $%d", license.MinBid), Body)
			p.Text(card.X+11, card.Y+80, card.W-20, bonuses[kind][0], Note)
			p.Text(card.X+11, card.Y+96, card.W-20, bonuses[kind][1], Note)
			p.Button(card, actOpen+kind)
			p.Part(card, "row", kind, n)
			card.X += card.W + cardSpacing
		}
	}
	const left, width = 744.0, pageWidth - Margin - 744.0
	p.Pane(Rect{X: left, Y: Top - 4, W: width, H: 132})
	if s.LastLot > 0 {
		p.Text(left, rowTop-6, width, "LAST LOT: "+s.lastSale(), Note)
		p.Text(left, rowTop+12, width, s.lastBids(), Body)
		p.Part(Rect{X: left - 3, Y: rowTop - 18, W: width + 6, H: 36}, "lot", s.LastLot, s.lastBids())
	}
	if bitset.Sum(s.Gone[:]) > 0 {
		p.Text(left, rowTop+34, width, "LEFT UNSOLD", Note)
		drawChips(p, Rect{X: left, Y: rowTop + 40, W: width, H: 72}, "unsold", 3, s.Gone[:], licenseNames, licenseHue)
	}
}

// drawChips draws a tag for each kind that is present, in so many columns.
func drawChips(p *Picture, in Rect, whose any, cols int, counts []uint8, names []string, hue func(int) Color) {
	kinds := slices.Collect(bitset.Ones(bitset.Present(counts)))
	width, height := in.W/float64(cols), min(24, in.H/float64((len(kinds)+cols-1)/cols))
	for i, kind := range kinds {
		chip := Rect{X: in.X + width*float64(i%cols), Y: in.Y + height*float64(i/cols), W: width - 4, H: height - 3}
		p.Chip(chip, prose.Tally(counts[kind:], names[kind:kind+1]), hue(kind))
		p.Part(chip, whose, names[kind], cols, counts[kind])
	}
}

func (s *state) drawPlayer(p *Picture, in Rect, viewer, seat int) {
	player, x, y := &s.Players[seat], in.X+12, in.Y
	p.Panel(in, seat == int(s.Seat) && s.Decision != over)
	p.Text(x, y+23, 178, prose.SeatName(seat, viewer, int(s.Start)), Title)
	p.Text(x, y+50, 178, fmt.Sprintf("%d VP", player.Score), Style{Size: 21, Color: Accent, Bold: true})
	p.Text(x, y+70, 178, fmt.Sprintf("Cards: %d · Processed crates: %d", player.HandSize, player.Processed), Note)
	p.Text(x, y+91, 178, s.status(viewer, seat), Title)
	p.Part(Rect{X: x - 4, Y: y + 33, W: 80, H: 20}, "score", seat, player.Score)
	if status := s.status(viewer, seat); status != "" {
		p.Part(Rect{X: x - 4, Y: y + 79, W: 150, H: 15}, "status", seat, status)
	}
	p.Part(Rect{X: x - 4, Y: y + 61, W: 182, H: 10}, "cards", seat, player.HandSize, player.Processed)
	p.Group("")
	for _, pane := range [][2]float64{{0, 184}, {470, 172}, {190, 272}, {650, 304}} {
		p.Pane(Rect{X: x + pane[0], Y: y + 4, W: pane[1], H: in.H - 6})
	}
	p.Text(x+190, y+19, 200, "LICENSES", Note)
	drawChips(p, Rect{X: x + 190, Y: y + 26, W: 270, H: 72}, seat, 3, player.Licenses[:], licenseNames, licenseHue)
	p.Text(x+470, y+19, 170, "BOATS LAUNCHED", Note)
	drawChips(p, Rect{X: x + 470, Y: y + 26, W: 170, H: 72}, seat, 2, player.Boats[:], boatNames, Hue)
	p.Text(x+650, y+19, 300, "AT SEA: a flag is a captain, a square a crate", Note)

	boats := bitset.Sum(player.Boats[:])
	cols, n := max(7, (boats+1)/2), 0
	next := func() Rect {
		n++
		return Rect{X: x + 650 + float64((n-1)%cols)*301/float64(cols), Y: y + 26 + float64((n-1)/cols)*37, W: 301/float64(cols) - 4, H: 34}
	}
	for load := fullLoad; load >= 0; load-- {
		for range player.Loads[load] {
			boat := next()
			drawBoat(p, boat, true, load)
			if load > 0 && seat == viewer {
				p.Button(boat, actProcess+load-1)
			}
		}
	}
	for range player.Idle {
		drawBoat(p, next(), false, 0)
	}
	if n > 0 {
		p.Part(Rect{X: x + 648, Y: y + 24, W: float64(min(n, cols)) * 301 / float64(cols), H: float64((n+cols-1)/cols) * 37}, "sea", seat, player.Loads, player.Idle)
	}
}

func drawBoat(p *Picture, in Rect, captained bool, crates int) {
	deck, unit, hull := in.Y+22, in.W/10, Color("#a9b8c4")
	if captained {
		hull = Navy
		p.Box(Rect{X: in.X + 7*unit, Y: in.Y + 2, W: 1.5, H: 20}, 0, Navy, "")
		p.Polygon("#d1453b", in.X+7*unit+1, in.Y+2, in.X+in.W, in.Y+6.5, in.X+7*unit+1, in.Y+11)
	}
	p.Polygon(hull, in.X, deck, in.X+in.W, deck, in.X+8*unit, deck+10, in.X+unit, deck+10)
	for i := range crates {
		p.Box(Rect{X: in.X + unit*(1+2.7*float64(i%2)), Y: deck - 10*float64(1+i/2), W: 2.3 * unit, H: 9}, 1, crateColor, "")
	}
}

func (s *state) drawHand(p *Picture, top float64, viewer int) {
	me := &s.Players[viewer]
	p.Heading(Margin, top-6, innerWidth, fmt.Sprintf("YOUR HAND: you can pay up to $%d", s.funds(me)))
	card := Rect{X: Margin, Y: top, W: (innerWidth+cardSpacing)/(boatKinds+1.0) - cardSpacing, H: 94}
	for kind := range bitset.Ones(me.Hand.kinds()) {
		boat := s.boats[kind]
		drawCard(p, card, boatNames[kind], fmt.Sprintf("× %d", me.Hand[kind]), Hue(kind), false)
		p.Text(card.X+11, card.Y+53, card.W-20, fmt.Sprintf("pays $%d", boat.Cash), Title)
		p.Text(card.X+11, card.Y+71, card.W-20, fmt.Sprintf("launch $%d for %d VP", boat.Cost, boat.VP), Note)
		p.Text(card.X+11, card.Y+86, card.W-20, []string{"no license for it", "licensed"}[me.licensed()>>kind&1], Note)
		p.Button(card, actPay+kind, actLaunch+kind, actHire+kind, actDiscard+kind)
		p.Part(card, "hand", kind, me.Hand[kind])
		card.X += card.W + cardSpacing
	}
	if me.Processed > 0 {
		drawCard(p, card, "crates", fmt.Sprintf("× %d", me.Processed), Line, false)
		p.Text(card.X+11, card.Y+53, card.W-20, "pays $1", Title)
		p.Text(card.X+11, card.Y+71, card.W-20, "or trade for cards", Note)
		p.Button(card, actPayCrate, actTrade)
		p.Part(card, "crates", me.Processed)
	}
}
