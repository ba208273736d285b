// Package replay has transcripts, which spell out a game, and plays them by the rules.
package replay

import (
	"fmt"
	"maps"
	"slices"

	"longline/env"
	"longline/env/prose"
)

// Replay plays a transcript's moves by the rules, and stops where the two disagree.
type Replay struct {
	*env.Match
	Transcript *Transcript
	piles      [env.MaxPiles][]string
}

// New deals the transcript's game.
func New(g *env.Game, t *Transcript) (*Replay, error) {
	r := &Replay{Match: env.NewMatch(g), Transcript: t}
	if g.Transcripts.Game != "" {
		return nil, disagree("the transcripts of %s are those of %s", g.Game, g.Transcripts.Game)
	}
	for name, n := range map[string]int{"seats": len(t.Seats), "legal": len(t.Legal)} {
		if n != 0 && n != len(t.Moves) {
			return nil, disagree("there are %d moves, but %s has %d entries", len(t.Moves), name, n)
		}
	}
	if len(t.Agents) != 0 && len(t.Agents) != g.Players {
		return nil, disagree("there are %d players, but %d agents", g.Players, len(t.Agents))
	}
	names := prose.Each(g.Piles, func(p env.Pile) string { return p.Name })
	tape := new(env.Tape)
	for _, name := range slices.Sorted(maps.Keys(t.Chance)) {
		pile := prose.Find(names, name)
		if pile < 0 && len(t.Chance[name]) == 0 {
			continue
		}
		if pile < 0 || r.piles[pile] != nil {
			return nil, disagree("chance has an unknown or repeated pile %s: this game has %s", prose.Quote(name), prose.List(names))
		}
		r.piles[pile] = t.Chance[name]
		for n, card := range r.piles[pile] {
			outcome := prose.Find(g.Piles[pile].Outcomes, card)
			if outcome < 0 {
				return nil, disagree("entry %d of chance.%s is %s, but must be one of %s", n+1, names[pile], prose.Quote(card), prose.List(g.Piles[pile].Outcomes))
			}
			tape.Outcomes[pile] = append(tape.Outcomes[pile], uint16(outcome))
		}
	}
	r.DealFrom(tape, 0)
	return r, r.checkChance("at the deal")
}

func disagree(format string, args ...any) error {
	return env.Errorf(env.InvalidTranscript, format, args...)
}

func (r *Replay) checkChance(when string) error {
	d := r.Chance.Tape.Diverted
	switch cards := r.piles[d.Pile]; {
	case d.Number == 0:
		return nil
	case d.Number > len(cards):
		return disagree("%s: chance.%s runs out after %d entries", when, r.Game.Piles[d.Pile].Name, len(cards))
	default:
		return disagree("%s: entry %d of chance.%s is %s, which cannot be drawn there", when, d.Number, r.Game.Piles[d.Pile].Name, prose.Quote(cards[d.Number-1]))
	}
}

// Seek plays on until so many moves are made. It calls before, if set, ahead of each.
func (r *Replay) Seek(moves int, before func(action int)) error {
	t := r.Transcript
	for n := int(r.Moves); n < moves; n++ {
		action, when := prose.Find(r.Game.Actions, t.Moves[n]), fmt.Sprintf("move %d (%s)", n+1, prose.Quote(t.Moves[n]))
		switch {
		case r.Over():
			return disagree("%s: the game is already over", when)
		case len(t.Seats) > 0 && t.Seats[n] != r.Seat:
			return disagree("%s: seat %d is to move, but the transcript says %d", when, r.Seat, t.Seats[n])
		case !r.Legal.Has(action):
			return disagree("%s: it is not legal; the legal moves are %s", when, prose.List(r.Game.Names(r.Legal)))
		case len(t.Legal) > 0 && !sameSet(slices.Collect(r.Legal.All()), t.Legal[n]):
			return disagree("%s: the legal actions are %v, but the transcript says %v", when, slices.Collect(r.Legal.All()), t.Legal[n])
		}
		if before != nil {
			before(action)
		}
		r.Step(action)
		if err := r.checkChance(when); err != nil {
			return err
		}
	}
	return nil
}

func sameSet(sorted, other []int) bool {
	return slices.Equal(sorted, slices.Sorted(slices.Values(other)))
}

// Finish plays all the moves left, as Seek does, and compares the result.
func (r *Replay) Finish(before func(action int)) error {
	t := r.Transcript
	if err := r.Seek(len(t.Moves), before); err != nil {
		return err
	}
	var record env.Record
	r.Record(&record)
	actual, when := Transcribe(r.Game, &record, nil), fmt.Sprintf("after move %d", len(t.Moves))
	switch {
	case !r.Over() && t.End != actual.End:
		return disagree("%s: the moves end, but the game is not over", when)
	case t.End != "" && t.End != actual.End:
		return disagree("%s: the game is %s, but the transcript says %s", when, actual.End, t.End)
	case !slices.Equal(actual.Scores, t.Scores):
		return disagree("%s: the scores are %v, but the transcript says %v", when, actual.Scores, t.Scores)
	case !sameSet(actual.Winners, t.Winners):
		return disagree("%s: the winners are %v, but the transcript says %v", when, actual.Winners, t.Winners)
	}
	for pile, cards := range r.piles {
		if drawn := int(r.Chance.Drawn[pile]); len(cards) > drawn {
			return disagree("%s: chance.%s has %d entries, but only %d were drawn", when, r.Game.Piles[pile].Name, len(cards), drawn)
		}
	}
	return nil
}
