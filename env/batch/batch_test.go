package batch

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
	"longline/env/fleet"
	"longline/env/games"
	"longline/env/kalapaniikki"
)

func game(tb testing.TB, name string, reward env.Reward) *env.Game {
	tb.Helper()
	entry, err := games.Find(name)
	require.NoError(tb, err)
	config := entry.Config()
	if c, ok := config.(*fleet.Config); ok {
		c.Players, c.Reward = 3, reward
	}
	g, err := entry.Build(config)
	require.NoError(tb, err)
	return g
}

func start(tb testing.TB, g *env.Game, n int, seeds Seeds, change func(*Options)) *Batch {
	tb.Helper()
	o := Defaults()
	o.NumEnvs = n
	if change != nil {
		change(&o)
	}
	b, err := New(g, o)
	require.NoError(tb, err)
	require.NoError(tb, b.Start(context.Background(), seeds))
	return b
}

// choose picks from each env's own frame, so that an env plays alike in any batch.
func choose(b *Batch, actions []int64) []int64 {
	actions = actions[:0]
	for i := range b.slots {
		r := env.Rand(env.Hash(uint64(bitset.Sum(row(b.Frame.Obs, i, b.Game.ObsSize))), b.Frame.Seq))
		action := r.IntN(len(b.Game.Actions))
		for !allows(b, i, action) {
			action = (action + 1) % len(b.Game.Actions)
		}
		actions = append(actions, int64(action))
	}
	return actions
}

func allows(b *Batch, i, action int) bool {
	return row(b.Frame.Mask, i, maskSize(b.Game))[action/8]>>(action%8)&1 != 0
}

func apply(tb testing.TB, b *Batch, c Change) {
	tb.Helper()
	_, err := b.Apply(context.Background(), c, nil)
	require.NoError(tb, err)
}

func advance(tb testing.TB, b *Batch, steps int) {
	tb.Helper()
	for range steps {
		apply(tb, b, Change{Actions: choose(b, nil)})
	}
}

func TestEpisodesMatchAPlainCount(t *testing.T) {
	for _, mode := range []string{NextStep, SameStep, Disabled} {
		for _, reward := range []env.Reward{env.RewardWin, env.RewardScore, env.RewardMargin} {
			g := game(t, "fleet", reward)
			b := start(t, g, 1, From(9), func(o *Options) { o.Autoreset, o.Opponents, o.Seat = mode, []string{"heuristic"}, 1 })
			m, seed := env.NewMatch(g), uint64(9)
			for range 5 {
				followEpisode(t, b, m, seed)
				seed = m.NextSeed()
				if mode == SameStep {
					continue
				}
				assert.Equal(t, append([]byte{1}, make([]byte, 9)...), b.Frame.Mask)
				_, err := b.Apply(t.Context(), Change{Actions: []int64{-5}}, nil)
				require.NoError(t, err, "a finished env's action is not checked")
				assert.Equal(t, make([]float32, 3), b.Frame.Reward)
				assert.Equal(t, mode == Disabled, b.Frame.Terminated[0])
				if mode == Disabled {
					apply(t, b, Change{Verb: Reset})
				}
			}
		}
	}
}

// followEpisode plays one episode in the batch and in a bare match, and compares them.
func followEpisode(t *testing.T, b *Batch, m *env.Match, seed uint64) {
	t.Helper()
	bots := func() {
		for !m.Over() && m.Seat != 1 {
			m.Step(m.Ask(t.Context(), b.Bots[0]))
		}
	}
	m.Deal(seed)
	returns, obs := make([]float32, 3), make([]byte, m.Game.ObsSize)
	for bots(); !m.Over(); {
		m.State.Observe(1, obs)
		require.Equal(t, obs, b.Frame.Obs)
		m.Step(int(choose(b, nil)[0]))
		bots()
		advance(t, b, 1)
		require.Equal(t, m.Over(), b.Frame.Terminated[0])
		for seat, r := range b.Frame.Reward {
			returns[seat] += r
		}
	}
	final := b.Frame.Obs
	if b.Options.Autoreset == SameStep {
		final = b.Frame.FinalObs
	}
	m.State.Observe(1, obs)
	assert.Equal(t, obs, final)
	scores, want := m.State.Scores(), make([]float32, 3)
	m.Game.Pay(want, &env.Scores{}, &scores, env.Finished, m.State.Outcome())
	assert.Equal(t, want, returns)
	assert.Equal(t, scores[:3], b.Frame.Score)
}

