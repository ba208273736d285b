package batch

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/fleet"
	"longline/env/games"
)

func withEverything(o *Options) { o.Extras = []string{Events, Winners, State} }

func fork(t *testing.T, source *Batch, envs []int, seeds Seeds, change func(*Options)) *Batch {
	t.Helper()
	o := source.Options
	o.NumEnvs = len(envs)
	if change != nil {
		change(&o)
	}
	b, err := New(source.Game, o)
	require.NoError(t, err)
	b.TakeUp(source, envs)
	require.NoError(t, b.Branch(t.Context(), seeds))
	b.Frame.Seq = source.Frame.Seq // which the tests' choices depend on
	return b
}

func TestAForkHasItsSourcesFutureAndNeverChangesIt(t *testing.T) {
	for _, name := range games.Names() {
		g := game(t, name, env.RewardScore)
		source, undisturbed := start(t, g, 3, From(0), withEverything), start(t, g, 3, From(0), withEverything)
		for range 12 {
			twin, redrawn := fork(t, source, []int{0, 1, 2}, nil, nil), fork(t, source, []int{0, 1, 2}, From(7), nil)
			require.Equal(t, source.Frame.Obs, redrawn.Frame.Obs, name)
			require.Equal(t, source.Frame.Mask, redrawn.Frame.Mask, name)
			require.True(t, slices.Equal(source.Frame.Events, twin.Frame.Events), name)
			for _, b := range []*Batch{twin, redrawn, source, undisturbed} {
				advance(t, b, 17)
			}
			require.Equal(t, undisturbed.Frame, source.Frame, name)
			require.Equal(t, source.Frame, twin.Frame, name)
		}
	}
}

func TestPositionsThatASeatCannotTellApartGiveTheSameRedrawnForks(t *testing.T) {
	for _, name := range games.Names() {
		source, differed := start(t, game(t, name, env.RewardScore), 1, From(0), withEverything), false
		for step := range uint64(25) {
			advance(t, source, 7)
			alike := fork(t, source, []int{0}, From(step), nil)
			differed = differed || !slices.Equal(alike.Frame.State, source.Frame.State)
			a, b := fork(t, source, []int{0, 0}, From(99), nil), fork(t, alike, []int{0, 0}, From(99), nil)
			for range 30 {
				require.Equal(t, a.Frame, b.Frame, name)
				advance(t, a, 1)
				advance(t, b, 1)
			}
		}
		assert.Equal(t, source.Game.Players > 1, differed, name)
	}
}

// These positions come of other luck and other hidden moves, and owe nothing to a redraw.
func TestPositionsThatPlayMakesAlikeGiveTheSameRedrawnForks(t *testing.T) {
	const copies = 40
	for _, name := range []string{"fleet", "kalapaniikki", "auction"} {
		source, r, secrets := start(t, game(t, name, env.RewardScore), 1, From(0), withEverything), env.Rand(0), 0
		for range 60 {
			advance(t, source, 1)
			b, actions := fork(t, source, make([]int, copies), nil, nil), make([]int64, copies)
			for i := range b.slots {
				if s := &b.slots[i]; !s.Over() {
					s.Reseed(r.Uint64())
					actions[i] = int64(s.Legal.Pick(&r))
				}
			}
			_, err := b.Apply(t.Context(), Change{Actions: actions}, nil)
			require.NoError(t, err)
			first := map[string]int{}
			for i := range b.slots {
				seat := int(b.slots[i].Viewer)
				seen := fmt.Sprint(b.Story(i, seat, 0).Events, string(row(b.Frame.Obs, i, b.Game.ObsSize)), b.State(i).(env.Texter).Text(seat))
				if other, again := first[seen]; again && b.slots[i].End == env.Running && seat != int(source.slots[0].Viewer) {
					pair := fork(t, b, []int{other, i}, func(int) (uint64, bool) { return 5, true }, nil)
					size := len(pair.Frame.State) / 2
					require.Equal(t, row(pair.Frame.State, 0, size), row(pair.Frame.State, 1, size), name)
					secrets += int(bitset.Bit(!slices.Equal(row(b.Frame.State, other, size), row(b.Frame.State, i, size))))
				}
				first[seen] = i
			}
		}
		assert.Positive(t, secrets, name)
	}
}

// The count leaves out forced moves, so it can tell of a hidden hand. The bots' luck depends on it.
func TestARedrawnForkForgetsHowManyMovesWereMade(t *testing.T) {
	source := start(t, game(t, "fleet", env.RewardScore), 1, From(0), func(o *Options) { o.Opponents = []string{"random"} })
	first := fork(t, source, []int{0}, From(1), nil)
	source.slots[0].Moves += 3
	second := fork(t, source, []int{0}, From(1), nil)
	advance(t, first, 20)
	advance(t, second, 20)
	assert.Equal(t, first.Frame, second.Frame)
}

func TestAStoryHasTheEndOfTheEpisodeBefore(t *testing.T) {
	b := start(t, game(t, "auction", ""), 1, From(0), func(o *Options) {
		o.Autoreset, o.Opponents, o.Extras = SameStep, []string{"random"}, []string{Events}
	})
	for !b.Frame.Terminated[0] {
		advance(t, b, 1)
	}
	assert.Contains(t, strings.Join(b.Story(0, 0, 0).Before, " "), " wins ")
	assert.Empty(t, b.Story(0, 0, 1).Before)
}

func TestAForkMaySeatOtherPlayers(t *testing.T) {
	source := start(t, game(t, "auction", ""), 2, From(0), func(o *Options) { o.Autoreset = Disabled })
	for _, only := range [][]bool{{true, false}, {true, false}} {
		_, err := source.Apply(t.Context(), Change{Actions: []int64{3, 3}, Only: only}, nil)
		require.NoError(t, err)
	}
	b := fork(t, source, []int{0, 1}, nil, func(o *Options) { o.Opponents, o.Seat, o.Extras = []string{"random"}, 1, []string{Winners} })
	assert.Equal(t, []int8{1, 1}, b.Frame.Player)
	assert.Equal(t, []bool{true, false}, b.Frame.Terminated)
	assert.NotZero(t, b.Frame.Extras[0][0])
	b = fork(t, source, []int{0}, nil, func(o *Options) { o.Autoreset = SameStep })
	assert.Equal(t, []bool{false}, b.Frame.Terminated, "it is dealt again at once")
}

func TestTheStateIsEachSeatsView(t *testing.T) {
	b, view := start(t, game(t, "fleet", env.RewardWin), 2, From(0), func(o *Options) { o.Extras, o.Autoreset = []string{State}, SameStep }), new(Frame)
	for range 200 {
		advance(t, b, 1)
		for seat := range 3 {
			b.View(view, seat)
			require.Equal(t, row(view.Obs, 1, b.Game.ObsSize), row(b.Frame.State, 3+seat, b.Game.ObsSize))
		}
	}
}

func BenchmarkFork(b *testing.B) {
	g, err := fleet.New(fleet.Defaults())
	require.NoError(b, err)
	source, envs := start(b, g, 64, From(0), nil), make([]int, 4096)
	advance(b, source, 100)
	o := source.Options
	o.NumEnvs = len(envs)
	for i := 0; b.Loop(); i++ {
		forks, err := New(g, o)
		require.NoError(b, err)
		forks.TakeUp(source, slices.Repeat([]int{i % 64}, len(envs)))
		require.NoError(b, forks.Branch(b.Context(), From(0)))
	}
}
