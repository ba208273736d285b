// Package arena plays tournaments between bots, on all cores.
//
// Each deal is played by every group of bots that can fill the table, in every
// rotation of its seats. Games on one deal are not independent, so intervals are
// taken over deals.
package arena

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/stat/combin"

	"longline/env"
	"longline/env/bot"
	"longline/env/prose"
)

// forDeals keeps a tournament's deals apart from any training run's.
const forDeals = 0xa4e7a

// Tournament is who plays what.
type Tournament struct {
	game  *env.Game
	names []string
	bots  []env.Bot
	// seatings lists, for each game of a deal, the entrant in each seat.
	seatings [][]int
}

// New enters the named bots. If they are too few, the last fills the other seats.
func New(g *env.Game, names []string) (*Tournament, error) {
	t := &Tournament{game: g, names: names}
	for _, name := range names {
		player, _, err := bot.New(g, name, bot.Budget{})
		if err != nil {
			return nil, err
		}
		t.bots = append(t.bots, player)
	}
	for _, group := range combin.Combinations(max(len(names), g.Players), g.Players) {
		for i := range group {
			group[i] = min(group[i], len(names)-1)
		}
		for turn := range g.Players {
			t.seatings = append(t.seatings, slices.Concat(group[g.Players-turn:], group[:g.Players-turn]))
		}
	}
	return t, nil
}

// GamesPerDeal is how often each deal is played.
func (t *Tournament) GamesPerDeal() int { return len(t.seatings) }

// Options say how a tournament is run.
type Options struct {
	Deals int
	Seed  uint64
	// Played, if set, is called after each game, from any goroutine.
	Played func()
	// Keep, if set, is given each game, in order.
	Keep func(r *env.Record, agents []string) error
}

// Run plays the tournament. The result does not depend on the number of cores.
func (t *Tournament) Run(ctx context.Context, o Options) (*Result, error) {
	const dealsAtOnce = 512
	tally := newTally(t)
	records := make([]env.Record, min(dealsAtOnce, o.Deals)*len(t.seatings))
	for first := 0; first < o.Deals; first += dealsAtOnce {
		records = records[:min(dealsAtOnce, o.Deals-first)*len(t.seatings)]
		t.play(ctx, o, first, records)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for deal := range slices.Chunk(records, len(t.seatings)) {
			tally.add(deal)
		}
		for i := 0; i < len(records) && o.Keep != nil; i++ {
			agents := prose.Each(t.seatings[i%len(t.seatings)], func(entrant int) string { return t.names[entrant] })
			if err := o.Keep(&records[i], agents); err != nil {
				return nil, err
			}
		}
	}
	return tally.result(), nil
}

func (t *Tournament) play(ctx context.Context, o Options, firstDeal int, records []env.Record) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			m := env.NewMatch(t.game)
			m.Chance.Tape = new(env.Tape)
			for i := int(next.Add(1)) - 1; i < len(records) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				deal, game := firstDeal+i/len(t.seatings), i%len(t.seatings)
				m.Deal(env.Hash(env.Hash(o.Seed, forDeals), uint64(deal)))
				m.BotKey = env.Hash(m.BotKey, uint64(game))
				for !m.Over() {
					m.Step(m.Ask(ctx, t.bots[t.seatings[game][m.Seat]]))
				}
				m.Record(&records[i])
				if o.Played != nil {
					o.Played()
				}
			}
		})
	}
	workers.Wait()
}
