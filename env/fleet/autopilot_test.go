package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

// spy adds every action to a digest, forced ones too.
type spy struct {
	*state
	digest *uint64
}

func (s spy) Apply(action int, c *env.Chance) {
	*s.digest = env.Hash(*s.digest, uint64(action))
	s.state.Apply(action, c)
}

// The moves that fleet-auction makes for its players are part of its rules. A
// stronger way to run a fleet belongs in a bot of another name.
func TestTheAutopilotsMovesAreRulesAndNeverChange(t *testing.T) {
	var digest uint64
	for players := 2; players <= 4; players++ {
		c := Defaults()
		c.Players = players
		g, err := NewAuction(c)
		require.NoError(t, err)
		pilot := g.Autopilot
		g.Autopilot = func(s env.State, legal env.Mask) (int, bool) { return pilot(s.(spy).state, legal) }
		m, r := env.NewMatch(g), env.Rand(0)
		m.State = spy{m.State.(*state), &digest}
		for seed := range uint64(500) {
			for m.Deal(seed); !m.Over(); {
				m.Step(m.Legal.Nth(r.IntN(min(m.Legal.Count(), 3)))) // modest bids leave cards to play with
			}
		}
	}
	assert.Equal(t, uint64(0xc882010987953675), digest)
}

func TestTheAuctionGameAsksForAuctionDecisionsOnly(t *testing.T) {
	g, err := NewAuction(Defaults())
	require.NoError(t, err)
	m, r, steps := env.NewMatch(g), env.Rand(0), uint32(0)
	for m.Deal(0); !m.Over(); m.Step(m.Legal.Pick(&r)) {
		for _, name := range g.Names(m.Legal) {
			require.Regexp(t, "^(pass|open|bid)", name)
		}
		steps++
	}
	assert.Greater(t, m.Moves, steps, "the bot's moves count too")
}
