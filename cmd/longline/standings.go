package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"longline/env"
	"longline/env/arena"
	"longline/env/prose"
	"longline/env/report"
)

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func rate(share float64, i report.Interval) string {
	return fmt.Sprintf("%s (%.1f to %.1f)", percent(share), 100*i[0], 100*i[1])
}

// span spells an interval, with each end in that format.
func span(format string, i report.Interval) string {
	switch low, high := math.IsInf(i[0], 0), math.IsInf(i[1], 0); {
	case low && high:
		return "unknown"
	case low:
		return fmt.Sprintf(format+" or less", i[1])
	case high:
		return fmt.Sprintf(format+" or more", i[0])
	}
	return fmt.Sprintf(format+" to "+format, i[0], i[1])
}

// printStandings leads with what the reward pays for.
func (c *console) printStandings(r *arena.Result) {
	count, unit := r.Deals, "deals"
	if r.Instances > 0 {
		count, unit = r.Instances, "instances"
	}
	fmt.Fprintf(c.out, "%s for %d: %d games on %d %s, %d truncated. Intervals are 95%%, over %[5]s.\n\n", r.Game, r.Players, r.Games, count, unit, r.Truncated)
	for _, b := range r.Bots {
		if b.Forfeits > 0 {
			fmt.Fprintf(c.out, "%s has forfeited %s.\n\n", prose.Printable(b.Name), prose.Count(b.Forfeits, "game"))
		}
	}
	if r.Reward != env.RewardWin {
		c.table(rankRows(r))
	}
	if r.Bots[0].WinRate != nil {
		c.table(winRows(r))
	}
	if r.Players > 1 {
		c.table(placeRows(r))
	}
	if r.Bots[0].Elo != nil {
		c.table(crossRows(r))
		c.table(eloRows(r))
	}
}

func rankRows(r *arena.Result) [][]string {
	rows := [][]string{{"rank", "bot", fmt.Sprintf("mean reward (%s)", r.Reward), "interval"}}
	for _, b := range slices.SortedStableFunc(slices.Values(r.Bots), func(a, b arena.Standing) int { return cmp.Compare(a.Rank, b.Rank) }) {
		rows = append(rows, []string{fmt.Sprint(b.Rank), prose.Printable(b.Name), fmt.Sprintf("%.2f", b.MeanReward), span("%.2f", b.RewardCI95)})
	}
	return rows
}

func winRows(r *arena.Result) [][]string {
	rows := [][]string{{"bot", "mean score", "interval", "win rate"}}
	for _, b := range r.Bots {
		rows = append(rows, []string{prose.Printable(b.Name), fmt.Sprintf("%.2f", b.MeanScore), span("%.2f", b.ScoreCI95), rate(*b.WinRate, *b.CI95)})
	}
	return rows
}

func placeRows(r *arena.Result) [][]string {
	rows := [][]string{slices.Concat([]string{"win rate of", "by"}, prose.Numbers(0, r.Players-1))}
	for _, b := range r.Bots {
		seats, turns := []string{prose.Printable(b.Name), "seat"}, []string{"", "turn (0 starts)"}
		for place := range r.Players {
			seats = append(seats, rate(b.BySeat[place], b.BySeatCI95[place]))
			turns = append(turns, rate(b.ByTurn[place], b.ByTurnCI95[place]))
		}
		rows = append(rows, seats, turns)
	}
	return rows
}

func crossRows(r *arena.Result) [][]string {
	rows := [][]string{{"finished ahead of"}}
	for i, b := range r.Bots {
		rows[0] = append(rows[0], prose.Printable(b.Name))
		row := []string{prose.Printable(b.Name)}
		for _, ahead := range r.Cross[i] {
			cell := "-"
			if ahead != nil {
				cell = percent(*ahead)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

func eloRows(r *arena.Result) [][]string {
	rows := [][]string{{"rating", "Elo", "interval"}}
	for _, b := range r.Bots {
		rows = append(rows, []string{prose.Printable(b.Name), fmt.Sprintf("%+.0f", b.Elo.Mean), span("%+.0f", b.Elo.CI95)})
	}
	return rows
}
