package backpack

import (
	"context"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/polyomino/solver"
)

var optimalKind = env.BotKind{
	Name: "optimal", Doc: "follows the solver's best packing of the pieces in view",
	Params: []env.Param{{Name: "nodes", Doc: "the solver's budget for a move", Default: solver.DefaultNodes, Min: 1, Max: 1e12, Whole: true}},
	New:    func(values map[string]float64) env.Bot { return optimal(values["nodes"]) },
}

// optimal is the solver's budget.
type optimal int

func (budget optimal) Act(ctx context.Context, st env.State, legal env.Mask, _ *env.Rand) int {
	s := st.(*state)
	if s.picking() {
		return legal.Nth(0)
	}
	// What is left of a large board can be far harder than the whole, so there it keeps to its first plan while it can.
	var at polyomino.Spot
	kept := false
	if s.large && s.ahead+1 >= int(s.Count) {
		var first solver.Result
		first, at, kept = s.solveAsDealt(ctx, int(budget))
		kept = kept && first.Value >= 0
	}
	if !kept {
		items := s.items(make([]solver.Item, 0, smallPieces), s.pieces[s.Next:s.inView()], int(s.Required)-int(s.Next))
		problem := solver.Problem{Grid: s.board().Grid, Free: s.free(), Items: items}
		problem.Best(ctx, solver.Limit{Nodes: int(budget)})
		at = items[0].At
	}
	if at.Pose != nil {
		return s.action(at)
	}
	return legal.Nth(0) // a pass, unless the budget ran out on a required piece
}

func (s *state) items(items []solver.Item, pieces []piece, required int) []solver.Item {
	for i, p := range pieces {
		items = append(items, solver.Item{Piece: &s.board().kinds[p.Kind].Piece, Value: int(p.Value), Required: i < required})
	}
	return items
}

// solveAsDealt solves the whole instance. It also says where that puts the next piece, and whether the moves so far agree.
func (s *state) solveAsDealt(ctx context.Context, budget int) (best solver.Result, next polyomino.Spot, agree bool) {
	items := s.items(make([]solver.Item, 0, smallPieces), s.dealt(new([polyomino.MaxPieces]piece)), int(s.Required))
	problem := solver.Problem{Grid: s.board().Grid, Free: s.board().squares, Items: items}
	best, agree = problem.Best(ctx, solver.Limit{Nodes: budget}), s.Next < s.Count
	for i := range int(s.Next) {
		agree = agree && items[s.number(i)].At == s.spot(i)
	}
	if agree {
		next = items[s.number(int(s.Next))].At
	}
	return best, next, agree
}

// optimum is the instance's best value, or -1 if the budget does not prove it.
func (s *state) optimum(ctx context.Context, budget int) int {
	if best, _, _ := s.solveAsDealt(ctx, budget); best.Proved() {
		return best.Value
	}
	return -1
}
