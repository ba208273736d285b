package fleet

import (
	"fmt"
	"strings"

	"longline/env/bitset"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\nRow: %s\n", s.headline(), s.piles(), prose.Tally(s.Row[:], licenseNames))
	if s.sealed {
		fmt.Fprintf(&b, "Auctions: %s\n", s.auctionRule())
	}
	if bitset.Sum(s.Gone[:]) > 0 {
		fmt.Fprintf(&b, "Left unsold: %s\n", prose.Tally(s.Gone[:], licenseNames))
	}
	if s.LastLot > 0 {
		fmt.Fprintf(&b, "Last lot: %s (%s)\n", licenseNames[s.LastLot-1], s.lastBids())
	}
	for seat := range s.players {
		p := &s.Players[seat]
		fmt.Fprintf(&b, "\n%s: %d VP, %d in hand", prose.SeatName(seat, viewer, int(s.Start)), p.Score, p.HandSize)
		if status := s.status(viewer, seat); status != "" {
			fmt.Fprintf(&b, ", %s", status)
		}
		fmt.Fprintf(&b, "\n  licenses: %s\n  boats:    %s\n", prose.Tally(p.Licenses[:], licenseNames), prose.Tally(p.Boats[:], boatNames))
		fmt.Fprintf(&b, "  crates:  ")
		for load := fullLoad; load >= 0; load-- {
			b.WriteString(strings.Repeat(fmt.Sprintf(" [%d]", load), int(p.Loads[load])))
		}
		fmt.Fprintf(&b, " %d processed, %d without a captain\n", p.Processed, p.Idle)
	}
	me := &s.Players[viewer]
	fmt.Fprintf(&b, "\nHand: %s (funds $%d)\n%s\n", prose.Tally(me.Hand[:], boatNames), s.funds(me), s.prompt(viewer))
	return b.String()
}

func (s *state) headline() string {
	if s.LastRound {
		return fmt.Sprintf("Fleet, round %d (the last)", s.Round)
	}
	return fmt.Sprintf("Fleet, round %d", s.Round)
}

func (s *state) piles() string {
	return fmt.Sprintf("Crates left: %d · Licenses to come: %d · Deck: %d · Discards: %d",
		s.Supply, s.licenseDeck()-int(s.Turned), bitset.Sum(s.Deck[:]), s.Discards)
}

func (r *rules) auctionRule() string {
	switch {
	case r.secondPrice:
		return "one sealed bid each; the highest pays the next bid, or the minimum"
	case r.sealed:
		return "one sealed bid each; the highest pays its own"
	}
	return "open bids; the last bidder pays its own"
}

// lastSale names the buyer, unless equal sealed bids have left no trace of who was earlier.
func (s *state) lastSale() string {
	buyer, highest := "", uint8(0)
	for seat := range s.players {
		if bid := s.Players[seat].LastBid; bid > highest {
			buyer, highest = fmt.Sprintf("seat %d", seat), bid
		} else if bid == highest {
			buyer = "the first top bid"
		}
	}
	return fmt.Sprintf("%s, to %s for $%d", licenseNames[s.LastLot-1], buyer, s.lastPrice())
}

func (s *state) lastBids() string {
	var bids []string
	for seat := range s.players {
		if bid := s.Players[seat].LastBid; bid > 0 {
			bids = append(bids, fmt.Sprintf("seat %d $%d", seat, bid))
		}
	}
	return strings.Join(bids, ", ")
}

// status is the seat's standing in the auction, as the viewer knows it.
func (s *state) status(viewer, seat int) string {
	bid := s.Players[seat].Bid * bitset.Bit(!s.sealed || seat == viewer)
	switch {
	case s.Buyers == 0:
		return ""
	case !s.Buyers.Has(seat):
		return "done buying"
	case bid > 0 && (s.sealed || s.Bidders.Has(seat)):
		return fmt.Sprintf("bids $%d", bid)
	case s.Bidders == 0 || s.Bidders.Has(seat):
		return ""
	case s.sealed:
		return "has answered"
	}
	return "passed on this lot"
}

// prompt says who is to decide what.
func (s *state) prompt(viewer int) string {
	if s.Decision == over {
		return prose.Ending(s.Outcome().Winners.List())
	}
	lot, pay := licenseNames[s.Lot], "pay"
	if viewer == int(s.Seat) {
		pay = fmt.Sprintf("pay $%d more", s.Due)
	}
	return fmt.Sprintf("Seat %d to ", s.Seat) + [...]string{
		choosing:         "open a license for auction, or pass",
		opening:          fmt.Sprintf("make the first bid for %s, from $%d", lot, s.lowestBid()),
		bidding:          fmt.Sprintf("bid $%d or more for %s, or pass", s.lowestBid(), lot),
		payingLicense:    fmt.Sprintf("%s for the %s license", pay, lot),
		launching:        "launch a boat, or pass",
		payingLaunch:     pay + " for the launch",
		hiring:           "make a card a captain, or pass",
		processingCrates: "process a crate from a boat, or pass",
		trading:          "trade a processed crate for cards, or pass",
		discarding:       "discard a card",
	}[s.Decision] + "."
}
