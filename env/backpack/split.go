package backpack

import (
	"fmt"

	"longline/env"
)

// testShare is one over the share of instances in the test split.
const testShare = 5

// fingerprint ignores the pieces' order, arrows and values, and how they and the
// board are turned or mirrored. The splits are made from it, so it may never change.
func (s *state) fingerprint() uint64 {
	b := s.board()
	var pieces uint64
	for _, p := range s.pieces[:s.Count] {
		pieces += b.kinds[p.Kind].fingerprint
	}
	return env.Hash(b.fingerprint, pieces)
}

func (s *state) inSplit() bool {
	return s.split == "all" || (s.fingerprint()%testShare == 0) == (s.split == "test")
}

// checkSplit refuses a source unless a sample shows both splits to be of some size.
func (r *rules) checkSplit() error {
	const sample, fewest = 1000, 10
	var rand env.Rand
	newStates, _ := r.states()
	s := newStates(1)[0].(*state)
	seen := map[bool]map[uint64]bool{false: {}, true: {}}
	for range sample {
		*s.progress = progress{}
		r.deal(&rand, s)
		seen[s.fingerprint()%testShare == 0][s.fingerprint()] = true
	}
	if min(len(seen[false]), len(seen[true])) < fewest {
		return fmt.Errorf("a board of %d by %d is too small to split: it has too few different instances", r.page.Rows, r.page.Cols)
	}
	return nil
}