func TestAnEnvPlaysAlikeInAnyBatch(t *testing.T) {
	for _, name := range games.Names() {
		g := game(t, name, env.RewardScore)
		with := func(threads int) func(*Options) {
			return func(o *Options) {
				o.Threads, o.Opponents, o.Autoreset, o.Record = threads, []string{"random"}, SameStep, 7
			}
		}
		first := uint64(math.MaxUint64 - 299) // the seeds wrap, and env 300 has seed 0
		one, two, lone := start(t, g, 512, From(first), with(1)), start(t, g, 512, From(first), with(2)), start(t, g, 1, From(0), with(1))
		for _, b := range []*Batch{one, two, lone} {
			advance(t, b, 150)
		}
		assert.Equal(t, 2, two.Threads())
		assert.Equal(t, one.Frame, two.Frame, name)
		assert.Equal(t, one.Records(), two.Records(), name)
		assert.Equal(t, lone.Frame.Obs, row(two.Frame.Obs, 300, g.ObsSize), name)
	}
}

func TestNoEpisodeRepeatsAnother(t *testing.T) {
	b, seen := start(t, game(t, "fleet", env.RewardWin), 256, From(0), nil), map[uint64]bool{}
	for range 20 {
		for i := range b.slots {
			seen[b.slots[i].Chance.Key] = true
		}
		apply(t, b, Change{Verb: Reset})
	}
	assert.Len(t, seen, 20*256)
}

func TestAnActionIsAcceptedExactlyWhenItsMaskIsSet(t *testing.T) {
	for _, name := range games.Names() {
		b := start(t, game(t, name, env.RewardWin), 1, From(2), func(o *Options) { o.Autoreset = SameStep })
		for range 12 {
			for action := range b.Game.Actions {
				c := b.Clone()
				_, err := c.Apply(t.Context(), Change{Actions: []int64{int64(action)}}, nil)
				require.Equal(t, allows(b, 0, action), err == nil)
				require.Equal(t, err == nil, c.Frame.Seq != b.Frame.Seq)
			}
			advance(t, b, 1)
		}
	}
}

func TestForfeitEndsOnlyThatEpisode(t *testing.T) {
	b := start(t, game(t, "fleet", env.RewardWin), 2, From(0), func(o *Options) { o.OnIllegal, o.Opponents, o.Record = Forfeit, []string{"random"}, 1 })
	counts, err := b.Apply(t.Context(), Change{Actions: []int64{0, 33}}, nil)
	require.NoError(t, err)
	assert.Equal(t, Counts{Steps: 2, Episodes: 1, Illegal: 1}, counts)
	assert.Equal(t, []bool{false, true}, b.Frame.Illegal)
	assert.Equal(t, []bool{false, true}, b.Frame.Terminated)
	assert.Equal(t, []float32{0, 0, 0, -1, 0.5, 0.5}, b.Frame.Reward)
	assert.Equal(t, env.Forfeit, b.Records()[0].End)
	_, err = b.Apply(t.Context(), Change{Actions: []int64{80, 0}}, nil)
	assert.ErrorContains(t, err, "env 0: action 80 is out of range")
}

func TestOnlyLeavesTheOthersAlone(t *testing.T) {
	b := start(t, game(t, "backpack", ""), 2, From(0), func(o *Options) { o.Autoreset = SameStep })
	advance(t, b, 5)
	require.Equal(t, []bool{true, true}, b.Frame.Terminated)
	before, actions := slices.Clone(b.Frame.Obs), choose(b, nil)
	actions[0] = -1
	_, err := b.Apply(t.Context(), Change{Actions: actions, Only: []bool{false, true}}, nil)
	require.NoError(t, err)
	apply(t, b, Change{Verb: Reset, Seeds: From(5), Only: []bool{false, true}})
	assert.Equal(t, row(before, 0, b.Game.ObsSize), row(b.Frame.Obs, 0, b.Game.ObsSize))
	assert.NotEqual(t, before, b.Frame.Obs)
	assert.Equal(t, []bool{false, false}, b.Frame.Terminated, "the last step's end is not reported twice")
	assert.Zero(t, b.Frame.Rows)
}

