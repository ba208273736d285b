package main

import (
	"cmp"
	"fmt"
	"slices"

	"longline/env/boxes"
	"longline/env/prose"
)

// printPackings has a row for each. Of a single one, it also says where each item goes.
func (c *console) printPackings(packings []boxes.Packing) {
	first := packings[0]
	if len(packings) == 1 {
		c.table(placementRows(first))
	}
	c.table(packingRows(packings))
	if len(packings) == 1 && len(first.Left) > 0 {
		left := prose.Each(first.Left, func(l boxes.Leftover) string { return fmt.Sprintf("%d of %s", l.Count, itemName(l.Item, l.Name)) })
		fmt.Fprintf(c.out, "Left out: %s.\n", prose.List(left))
	}
	switch {
	case !slices.ContainsFunc(packings, func(p boxes.Packing) bool { return len(p.Left) > 0 }):
	case first.Goal == boxes.Strip:
		fmt.Fprintf(c.out, "Not every item is packed, since a strip ends at %d. Take a larger unit.\n", boxes.LongestSide)
	default:
		fmt.Fprintln(c.out, "The goal was to fill one container. With --set goal=bins, as many are used as the items need.")
	}
}

func packingRows(packings []boxes.Packing) [][]string {
	goal, count := packings[0].Goal, float64(len(packings))
	rows := [][]string{{"instance", "packed", "filled", map[string]string{boxes.Bins: "bins", boxes.Strip: "length"}[goal], "at least"}}
	if goal == boxes.Fill {
		rows[0] = []string{"instance", "packed", "filled", "at most"}
	}
	add := func(name, packed string, fill float64, used int, bound float64) {
		if goal == boxes.Fill {
			rows = append(rows, []string{name, packed, percent(fill), percent(bound)})
		} else {
			rows = append(rows, []string{name, packed, percent(fill), fmt.Sprint(used), fmt.Sprint(int(bound))})
		}
	}
	fills, allUsed, bounds := 0.0, 0, 0.0
	for i, p := range packings {
		used := map[string]int{boxes.Bins: p.Bins, boxes.Strip: p.Length}[goal]
		add(cmp.Or(prose.Printable(p.Name), fmt.Sprint(i+1)), fmt.Sprintf("%d of %d", len(p.Placements), p.Items), p.Fill, used, p.Bound)
		fills, allUsed, bounds = fills+p.Fill, allUsed+used, bounds+p.Bound
	}
	if goal == boxes.Fill {
		bounds /= count
	}
	if len(packings) > 1 {
		add("all", "", fills/count, allUsed, bounds)
	}
	return rows
}

func placementRows(p boxes.Packing) [][]string {
	rows := [][]string{{"container", "item", "corner", "size as turned"}}
	for _, one := range p.Placements {
		rows = append(rows, []string{fmt.Sprint(one.Bin + 1), itemName(one.Item, one.Name), prose.Joined(one.At, ", "), prose.Joined(one.Size, "×")})
	}
	return rows
}

func itemName(item int, name string) string {
	return cmp.Or(prose.Printable(name), fmt.Sprintf("item %d", item))
}
