// Package supply has what the packing games share: how their items come, and how a config's own instances are dealt.
package supply

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"longline/env"
)

// All is the lookahead that has every item in view.
const All = "all"

// ReadLookahead returns how many items a config has in view after the next, up to the most.
// It also spells the word [All] in its one way.
func ReadLookahead(lookahead *any, most int) (ahead int, err error) {
	text := strings.TrimSpace(fmt.Sprint(*lookahead))
	n, err := strconv.ParseFloat(text, 64)
	_, quoted := (*lookahead).(string)
	switch {
	case strings.EqualFold(text, All):
		*lookahead = All
		return most, nil
	case err != nil || quoted || n < 0 || math.Mod(n, 1) != 0:
		return 0, fmt.Errorf(`config.lookahead is %.80s, but must be "all" or a whole number from 0`, text)
	}
	return int(min(n, float64(most))), nil
}

// Picks names the actions of free order, with so many in view.
func Picks(slots int) (names []string) {
	for slot := range slots {
		names = append(names, "pick "+strconv.Itoa(slot))
	}
	return names
}

// ReadEach reads a config's instances, and says in which one an error lies.
func ReadEach[T any](instances []T, name func(*T) string, read func(i int) error) error {
	if len(instances) == 0 {
		return errors.New("instances is empty: give at least one, or leave it out")
	}
	for i := range instances {
		if err := read(i); err != nil {
			return fmt.Errorf("instances[%d]%s: %w", i, Named(name(&instances[i])), err)
		}
	}
	return nil
}

// Named is how a message names an instance or an entry after its index.
func Named(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf("(%.80q)", name)
}

// Numbered reports whether so many instances can each be named by the extra [env.InstanceExtra].
func Numbered(instances int) bool { return instances > 0 && instances <= math.MaxInt16+1 }

// PickAlike draws one of the instances that agree with what a player has seen, or returns -1.
func PickAlike(r *env.Rand, instances int, agrees func(i int) bool) int {
	picked, alike := -1, 0
	for i := range instances {
		if agrees(i) {
			if alike++; r.IntN(alike) == 0 {
				picked = i
			}
		}
	}
	return picked
}
