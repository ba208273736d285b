package kalapaniikki

import (
	"fmt"
	"strconv"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	r := s.rules
	var b strings.Builder
	b.Grow(2048)
	b.WriteString(s.headline() + "\n" + s.piles() + "\nOpen quests:\n")
	for quest := range bitset.Ones(s.Open) {
		b.WriteString("  " + r.questNames[quest] + " (" + strconv.Itoa(r.Content.Quests[quest].VP) + " VP): " + prose.Tally(r.needs[quest][:], r.fishNames) + "\n")
	}
	b.WriteString("Shop, four fish each:\n")
	r.writeGear(&b, s.shopGear())
	if s.Decision <= draftingRod {
		b.WriteString("Starter gear:\n")
		r.writeGear(&b, s.undrafted(drill)|s.undrafted(rod))
	}
	for seat := range r.Players {
		s.writeSeat(&b, viewer, seat)
	}
	b.WriteString("\n" + s.prompt(viewer) + "\n")
	if piece := s.toPlace(viewer); piece != nil {
		b.WriteString(piece.DrawPoses(polyomino.Set{s.mover().free()}))
	}
	return b.String()
}

func (s *state) writeSeat(b *strings.Builder, viewer, seat int) {
	r, p, t := s.rules, &s.Players[seat], s.tripSeenBy(viewer, seat)
	b.WriteString("\n" + prose.SeatName(seat, viewer, int(s.Start)) + ": " + strconv.Itoa(int(p.VP)) + " VP\n")
	r.writeGear(b, p.Owned)
	b.WriteString("  fish kept: " + prose.Tally(p.Stock[:], r.fishNames) + "\n")
	for age := range freshDays {
		if row := r.row(p, age); bitset.Sum(row) > 0 {
			b.WriteString("    good for " + prose.Count(freshDays-age, "market") + ", today's included: " + prose.Tally(row, r.fishNames) + "\n")
		}
	}
	if t.Lake > 0 {
		b.WriteString("  today's lake: " + r.lakeNames[t.Lake-1] + "\n")
	}
	if seat != viewer && t.Lake == 0 {
		b.WriteString("  has opened " + strconv.Itoa(bitset.Count(p.Slots)) + " of 5 slots\n")
		return
	}
	blocks := [][]string{append([]string{"backpack"}, polyomino.Numbered(backpackLines(p.Slots, &t))...)}
	for i := 0; i < cardsADay && t.Cards[i] > 0; i++ {
		piece := r.piece(&t, firstFish+i)
		label := "fish " + strconv.Itoa(i+1) + ": " + r.fishNames[t.species(i)] + prose.If(piece.Arrow, "^")
		blocks = append(blocks, append([]string{label}, piece.Lines()...))
	}
	b.WriteString(prose.SideBySide(blocks...))
}

// backpackLines shows closed slots as x, the drill as D, the rod as R and fish by number.
func backpackLines(slots uint8, t *trip) []string {
	return backpack.Lines(func(row, col int) rune {
		square := backpack.Square(row, col)
		for i, cells := range t.Packed {
			if uint64(cells)&square != 0 {
				return rune("DR123"[i])
			}
		}
		return rune("x."[bitset.Bit(usable(slots)&square != 0)])
	})
}

// writeGear gives each piece a line, with its shape row by row.
func (r *rules) writeGear(b *strings.Builder, set uint32) {
	for gear := range bitset.Ones(uint64(set)) {
		b.WriteString("  " + r.gearNames[gear] + " (" + r.Content.Gear[gear].Kind + "): " + strings.Join(r.gear[gear].Lines(), "/") + "\n")
	}
}

func (s *state) shopGear() (set uint32) {
	for item := range bitset.Ones(uint64(s.Shop)) {
		set |= 1 << s.rules.forSale[item]
	}
	return set
}

// tripSeenBy is empty for another's trip before the catch.
func (s *state) tripSeenBy(viewer, seat int) trip {
	if seat != viewer && s.fishing() {
		return trip{}
	}
	return s.Players[seat].Trip
}

func (s *state) headline() string {
	return fmt.Sprintf("Kalapaniikki, day %d of %d", s.Day, s.rules.MaxDays)
}

func (s *state) piles() string {
	return fmt.Sprintf("%d VP wins · Quests to come: %d · Shop gear to come: %d", s.rules.TargetVP, bitset.Count(s.QuestDeck), bitset.Count(s.ShopDeck))
}

// toPlace is the piece that the viewer is to place, or nil.
func (s *state) toPlace(viewer int) *polyomino.Piece {
	if viewer != int(s.Seat) || s.Decision < placingDrill || s.Decision >= marketing {
		return nil
	}
	return s.rules.piece(&s.mover().Trip, s.placing())
}

// prompt says who is to decide what.
func (s *state) prompt(viewer int) string {
	r, t := s.rules, &s.mover().Trip
	task := "choose a lake"
	switch d := s.Decision; {
	case d == over:
		return prose.Ending(s.Outcome().Winners.List())
	case s.fishing() && viewer != int(s.Seat):
		return fmt.Sprintf("Seat %d is out fishing.", s.Seat)
	case d <= draftingRod:
		task = "take a starter " + []string{"drill", "rod"}[d-draftingDrill]
	case d == takingDrill || d == takingRod:
		task = "choose today's " + []string{"drill", "rod"}[d-takingDrill]
	case d == placingDrill || d == placingRod:
		task = "pack the " + r.gearNames[t.Gear[s.placing()]-1]
	case d == marketing:
		task = "hand in a quest, buy gear or a slot, or pass"
	case d == paying:
		task = fmt.Sprintf("pay %d more fish", s.Due)
	case d >= placingFish:
		task = fmt.Sprintf("pack fish %d, the %s, or pass it up", s.placing()-firstFish+1, r.fishNames[t.species(s.placing()-firstFish)])
		if s.toPlace(viewer).Arrow {
			task += " (it has an arrow: mirror it, but do not turn it)"
		}
	}
	return fmt.Sprintf("Seat %d to %s.", s.Seat, task)
}

func (s *state) Label(action int) string {
	switch r := s.rules; {
	case action == env.Pass && s.Decision == marketing:
		return "Leave the market"
	case action == env.Pass:
		return "Let this fish go"
	case action < r.act.take:
		return "Fish at " + r.lakeNames[action-r.act.lake]
	case action < r.act.buy:
		return "Take the " + r.gearNames[action-r.act.take]
	case action < r.act.slot:
		return "Buy the " + r.gearNames[r.forSale[action-r.act.buy]]
	case action < r.act.quest:
		return fmt.Sprintf("Open the %s slot", [side]string{"first", "second", "third", "fourth", "fifth"}[action-r.act.slot])
	case action < r.act.pay:
		return fmt.Sprintf("Hand in %s for %d VP", r.questNames[action-r.act.quest], r.Content.Quests[action-r.act.quest].VP)
	case action < r.act.place:
		return "Pay with " + r.fishNames[action-r.act.pay]
	default:
		return backpack.Label(action - r.act.place)
	}
}

func (s *state) Explain() env.Ending {
	r := s.rules
	e := env.Ending{Parts: []env.ScorePart{{Name: "VP from quests", Points: s.Scores()}}}
	e.Reason = fmt.Sprintf("Seat %d was the first to reach %d VP, on day %d.", s.Seat, r.TargetVP, s.Day)
	if s.Outcome().Winners == 0 {
		e.Reason = fmt.Sprintf("Day %d was the last, and nobody reached %d VP.", r.MaxDays, r.TargetVP)
	}
	return e
}
