// Package efg writes a game's tree in Gambit's format for extensive games, which OpenSpiel also loads.
package efg

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/big"
	"strconv"
	"strings"

	"longline/env/prose"
	"longline/env/tree"
)

// OpenSpiel knows no escapes, so a user's quotes and backslashes give way to other marks.
var unquote = strings.NewReplacer(`"`, "'", `\`, "/")

func quote(text string) string { return `"` + unquote.Replace(text) + `"` }

func braces(items []string, between string) string { return "{ " + strings.Join(items, between) + " }" }

// Write names each information set by its number and its observation, in hexadecimal.
func Write(w io.Writer, t *tree.Tree, comment string) error {
	g, lines := t.Game, map[tree.Kind][]string{}
	numbers := make([]int, g.Players)
	for _, v := range t.Views {
		numbers[v.Seat]++
		actions := prose.Each(v.Actions, func(action int) string { return quote(g.Actions[action]) })
		lines[tree.Move] = append(lines[tree.Move], fmt.Sprintf("p \"\" %[1]d %[2]d \"%[2]d:%[3]x\" %[4]s 0\n", v.Seat+1, numbers[v.Seat], v.Obs, braces(actions, " ")))
	}
	for _, l := range t.Lotteries {
		var outcomes []string
		for k, outcome := range l.Outcomes {
			outcomes = append(outcomes, fmt.Sprintf("%s %d/%d", quote(g.Piles[l.Pile].Outcomes[outcome]), l.Weights[k], l.Total))
		}
		lines[tree.Draw] = append(lines[tree.Draw], braces(outcomes, " "))
	}
	for i, pay := range t.Payoffs {
		lines[tree.End] = append(lines[tree.End], fmt.Sprintf("t \"\" %[1]d \"outcome %[1]d\" %[2]s\n", i+1, braces(prose.Each(pay, exact), ", ")))
	}

	out := bufio.NewWriter(w) // which keeps its first error for Flush
	seats := prose.Each(prose.Numbers(0, g.Players-1), func(seat string) string { return quote("Seat " + seat) })
	fmt.Fprintf(out, "EFG 2 R %s %s\n%s\n\n", quote(g.Game), braces(seats, " "), quote(comment))
	draws := 0
	for _, node := range t.Nodes {
		if node.Kind != tree.Draw {
			_, _ = out.WriteString(lines[node.Kind][node.Index])
			continue
		}
		draws++ // Gambit takes draws of one number for one event, which cannot follow itself
		label := quote(fmt.Sprint(g.Piles[t.Lotteries[node.Index].Pile].Name, " ", draws))
		fmt.Fprintf(out, "c \"\" %d %s %s 0\n", draws, label, lines[tree.Draw][node.Index])
	}
	return out.Flush()
}

// exact spells a share of a win as the fraction that it was rounded from, so that the game stays zero-sum.
func exact(pay float32) string {
	const parts = 36 // every share is so many 36ths, for up to four players
	if nearest := math.Round(float64(pay) * parts); float32(nearest/parts) == pay {
		return big.NewRat(int64(nearest), parts).RatString()
	}
	return strconv.FormatFloat(float64(pay), 'f', -1, 32)
}
