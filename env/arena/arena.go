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
	"strings"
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
	// repeats counts, for each game of a deal, the earlier ones that would go exactly
	// as it does. Such a game is dealt other cards.
	repeats []uint64
}

// New enters the named bots. If they are too few, the last fills the other seats.
func New(g *env.Game, names []string, r bot.Resources) (*Tournament, error) {
	t := &Tournament{game: g, names: names}
	var alike []string // the same for entrants who always play alike, and empty for lucky ones
	for _, name := range names {
		player, err := bot.New(g, name, r)
		if err != nil {
			return nil, err
		}
		t.bots = append(t.bots, player.Bot)
		if player.Lucky {
			player.Spelled = ""
		}
		alike = append(alike, player.Spelled)
	}
	for _, group := range combin.Combinations(max(len(names), g.Players), g.Players) {
		for i := range group {
			group[i] = min(group[i], len(names)-1)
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
// If ctx ends first, Run returns its error, and the result of the whole deals so far.
func (t *Tournament) Run(ctx context.Context, o Options) (*Result, error) {
	const dealsAtOnce = 512
	tally := newTally(t)
	records := make([]env.Record, min(dealsAtOnce, o.Deals)*len(t.seatings))
	for first := 0; first < o.Deals && ctx.Err() == nil; first += dealsAtOnce {
		records = records[:min(dealsAtOnce, o.Deals-first)*len(t.seatings)]
		t.play(ctx, o, first, records)
		if cut := slices.IndexFunc(records, func(r env.Record) bool { return r.End == env.Running }); cut >= 0 {
			records = records[:cut-cut%len(t.seatings)]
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
	if tally.deals < o.Deals {
		return tally.result(), ctx.Err()
	}
	return tally.result(), nil
}

// play leaves as Running the games that ctx has cut short.
func (t *Tournament) play(ctx context.Context, o Options, firstDeal int, records []env.Record) {
	for i := range records {
		records[i].End = env.Running
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			m := env.NewMatch(t.game)
			m.Chance.Tape = new(env.Tape)
			for i := int(next.Add(1)) - 1; i < len(records) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				deal, game := firstDeal+i/len(t.seatings), i%len(t.seatings)
				seed := env.Hash(env.Hash(o.Seed, forDeals), uint64(deal))
				if t.repeats[game] > 0 {
					seed = env.Hash(seed, forDeals+t.repeats[game])
				}
				m.Deal(seed)
				m.BotKey = env.Hash(m.BotKey, uint64(game))
				for !m.Over() {
					m.Step(m.Ask(ctx, t.bots[t.seatings[game][m.Seat]]))
				}
				if ctx.Err() != nil {
					return // a search may have given up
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
