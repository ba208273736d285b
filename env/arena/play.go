package arena

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"longline/env"
	"longline/env/prose"
)

// Guest is an entrant that plays from outside. It is asked for its moves in many games at once.
type Guest func(turns []Turn) (actions []int, err error)

// Turn is a game in which a guest is to move.
type Turn struct {
	*env.Match
	// ID stands for this seat of this game until it ends, and First is set at the seat's first move.
	ID    int
	First bool
	// Events are all since the seat's last turn, if any guest listens. It may not have seen them all.
	Events []env.Event
}

// tablesAtOnce is how many games are in play while a guest is asked.
const tablesAtOnce = 4096

// table is one game in play.
type table struct {
	*env.Match
	seating []int
	// asked has the seats whose guests have moved.
	asked env.Seats
	// log has the game's events, and told how many of them each seat's turns have had.
	log  env.Log
	told [env.MaxPlayers]int
}

// play fills the records with the games from the first on. It leaves as Running those that ctx has cut short.
func (t *Tournament) play(ctx context.Context, o Options, first int, records []played, tables []table) error {
	for i := range records {
		t.deal(&tables[i], o, first+i)
	}
	for {
		t.playBots(ctx, o, records, tables)
		if ctx.Err() != nil || !slices.ContainsFunc(records, running) {
			return nil
		}
		for entrant := range t.entrants {
			if err := t.askGuest(entrant, tables[:len(records)]); err != nil {
				return err
			}
		}
	}
}

// played is a game as it ended, and each seat's rewards.
type played struct {
	env.Record
	returns [env.MaxPlayers]float32
}

func running(r played) bool { return r.End == env.Running }

// deal sets the table for the tournament's nth game.
func (t *Tournament) deal(at *table, o Options, n int) {
	if at.Match == nil {
		at.Match = env.NewMatch(t.game)
		at.Chance.Tape = new(env.Tape)
		if slices.ContainsFunc(t.entrants, func(e Entrant) bool { return e.Listens }) {
			at.Chance.Log = &at.log
		}
	}
	at.log, at.told = at.log[:0], [env.MaxPlayers]int{}
	deal, game := n/len(t.seatings), n%len(t.seatings)
	seed := env.Hash(env.Hash(o.Seed, forDeals), uint64(deal))
	if t.repeats[game] > 0 {
		seed = env.Hash(seed, forDeals+t.repeats[game])
	}
	if instances := t.game.Instances; instances != nil {
		at.DealInstance(seed, instances[t.instanceOf(deal, o)])
	} else {
		at.Deal(seed)
	}
	at.BotKey, at.seating, at.asked = env.Hash(at.BotKey, uint64(game)), t.seatings[game], 0
}

// playBots plays each game on to its end or to a guest's move, on all cores.
func (t *Tournament) playBots(ctx context.Context, o Options, records []played, tables []table) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(records) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				at := &tables[i]
				for !at.Over() && t.bots[at.seating[at.Seat]] != nil {
					at.Step(at.Ask(ctx, t.bots[at.seating[at.Seat]]))
					if o.Moved != nil {
						o.Moved()
					}
				}
				if at.Over() && running(records[i]) && ctx.Err() == nil { // else a search may have given up
					at.Record(&records[i].Record)
					records[i].returns = at.Returns()
					if o.Played != nil {
						o.Played()
					}
				}
			}
		})
	}
	workers.Wait()
}

// askGuest makes the entrant's move wherever it is to move, if it is a guest.
func (t *Tournament) askGuest(entrant int, tables []table) error {
	guest := t.entrants[entrant].Guest
	var turns []Turn
	for i := 0; i < len(tables) && guest != nil; i++ {
		if at := &tables[i]; !at.Over() && at.seating[at.Seat] == entrant {
			turns = append(turns, Turn{at.Match, i*t.game.Players + at.Seat, !at.asked.Has(at.Seat), at.log[at.told[at.Seat]:]})
			at.told[at.Seat] = len(at.log)
			at.asked |= 1 << at.Seat
		}
	}
	if len(turns) == 0 {
		return nil
	}
	actions, err := guest(turns)
	if err != nil {
		return err
	}
	if len(actions) != len(turns) {
		return env.Errorf(env.InvalidRequest, "%s gave %d actions for %d games", prose.Quote(t.entrants[entrant].Name), len(actions), len(turns))
	}
	for i, turn := range turns {
		if !turn.Accepts(actions[i]) {
			return turn.Refusal(fmt.Sprintf("on a move of %s, ", prose.Quote(t.entrants[entrant].Name)), int64(actions[i]))
		}
		turn.Answer(actions[i])
	}
	return nil
}
