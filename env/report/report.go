// Package report turns played games into tables, and summaries of them
// with error bars. What a row is, each game's [env.Study] says.
package report

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"longline/env"
	"longline/env/table"
)

// Report gathers the games of one rule set. The zero Report is empty.
type Report struct {
	Game  string
	study *env.Study
	// Tables are the study's, and then "seats", with a row for each seat of each game.
	Tables []table.Table
	// deals has each game's deal: games in a row that start alike share one, as do all the games of one instance.
	deals     []int
	last      env.State
	instances map[[sha256.Size]byte]int
}

var seatsTable = table.Table{Name: "seats", Columns: []string{"seat", "turn", "score", "moves"}}

var seatSummaries = []table.Summary{
	{Table: "seats", By: "agent", Of: []string{"won", "score"}},
	{Table: "seats", By: "seat", Of: []string{"won", "score"}},
	{Table: "seats", By: "turn", Of: []string{"won", "score"}},
}

// Games is how many were added.
func (r *Report) Games() int { return len(r.deals) }

// Turn is how many seats play before this one in the first round.
func Turn(g *env.Game, r *env.Record, seat int) int {
	for i, pile := range g.Piles {
		if pile.Name == "start" {
			return int(env.SeenFrom(int(r.Outcomes[i][0]), uint8(seat), g.Players))
		}
	}
	return seat
}

// Add watches a match, just dealt and with a tape, while play takes it to its end.
func (r *Report) Add(m *env.Match, agents []string, play func() error) error {
	if err := r.begin(m); err != nil {
		return err
	}
	var log env.Log
	m.Chance.Log = &log
	if err := play(); err != nil {
		return err
	}
	found := make([][][]any, len(r.Tables))
	emit := func(to int, row ...any) { found[to] = append(found[to], row) }
	r.study.Read(log, m.State, emit)
	var record env.Record
	m.Record(&record)
	if err := r.joinInstance(record.Config); err != nil {
		return err
	}
	for seat := range m.Game.Players {
		emit(len(r.study.Tables), seat, Turn(m.Game, &record, seat), int(record.Scores[seat]), len(record.Moves))
	}
	for i, rows := range found {
		t := &r.Tables[i]
		for _, row := range rows {
			row = append([]any{r.Games()}, row...)
			if at := seatColumn(t.Columns); at >= 0 {
				seat, agent := row[at].(int), "unknown"
				if len(agents) > 0 {
					agent = agents[seat]
				}
				row = append(row, agent, record.Winners.Share(seat))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return nil
}

func seatColumn(columns []string) int {
	return max(slices.Index(columns, "seat"), slices.Index(columns, "winner"))
}

func (r *Report) begin(m *env.Match) error {
	if r.study == nil {
		r.Game, r.study, r.instances = m.Game.Game, m.Game.Study, map[[sha256.Size]byte]int{}
		for _, t := range append(slices.Clone(r.study.Tables), seatsTable) {
			t.Columns = append([]string{"game"}, t.Columns...)
			if seatColumn(t.Columns) >= 0 {
				t.Columns = append(t.Columns, "agent", "won")
			}
			r.Tables = append(r.Tables, t)
		}
	}
	if m.Game.Game != r.Game {
		return fmt.Errorf("it is a game of %s, but those before are of %s: report on one game at a time", m.Game.Game, r.Game)
	}
	deal := r.Games()
	if r.last != nil && alike(r.last, m.State) {
		deal = r.deals[deal-1]
	}
	r.deals, r.last = append(r.deals, deal), m.Game.Clone(m.State)
	return nil
}

// joinInstance gives the last game the deal of the first that had the same config of its own.
func (r *Report) joinInstance(config any) error {
	text, err := json.Marshal(config)
	if config == nil || err != nil {
		return err
	}
	key, deal := sha256.Sum256(text), &r.deals[r.Games()-1]
	if first, seen := r.instances[key]; seen {
		*deal = first
	}
	r.instances[key] = *deal
	return nil
}

// alike compares the texts too, since equal positions may be of different configs.
func alike(a, b env.State) bool {
	return reflect.DeepEqual(a.(env.Storer).Position(), b.(env.Storer).Position()) && a.(env.Texter).Text(0) == b.(env.Texter).Text(0)
}
