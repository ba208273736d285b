// Package efg writes a game's tree in Gambit's format for extensive games, which OpenSpiel also loads.
package efg

import (
	"bufio"
	"fmt"
	"io"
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
	for i, l := range t.Lotteries {
		var outcomes []string
		for k, outcome := range l.Outcomes {
			outcomes = append(outcomes, fmt.Sprintf("%s %d/%d", quote(g.Piles[l.Pile].Outcomes[outcome]), l.Weights[k], l.Total))
		}
		lines[tree.Draw] = append(lines[tree.Draw], fmt.Sprintf("c \"\" %d %s %s 0\n", i+1, quote(g.Piles[l.Pile].Name), braces(outcomes, " ")))
	}
	for i, pay := range t.Payoffs {
		amounts := prose.Each(pay, func(x float32) string { return strconv.FormatFloat(float64(x), 'f', -1, 32) })
		lines[tree.End] = append(lines[tree.End], fmt.Sprintf("t \"\" %d \"\" %s\n", i+1, braces(amounts, ", ")))
	}

	out := bufio.NewWriter(w) // which keeps its first error for Flush
	seats := prose.Each(prose.Numbers(0, g.Players-1), func(seat string) string { return quote("Seat " + seat) })
	fmt.Fprintf(out, "EFG 2 R %s %s\n%s\n\n", quote(g.Game), braces(seats, " "), quote(comment))
	for _, node := range t.Nodes {
		_, _ = out.WriteString(lines[node.Kind][node.Index])
	}
	return out.Flush()
}
