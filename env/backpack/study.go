package backpack

import (
	"context"

	"longline/env"
	"longline/env/polyomino"
	"longline/env/table"
)

var study = env.Study{
	Tables:    []table.Table{{Name: "packings", Columns: []string{"seat", "pieces", "value", "optimum", "gap"}}},
	Summaries: []table.Summary{{Table: "packings", By: "agent", Of: []string{"value", "optimum", "gap"}}},
	Watch: func(_, after env.State, emit env.Emit) func(int) {
		s := after.(*state)
		return func(int) {
			if s.Next < s.Count {
				return
			}
			if best := int(optimum(context.Background(), 0, s, polyomino.DefaultNodes)); best >= 0 {
				emit(0, 0, int(s.Count), int(s.Score), best, best-int(s.Score))
			} else {
				emit(0, 0, int(s.Count), int(s.Score), nil, nil)
			}
		}
	},
}
