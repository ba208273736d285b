package bot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

var game = &env.Game{Bots: []env.BotKind{Random, {
	Name: "tuned", New: Random.New,
	Params: []env.Param{{Name: "sims", Default: 1e6, Min: 1, Max: 1e8, Whole: true}, {Name: "doubt", Default: 0.5, Max: 2}},
}}}

func TestABotIsSpelledOutSoThatItReadsBackTheSame(t *testing.T) {
	for text, want := range map[string]string{"Random": "random", "TUNED:Doubt=1e-7": "tuned:sims=1000000,doubt=0.0000001"} {
		for range 2 {
			player, err := New(game, text, Resources{})
			require.NoError(t, err)
			assert.Equal(t, want, player.Spelled)
			text = player.Spelled
		}
	}
}

func TestAParameterOutOfRangeIsRefused(t *testing.T) {
	for _, setting := range []string{"sims=0", "sims=1.5", "sims=1e9", "doubt=-1", "doubt=NaN", "doubt"} {
		_, err := New(game, "tuned:"+setting, Resources{})
		assert.ErrorContains(t, err, "but must be a", setting)
	}
}
