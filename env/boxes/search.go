package boxes

import (
	"maps"
	"slices"

	"longline/env"
	"longline/env/prose"
)

// search tries the rule of thumb's best moves, and lets the rule play on from each. A simulation
// takes longer the more items it places and the more a container holds, so large problems get fewer.
func (r *rules) search() env.Search {
	const fewRivals, manyRivals = 5, 256
	// These take about 4 seconds for an instance, and 15 ms for an item online.
	const workOffline, workOnline = 2.5e9, 400_000
	search, rivals := env.Search{Judge: judge}, fewRivals
	held, work := r.effort()
	if r.ahead >= r.mostItems-1 {
		search.Variant = func(n int) env.Bot { return env.BotFunc(variant(n).act) }
		search.Sims, rivals = int(min(max(workOffline/work, 1), 32)), manyRivals
	} else {
		search.Sims = int(min(max(workOnline/(held*held), 2*fewRivals), 400))
		if r.goal != Fill { // what follows much later owes little to this move
			search.Horizon = min(int(3*held), 100)
		}
	}
	search.Rivals = func(s env.State, _ env.Mask) []int {
		return prose.Each(s.(*state).rank(0, make([]move, 0, rivals)), func(m move) int { return m.action })
	}
	return search
}

// effort returns about how many items a container holds, and how much work it is to simulate once at each step. Both are means.
func (r *rules) effort() (held, work float64) {
	count := float64(max(len(r.starts), 1))
	add := func(kinds, items int, fitting float64) {
		inside, placed := float64(items), float64(items)
		if r.goal != Strip {
			inside = max(min(fitting, inside), 1)
		}
		if r.goal == Fill {
			placed = inside
		}
		held, work = held+inside/count, work+placed*placed*inside*float64(kinds+10)/count
	}
	switch {
	case r.starts != nil:
		for _, start := range r.starts {
			add(len(start.sizes), start.items, start.mostFitting())
		}
	case r.config.Source == "cut":
		add(r.mostKinds, r.mostItems, float64(r.mostItems))
	default:
		add(r.mostKinds, r.mostItems, 8*float64(r.container.volume())/float64((r.largestDealt()+ones).volume()))
	}
	return held, work
}

// mostFitting is how many of the smallest items have the container's volume.
func (s *start) mostFitting() (items float64) {
	counts := map[int]float64{}
	for kind, size := range s.sizes {
		counts[size.volume()] += float64(s.counts[kind])
	}
	room := float64(s.container.volume())
	for _, volume := range slices.Sorted(maps.Keys(counts)) {
		fitting := min(counts[volume], room/float64(volume))
		items, room = items+fitting, room-float64(fitting*float64(volume))
	}
	return items
}

// judge is the score, and a fraction that tells equal scores apart.
func judge(st env.State, _ int) float64 {
	s := st.(*state)
	container, fraction := float64(s.Container.volume()), 0.0
	switch s.goal {
	case Fill:
		return full * float64(s.Volume) / container
	case Strip: // the items lie near the start
		for _, at := range s.inside() {
			fraction -= float64(at.size().volume()) * float64(at.hi.at(x)) / float64(s.Volume) / float64(s.Length)
		}
	default: // the mean squared fill, which favours packings whose emptiest container is nearly empty
		fill := 0.0
		for i, at := range s.boxes[:s.Placed] {
			fill += float64(at.size().volume()) / container
			if i+1 == int(s.Placed) || s.log[i+1].bin != s.log[i].bin {
				fraction, fill = fraction+fill*fill/float64(s.Bins), 0
			}
		}
	}
	return float64(s.Scores()[0]) + fraction
}