func TestAnInterruptedSearchLeavesTheBatchWhole(t *testing.T) {
	options := func(o *Options) { o.Opponents, o.Record, o.Threads = []string{"mcts:sims=20"}, 4, 1 }
	g := game(t, "fleet", env.RewardScore)
	b, undisturbed := start(t, g, 8, From(0), options), start(t, g, 8, From(0), options)
	ctx, cancel := context.WithCancel(t.Context())
	bot, moves := b.Bots[1], 0
	b.Bots[1] = env.BotFunc(func(s env.State, legal env.Mask, r *env.Rand) int {
		if moves++; moves == 4 {
			cancel()
		}
		return bot.Act(t.Context(), s, legal, r)
	})
	_, err := b.Apply(ctx, Change{Actions: choose(b, nil)}, nil)
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, undisturbed.Frame, b.Frame)
	advance(t, b, 5)
	advance(t, undisturbed, 5)
	assert.Equal(t, undisturbed.Frame, b.Frame)
}

func TestAPanicOnAnyThreadReachesTheCaller(t *testing.T) {
	b := start(t, game(t, "fleet", env.RewardWin), 1024, From(0), func(o *Options) { o.Threads = 2 })
	b.slots[1000].State = nil
	assert.Panics(t, func() { advance(t, b, 1) })
}

func TestResetStepAndObserveAllocateNothing(t *testing.T) {
	for _, name := range games.Names() {
		b := start(t, game(t, name, env.RewardMargin), 512, From(0), func(o *Options) {
			o.Autoreset, o.Opponents, o.Threads = SameStep, []string{"heuristic"}, 2
		})
		ctx, actions, view := t.Context(), choose(b, nil), new(Frame)
		assert.Zero(t, testing.AllocsPerRun(3, func() {
			_, _ = b.Apply(ctx, Change{Verb: Reset}, nil)
			for range 60 {
				if _, err := b.Apply(ctx, Change{Actions: choose(b, actions)}, nil); err != nil {
					t.Fatal(err)
				}
			}
			b.View(view, 0)
		}), name)
	}
}

func TestRecordsThatWereHandedOutStayAsTheyAre(t *testing.T) {
	options := func(o *Options) { o.Record = 3 }
	g := game(t, "backpack", "")
	b, twin := start(t, g, 2, From(0), options), start(t, g, 2, From(0), options)
	advance(t, b, 12)
	advance(t, twin, 12)
	records, clone := b.Records(), b.Clone()
	advance(t, b, 30)
	advance(t, clone, 30)
	assert.Equal(t, twin.Records(), records)
	assert.Equal(t, b.Records(), clone.Records())
}

func TestAGameThatRunsOutOfDaysIsTruncatedNotTerminated(t *testing.T) {
	c := kalapaniikki.Defaults()
	c.MaxDays = 1
	g, err := kalapaniikki.New(c)
	require.NoError(t, err)
	b := start(t, g, 1, From(0), func(o *Options) { o.Autoreset = Disabled })
	advance(t, b, 50)
	assert.Equal(t, [][]bool{{false}, {true}}, [][]bool{b.Frame.Terminated, b.Frame.Truncated})
}

func TestAStartInMidGamePaysOnlyWhatIsEarnedFromThere(t *testing.T) {
	g := game(t, "fleet", env.RewardScore)
	m, r := env.NewMatch(g), env.Rand(0)
	m.Chance.Tape = new(env.Tape)
	for m.Deal(0); m.Moves < 40; {
		m.Step(m.Legal.Pick(&r))
	}
	before := m.State.Scores()
	require.NotZero(t, before)
	b, err := New(g, Defaults())
	require.NoError(t, err)
	require.NoError(t, b.StartAt(t.Context(), m))
	advance(t, b, 1)
	for seat, reward := range b.Frame.Reward {
		assert.Equal(t, b.Frame.Score[seat]-before[seat], int16(reward))
	}
}
