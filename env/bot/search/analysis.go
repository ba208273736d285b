package search

import (
	"context"
	"math"
	"slices"

	"longline/env"
)

// Findings has an entry for each of the game's actions.
type Findings struct {
	// Chances are the improved policy.
	Chances []float32
	// Values are what the seat has yet to gain, as the guide counts it. They and Visits are written only
	// for the actions that were tried, and may both be nil.
	Values []float32
	Visits []int32
}

// Analyze returns the action that Act does with the same luck, and writes why.
func (b *Searcher) Analyze(ctx context.Context, s env.State, legal env.Mask, r *env.Rand, f Findings) int {
	o := b.search(ctx, s, legal, r, f.Values != nil)
	if ctx.Err() != nil {
		return o.chosen
	}
	tried := append(slices.DeleteFunc(o.rivals, func(a arm) bool { return a.worlds == 0 }), o.usual)
	b.guide.chances(s, legal, tried, f.Chances)
	improve(f.Chances, tried, o.chosen)
	if f.Values != nil && o.usual.worlds > 0 {
		usual := o.baseline/float64(o.usual.worlds) - b.guide.lead(b.game, s, s.Legal(legal))
		for _, a := range tried {
			f.Values[a.action], f.Visits[a.action] = float32(usual+a.sum/float64(a.worlds)), int32(a.worlds)
		}
	}
	return o.chosen
}

// improve multiplies each action's odds by e for each standard error by which it has beaten the usual one, and
// divides likewise. So more simulations move the guide's policy further. The chosen action ends as the likeliest.
func improve(chances []float32, tried []arm, chosen int) {
	const aLittle = 0.01
	logits := make([]float64, len(chances))
	for action, chance := range chances {
		logits[action] = math.Log(float64(chance))
	}
	for _, a := range tried {
		if a.squares > 0 { // this error is that of an action which is no better, and so is not 0 after one world
			logits[a.action] += a.sum / math.Sqrt(a.squares)
		}
	}
	own := logits[chosen]
	logits[chosen] = math.Inf(-1)
	logits[chosen] = max(own, slices.Max(logits)+aLittle)
	sum := 0.0
	for _, logit := range logits {
		sum += math.Exp(logit - logits[chosen])
	}
	for action, logit := range logits {
		chances[action] = float32(math.Exp(logit-logits[chosen]) / sum)
	}
}
