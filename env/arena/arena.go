// Package arena plays tournaments between bots, on all cores.
//
// Each deal is played by every group of bots that can fill the table, in every
// rotation of its seats. Games on one deal are not independent, so intervals are
// taken over deals. A config's own instances are played in order, and intervals are then taken over those.
package arena

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"longline/env"
	"longline/env/bot"
	"longline/env/prose"
)

// forDeals keeps a tournament's deals apart from any training run's.
const forDeals = 0xa4e7a

// Entrant is a bot or a guest, under the name that results give it.
type Entrant struct {
	Name, Bot string
	Guest     Guest
	// Listens is set if the guest is to be told of events.
	Listens bool
}

// Bots enters each bot under its own name.
func Bots(names ...string) (entrants []Entrant) {
	for _, name := range names {
		entrants = append(entrants, Entrant{Name: name, Bot: name})
	}
	return entrants
}

// Tournament is who plays what.
type Tournament struct {
	game     *env.Game
	entrants []Entrant
	// bots is nil for a guest.
	bots []env.Bot
	// seatings lists, for each game of a deal, the entrant in each seat.
	seatings [][]int
	// repeats counts, for each game of a deal, the earlier ones that would go exactly
	// as it does. Such a game is dealt other cards.
	repeats []uint64
}

// New builds the bots. If the entrants are too few, the last fills the other seats.
func New(g *env.Game, entrants []Entrant, r bot.Resources) (*Tournament, error) {
	t := &Tournament{game: g, entrants: entrants, bots: make([]env.Bot, len(entrants))}
	alike := make([]string, len(entrants)) // the same for entrants who always play alike, and empty for those who may not
	for i, entrant := range entrants {
		if entrant.Guest != nil {
			continue
		}
		player, err := bot.New(g, entrant.Bot, r)
		if err != nil && entrant.Name != entrant.Bot {
			err = fmt.Errorf("player %s: %w", prose.Quote(entrant.Name), err)
		}
		if err != nil {
			return nil, err
		}
		t.bots[i] = player.Bot
		if !player.Lucky {
			alike[i] = player.Spelled
		}
	}
	for _, group := range combin.Combinations(max(len(entrants), g.Players), g.Players) {
		for i := range group {
			group[i] = min(group[i], len(entrants)-1)
		}
		for turn := range g.Players {
			t.seatings = append(t.seatings, slices.Concat(group[g.Players-turn:], group[:g.Players-turn]))
		}
	}
	seen := map[string]uint64{}
	for _, seating := range t.seatings {
		table := prose.Each(seating, func(entrant int) string { return alike[entrant] })
		key := strings.Join(table, " ")
		t.repeats = append(t.repeats, seen[key])
		if !slices.Contains(table, "") {
			seen[key]++
		}
	}
	return t, nil
}

// GamesPerDeal is how often each deal is played.
func (t *Tournament) GamesPerDeal() int { return len(t.seatings) }

// usualGames is how many a tournament has unless it is told.
const usualGames = 1000

// Deals is how many make at least so many games, where 0 is the usual number. Of a
// config's instances it is usually each once, and never some more often than others.
func (t *Tournament) Deals(games int) int {
	deals, instances := 1+(cmp.Or(games, usualGames)-1)/len(t.seatings), len(t.game.Instances)
	switch {
	case instances == 0:
		return max(deals, 2) // one gives no interval
	case games == 0:
		return instances
	case deals > instances:
		return (1 + (deals-1)/instances) * instances
	}
	return deals
}

// instanceOf is the place among the config's instances of the one that a deal plays. The deals
// of one instance follow each other, which is how a report of their transcripts knows them.
func (t *Tournament) instanceOf(deal int, o Options) int {
	return deal / (1 + (o.Deals-1)/len(t.game.Instances))
}

// cluster is the same for deals that are not independent.
func (t *Tournament) cluster(deal int, o Options) int {
	if len(t.game.Instances) > 1 {
		return t.instanceOf(deal, o)
	}
	return deal
}

// Options say how a tournament is run.
type Options struct {
	Deals int
	Seed  uint64
	// Played, if set, is called after each game, from any goroutine.
	Played func()
	// Moved, if set, is likewise called after each move of a bot.
	Moved func()
	// Keep, if set, is given each game, in order.
	Keep func(r *env.Record, agents []string) error
}

// Run plays the tournament. The result does not depend on the number of cores.
// If ctx ends first, Run returns its error, and the result of the whole deals so far.
func (t *Tournament) Run(ctx context.Context, o Options) (*Result, error) {
	const dealsAtOnce = 512
	tally := newTally(t)
	records := make([]played, min(dealsAtOnce, o.Deals)*len(t.seatings))
	tables := make([]table, min(len(records), tablesAtOnce))
	for first := 0; first < o.Deals && ctx.Err() == nil; first += dealsAtOnce {
		records = records[:min(dealsAtOnce, o.Deals-first)*len(t.seatings)]
		for i := range records {
			records[i].End = env.Running
		}
		for done := 0; done < len(records) && ctx.Err() == nil; done += len(tables) {
			part := records[done:min(done+len(tables), len(records))]
			if err := t.play(ctx, o, first*len(t.seatings)+done, part, tables); err != nil && ctx.Err() == nil {
				return nil, err
			}
		}
		if cut := slices.IndexFunc(records, running); cut >= 0 {
			records = records[:cut-cut%len(t.seatings)]
		}
		for deal := range slices.Chunk(records, len(t.seatings)) {
			tally.add(deal, t.cluster(tally.deals, o))
		}
		for i := 0; i < len(records) && o.Keep != nil; i++ {
			agents := prose.Each(t.seatings[i%len(t.seatings)], func(entrant int) string { return t.entrants[entrant].Name })
			if err := o.Keep(&records[i].Record, agents); err != nil {
				return nil, err
			}
		}
	}
	if tally.deals < o.Deals {
		return tally.result(), ctx.Err()
	}
	return tally.result(), nil
}
