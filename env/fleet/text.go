package fleet

import (
	"fmt"
	"strconv"
	"strings"

	"longline/env"
	"longline/env/bitset"
	"longline/env/prose"
)

func (s *state) Text(viewer int) string {
	var b strings.Builder
	b.Grow(1024)
	fmt.Fprintf(&b, "%s\n%s\nLicenses in the row: %s\n", s.headline(), s.piles(), prose.Tally(s.Row[:], licenseNames))
	if s.sealed {
		fmt.Fprintf(&b, "Auctions: %s\n", s.auctionRule())
	}
	if bitset.Sum(s.Gone[:]) > 0 {
		fmt.Fprintf(&b, "Thrown out unsold: %s\n", prose.Tally(s.Gone[:], licenseNames))
	}
	if s.LastLot > 0 {
		fmt.Fprintf(&b, "Last lot: %s (%s)\n", licenseNames[s.LastLot-1], s.lastBids())
	}
	for seat := range s.players {
		p := &s.Players[seat]
		fmt.Fprintf(&b, "\n%s: %d VP, %s in hand", prose.SeatName(seat, viewer, int(s.Start)), p.Score, prose.Count(int(p.HandSize), "card"))
		if status := s.status(viewer, seat); status != "" {
			fmt.Fprintf(&b, ", %s", status)
		}
		b.WriteString("\n  licenses: " + prose.Tally(p.Licenses[:], licenseNames) + "\n  boats: " + prose.Tally(p.Boats[:], boatNames))
		b.WriteString("\n  crates on each captained boat:")
		for load := fullLoad; load >= 0; load-- {
			for range p.Loads[load] {
				b.WriteString(" [" + strconv.Itoa(load) + "]")
			}
		}
		fmt.Fprintf(&b, "%s\n  boats without a captain: %d · processed crates: %d\n", prose.If(p.captained() == 0, " none"), p.Idle, p.Processed)
	}
	me := &s.Players[viewer]
	fmt.Fprintf(&b, "\nYour hand: %s (funds $%d", prose.Tally(me.Hand[:], boatNames), s.funds(me))
	if me.Processed+me.Licenses[shrimp] > 0 {
		fmt.Fprintf(&b, ", with $%d of crates and a discount of $%d", me.Processed, me.Licenses[shrimp])
	}
	b.WriteString(")\n" + s.prompt(viewer) + "\n")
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
			buyer = "the earlier bid"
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
	return "Seat " + strconv.Itoa(int(s.Seat)) + " to " + s.task(viewer) + "."
}

func (s *state) task(viewer int) string {
	lot, pay := licenseNames[s.Lot], "pay"
	if viewer == int(s.Seat) {
		pay = "pay the $" + strconv.Itoa(int(s.Due)) + " still due"
	}
	switch s.Decision {
	case choosing:
		return "open a license for auction, or pass"
	case opening:
		return fmt.Sprintf("make the first bid for %s, from $%d", lot, s.lowestBid())
	case bidding:
		return fmt.Sprintf("bid $%d or more for %s, or pass", s.lowestBid(), lot)
	case payingLicense:
		return pay + " for the " + lot + " license"
	case launching:
		return "launch a boat, or pass"
	case payingLaunch:
		return pay + " for the launch"
	case hiring:
		return "make a card a captain, or pass"
	case processingCrates:
		return "process a crate from a boat, or pass"
	case trading:
		return "trade a processed crate for cards, or pass"
	default:
		return "discard a card"
	}
}

var passes = map[decision]string{
	choosing: "Buy nothing this round", bidding: "Drop out", launching: "Do not launch",
	hiring: "Do not hire", processingCrates: "Stop processing", trading: "Do not trade",
}

func (s *state) Label(action int) string {
	switch {
	case action == env.Pass:
		return passes[s.Decision]
	case action < actPay:
		return "Put up " + licenseNames[action-actOpen]
	case action < actPayCrate:
		return fmt.Sprintf("Pay with %s ($%d)", boatNames[action-actPay], s.boats[action-actPay].Cash)
	case action == actPayCrate:
		return "Pay with a crate ($1)"
	case action < actHire:
		return fmt.Sprintf("Launch %s for $%d", boatNames[action-actLaunch], max(s.boats[action-actLaunch].Cost-int(s.mover().Licenses[shrimp]), 0))
	case action < actProcess:
		return "Make " + boatNames[action-actHire] + " a captain"
	case action < actTrade:
		return fmt.Sprintf("Process from a boat with %d", action-actProcess+1)
	case action == actTrade:
		return "Trade a crate for " + prose.Count(int(s.mover().Licenses[processing]), "card")
	case action < actBid:
		return "Discard " + boatNames[action-actDiscard]
	}
	return fmt.Sprintf("Bid $%d", action-actBid+1)
}
