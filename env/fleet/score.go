package fleet

import (
	"longline/env"
	"longline/env/bitset"
)

// varietyBonus is the crab-variety bonus by the kinds of license owned.
var varietyBonus = [...]int{0, 0, 2, 4, 5, 6, 8, 10}

func (r *rules) score(p *player) int16 {
	parts := r.scoreParts(p)
	return int16(parts[0] + parts[1] + parts[2] + parts[3])
}

// scoreParts is the points for licenses, boats, crates and crab bonuses.
func (r *rules) scoreParts(p *player) [4]int {
	var licenses, boats, bonuses int
	for kind := range licenseKinds {
		licenses += int(p.Licenses[kind]) * r.licenses[kind].VP
	}
	for kind := range boatKinds {
		boats += int(p.Boats[kind]) * r.boats[kind].VP
	}
	if p.Licenses[crabCaptains] > 0 {
		bonuses += min(p.captained(), maxCrabBonus)
	}
	if p.Licenses[crabCrates] > 0 {
		bonuses += min(p.crates()/3, maxCrabBonus)
	}
	if p.Licenses[crabVariety] > 0 {
		bonuses += varietyBonus[p.variety()]
	}
	return [4]int{licenses, boats, p.crates(), bonuses}
}

// rescore updates the score after a change in captains, or of so many crates.
func (r *rules) rescore(p *player, crates int) {
	p.Score += int16(crates)
	if p.Licenses[crabCaptains]|p.Licenses[crabCrates] > 0 {
		p.Score = r.score(p)
	}
}

// variety counts the kinds of license owned. The crabs are one kind.
func (p *player) variety() int {
	return bitset.Count(p.licensed()) + int(bitset.Bit(p.Licenses[pub] > 0))
}

func (s *state) Scores() env.Scores {
	return env.NewScores(s.Players[0].Score, s.Players[1].Score, s.Players[2].Score, s.Players[3].Score)
}

// Outcome breaks ties by most boats, then by most crates on boats.
func (s *state) Outcome() env.Outcome {
	var winners env.Seats
	best := int64(-1)
	for seat := range s.players {
		p := &s.Players[seat]
		rank := int64(p.Score)<<32 | int64(bitset.Sum(p.Boats[:]))<<16 | int64(p.crates())
		if rank > best {
			best, winners = rank, 0
		}
		if rank == best {
			winners |= 1 << seat
		}
	}
	return env.Outcome{Winners: winners}
}
