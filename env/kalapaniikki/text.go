package kalapaniikki

import (
	"fmt"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	r := s.rules
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\nQuests:\n", s.headline(), s.piles())
	for quest := range bitset.Ones(s.Open) {
		fmt.Fprintf(&b, "  %s (%d VP): %s\n", r.questNames[quest], r.Content.Quests[quest].VP, prose.Tally(r.needs[quest][:], r.fishNames))
	}
	fmt.Fprintf(&b, "Shop, four fish each:\n%s", r.gearText(s.shopGear()))
	if s.Decision <= draftingRod {
		fmt.Fprintf(&b, "Starter gear:\n%s", r.gearText(s.undrafted(drill)|s.undrafted(rod)))
	}
	for seat := range r.Players {
		p, t := &s.Players[seat], s.tripSeenBy(viewer, seat)
		fmt.Fprintf(&b, "\n%s: %d VP\n%s", prose.SeatName(seat, viewer, int(s.Start)), p.VP, r.gearText(p.Owned))
		for age := range freshDays {
			if row := r.row(p, age); bitset.Sum(row) > 0 {
				fmt.Fprintf(&b, "  freshness %d: %s\n", age+1, prose.Tally(row, r.fishNames))
			}
		}
		if t.Lake > 0 {
			fmt.Fprintf(&b, "  fishing at %s\n", r.lakeNames[t.Lake-1])
		}
		blocks := [][]string{append([]string{"backpack"}, backpackLines(p.Slots, &t)...)}
		for i := 0; i < cardsADay && t.Cards[i] > 0; i++ {
			label := fmt.Sprintf("%d: %s", i+1, r.cardNames()[t.Cards[i]-1])
			blocks = append(blocks, append([]string{label}, r.piece(&t, firstFish+i).Lines()...))
		}
		b.WriteString(prose.SideBySide(blocks))
	}
	fmt.Fprintf(&b, "\n%s\n", s.prompt(viewer))
	return b.String()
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

func (r *rules) gearText(set uint32) string {
	var blocks [][]string
	for gear := range bitset.Ones(uint64(set)) {
		blocks = append(blocks, append([]string{r.gearNames[gear]}, r.gear[gear].Lines()...))
	}
	return prose.SideBySide(blocks)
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
		task = fmt.Sprintf("pack the %s, or pass it up", r.fishNames[t.species(s.placing()-firstFish)])
		if s.toPlace(viewer).Arrow {
			task += " (it has an arrow: mirror it, but do not turn it)"
		}
	}
	return fmt.Sprintf("Seat %d to %s.", s.Seat, task)
}

func (s *state) Explain() env.Ending {
	r := s.rules
	e := env.Ending{Parts: []env.ScorePart{{Name: "quests handed in", Points: s.Scores()}}}
	e.Reason = fmt.Sprintf("Seat %d was the first to reach %d VP, on day %d.", s.Seat, r.TargetVP, s.Day)
	if s.Outcome().Winners == 0 {
		e.Reason = fmt.Sprintf("Day %d was the last, and nobody reached %d VP.", r.MaxDays, r.TargetVP)
	}
	return e
}
