package fleet

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"longline/env"
	"longline/env/bitset"
	"longline/env/raw"
)

// An observation is a tableView and then a seatView for each seat, clockwise from
// the viewer's. Both are mostly structs that the state holds as they are, and
// copying those whole takes a third of the time of writing field by field.
type tableView struct {
	Decision [over]uint8 `doc:"one-hot: open, first bid, later bid, pay for a license, launch, pay for a launch, hire, process, trade, discard"`
	ToMove   uint8       `doc:"the seat to move, counted clockwise from the viewer"`
	Start    uint8       `doc:"the start player, counted likewise"`
	Table
	LicenseDeck uint8               `doc:"licenses face down"`
	Deck        uint8               `doc:"boat cards in the deck"`
	Lot         [licenseKinds]uint8 `doc:"one-hot: the license being bid or paid for"`
	LowestBid   uint8               `doc:"the least that may be bid now"`
	Secrets
	Funds uint8 `doc:"the viewer's cash, processed crates and discount; 255 at most"`
}

type seatView struct {
	Holdings
	Score  uint8 `doc:"the score so far; 255 at most"`
	Status uint8 `doc:"1: may still buy, or has yet to discard; 2: also still in for the lot"`
	Bid    uint8 `doc:"its bid for the lot; another's sealed bid reads 0"`
}

func (r *rules) layOut() env.Layout {
	seats, boats := r.players, r.maxBoats()
	mostCards, mostLicenses, allCash := 0, 0, 0
	for _, boat := range r.boats {
		mostCards = max(mostCards, boat.Copies)
		allCash += boat.Copies * boat.Cash
	}
	for _, license := range r.licenses {
		mostLicenses = max(mostLicenses, license.Copies)
	}
	limits := map[string]int{
		"decision": 1, "to_move": seats - 1, "start": seats - 1, "round": r.maxRounds(), "last_round": 1,
		"supply": cratesPerPlayer * seats, "row": seats, "gone": mostLicenses, "discards": r.cards, "last_lot": licenseKinds,
		"due": maxBid, "done": 2, "fresh": boats, "license_deck": r.licenseDeck(), "deck": r.cards, "lot": 1, "lowest_bid": maxBid + 1,
		"hand": mostCards, "spent": mostCards, "captains": mostCards, "drawn": 4, "funds": allCash + r.maxCrates() + mostLicenses,
		"licenses": mostLicenses, "boats": min(boats, mostCards), "loads": boats, "idle": boats, "processed": r.maxCrates(),
		"hand_size": r.cards, "last_bid": maxBid, "score": r.maxScore(), "status": 2, "bid": maxBid,
	}
	var l env.Layout
	l.AddStruct("", tableView{}, limits)
	for seat := range seats {
		l.AddStruct(fmt.Sprintf("p%d_", seat), seatView{}, limits)
	}
	return l
}

func (s *state) Observe(viewer int, row []byte) {
	r, v, me := s.rules, raw.At[tableView](row, 0), &s.Players[viewer]
	v.Decision, v.Lot, v.ToMove = [over]uint8{}, [licenseKinds]uint8{}, 0
	if s.Decision < over {
		v.Decision[s.Decision], v.ToMove = 1, env.SeenFrom(viewer, s.Seat, r.players)
	}
	v.Start = env.SeenFrom(viewer, s.Start, r.players)
	v.Table = s.Table
	v.Due *= bitset.Bit(viewer == int(s.Seat))
	v.LicenseDeck = uint8(r.licenseDeck()) - s.Turned
	v.Deck = uint8(s.Deck.total())
	v.Lot[s.Lot] = bitset.Bit(s.onSale())
	v.LowestBid = uint8(s.lowestBid()) * bitset.Bit(s.Bidders != 0)
	v.Secrets = me.Secrets
	v.Funds = uint8(min(r.funds(me), 255))

	seats, status := &r.clockwise[viewer], s.statusBySeat()
	for i := range min(r.players, env.MaxPlayers) {
		v, seat := seatViewIn(row, i), seats[i]%env.MaxPlayers
		p := &s.Players[seat]
		v.Holdings = p.Holdings
		v.Score, v.Status, v.Bid = uint8(min(p.Score, 255)), status[seat], p.Bid
	}
	for i := 1; r.sealed && i < r.players; i++ {
		seatViewIn(row, i).Bid = 0
	}
}

func seatViewIn(row []byte, i int) *seatView {
	return raw.At[seatView](row, int(unsafe.Sizeof(tableView{}))+i*int(unsafe.Sizeof(seatView{})))
}

// statusBySeat adds up two sets of seats for all seats at once, a byte for each.
func (s *state) statusBySeat() (status [8]uint8) {
	binary.LittleEndian.PutUint64(status[:], bitset.Spread(uint8(s.Buyers|s.Discarders))+bitset.Spread(uint8(s.Bidders)))
	return status
}

// onSale reports whether the lot is being bid or paid for.
func (s *state) onSale() bool { return s.Decision-opening <= payingLicense-opening }
