package backpack

import (
	"context"

	"longline/env"
	"longline/env/bitset"
	"longline/env/polyomino/solver"
	"longline/env/table"
)

var study = env.Study{
	Tables:    []table.Table{{Name: "packings", Columns: []string{"seat", "pieces", "value", "optimum", "gap"}}},
	Summaries: []table.Summary{{Table: "packings", By: "agent", Of: []string{"value", "optimum", "gap"}}},
	Read: func(events env.Log, last env.State, emit env.Emit) {
		s, value := last.(*state), 0
		for _, e := range events {
			value += int(e.Amount) * int(bitset.Bit(e.Kind == packed))
		}
		if s.Next < s.Count {
			return
		}
		if best := s.optimum(context.Background(), solver.DefaultNodes); best >= 0 {
			emit(0, 0, int(s.Count), value, best, best-value)
		} else {
			emit(0, 0, int(s.Count), value, nil, nil)
		}
	},
}
