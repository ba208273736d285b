package fleet

import "longline/env"

// offsets says where each field of an observation starts.
type offsets struct {
	decision, toMove, start, round, lastRound, supply        int
	row, gone, licenseDeck, deck, discards                   int
	lot, lastLot, lowestBid, due, done, fresh                int
	hand, drawn, spent, captains, funds                      int
	licenses, boats, loads, idle, processed, handSize, score int
	status, bid, lastBid                                     int
}

func (r *rules) layOut() env.Layout {
	var l env.Layout
	seats, boats := r.players, r.maxBoats()
	mostCards, mostLicenses, allCash := 0, 0, 0
	for _, boat := range r.boats {
		mostCards = max(mostCards, boat.Copies)
		allCash += boat.Copies * boat.Cash
	}
	for _, license := range r.licenses {
		mostLicenses = max(mostLicenses, license.Copies)
	}
	r.at = offsets{
		decision:    l.Add("decision", 1, "one-hot: open, first bid, later bid, pay for a license, launch, pay for a launch, hire, process, trade, discard", int(over)),
		toMove:      l.Add("to_move", seats-1, "the seat to move, counted clockwise from the viewer"),
		start:       l.Add("start", seats-1, "the start player, counted likewise"),
		round:       l.Add("round", r.maxRounds(), "from 1"),
		lastRound:   l.Add("last_round", 1, "the license deck could not fill the row"),
		supply:      l.Add("supply", cratesPerPlayer*seats, "crates left"),
		row:         l.Add("row", seats, "licenses on offer, by kind", licenseKinds),
		gone:        l.Add("gone", mostLicenses, "licenses that left the row unsold", licenseKinds),
		licenseDeck: l.Add("license_deck", r.licenseDeck(), "licenses face down"),
		deck:        l.Add("deck", r.cards, "boat cards in the deck"),
		discards:    l.Add("discards", r.cards, "boat cards in the discards"),
		lot:         l.Add("lot", 1, "one-hot: the license being bid or paid for", licenseKinds),
		lastLot:     l.Add("last_lot", licenseKinds, "the license last sold, from 1; 0 before any"),
		lowestBid:   l.Add("lowest_bid", maxBid+1, "the least that may be bid now"),
		due:         l.Add("due", maxBid, "what is still to pay"),
		done:        l.Add("done", 2, "launches, or hires, made by the seat to move this round"),
		fresh:       l.Add("fresh", boats, "its boats with 1 to 4 crates that may still be processed", fullLoad),
		hand:        l.Add("hand", mostCards, "the viewer's hand, by kind", boatKinds),
		drawn:       l.Add("drawn", 4, "its cards of this draw phase, while it has to discard", boatKinds),
		spent:       l.Add("spent", mostCards, "its cards in the discards", boatKinds),
		captains:    l.Add("captains", mostCards, "its cards that are captains", boatKinds),
		funds:       l.Add("funds", allCash+r.maxCrates()+mostLicenses, "its cash, processed crates and discount; 255 at most"),
		licenses:    l.Add("licenses", mostLicenses, "licenses owned", seats, licenseKinds),
		boats:       l.Add("boats", min(boats, mostCards), "boats launched", seats, boatKinds),
		loads:       l.Add("loads", boats, "captained boats with 0 to 4 crates", seats, fullLoad+1),
		idle:        l.Add("idle", boats, "boats without a captain", seats),
		processed:   l.Add("processed", r.maxCrates(), "processed crates", seats),
		handSize:    l.Add("hand_size", r.cards, "cards in hand", seats),
		score:       l.Add("score", r.maxScore(), "the score so far; 255 at most", seats),
		status:      l.Add("status", 2, "1: may still buy, or has yet to discard; 2: also still in for the lot", seats),
		bid:         l.Add("bid", maxBid, "bids for the lot; sealed bids of others read 0", seats),
		lastBid:     l.Add("last_bid", maxBid, "every bid for the lot last sold", seats),
	}
	return l
}

func (s *state) Observe(seat int, row []byte) {
	at, me := &s.at, &s.Players[seat]
	clear(row)
	if s.Decision != over {
		row[at.decision+int(s.Decision)] = 1
		row[at.toMove] = env.SeenFrom(seat, s.Seat, s.players)
	}
	row[at.start] = env.SeenFrom(seat, s.Start, s.players)
	row[at.round] = s.Round
	row[at.lastRound] = env.Bit(s.LastRound)
	row[at.supply] = s.Supply
	*(*[licenseKinds]uint8)(row[at.row:]) = s.Row
	*(*[licenseKinds]uint8)(row[at.gone:]) = s.Gone
	row[at.licenseDeck] = uint8(s.licenseDeck()) - s.Turned
	row[at.deck] = uint8(env.Sum(s.Deck[:]))
	row[at.discards] = s.Discards
	row[at.lot+int(s.Lot)] = env.Bit(s.onSale())
	row[at.lastLot] = s.LastLot
	row[at.lowestBid] = uint8(s.lowestBid()) * env.Bit(s.Bidders != 0)
	row[at.due] = s.Due
	row[at.done] = s.Done
	*(*[fullLoad]uint8)(row[at.fresh:]) = s.Fresh
	*(*cards)(row[at.hand:]) = me.Hand
	*(*cards)(row[at.drawn:]) = me.Drawn
	*(*cards)(row[at.spent:]) = me.Spent
	*(*cards)(row[at.captains:]) = me.Captains
	row[at.funds] = uint8(min(s.funds(me), 255))

	other := uint8(seat)
	for i := range s.players {
		p := &s.Players[other]
		*(*[licenseKinds]uint8)(row[at.licenses+i*licenseKinds:]) = p.Licenses
		*(*cards)(row[at.boats+i*boatKinds:]) = p.Boats
		*(*[fullLoad + 1]uint8)(row[at.loads+i*(fullLoad+1):]) = p.Loads
		row[at.idle+i] = p.Idle
		row[at.processed+i] = p.Processed
		row[at.handSize+i] = p.HandSize
		row[at.score+i] = uint8(min(p.Score, 255))
		row[at.status+i] = uint8((s.Buyers|s.Discarders)>>other&1 + s.Bidders>>other&1)
		row[at.bid+i] = s.visibleBid(seat, int(other))
		row[at.lastBid+i] = p.LastBid
		other = s.after(other)
	}
}

func (s *state) onSale() bool { return s.Decision-opening <= payingLicense-opening }

func (s *state) visibleBid(viewer, seat int) uint8 {
	return s.Players[seat].Bid * env.Bit(!s.sealed || seat == viewer)
}
