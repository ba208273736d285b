package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
)

// table is a game that a test sets up by hand and plays without skipping forced
// decisions. Seat 0 starts.
type table struct {
	*state
	t      *testing.T
	game   *env.Game
	chance env.Chance
}

func newTable(t *testing.T, players int, auction string) *table {
	t.Helper()
	c := Defaults()
	c.Players, c.Auction = players, auction
	g, err := New(c)
	require.NoError(t, err)
	tb := &table{state: g.NewStates(1)[0].(*state), t: t, game: g}
	tb.Deal(&tb.chance)
	tb.Start, tb.Seat, tb.Row = 0, 0, [licenseKinds]uint8{cod: uint8(players)}
	return tb
}

func (tb *table) legal() []string {
	mask := env.NewMask(len(actionNames))
	tb.Legal(mask)
	return tb.game.Names(mask)
}

func (tb *table) play(moves ...string) {
	tb.t.Helper()
	for _, move := range moves {
		require.Contains(tb.t, tb.legal(), move)
		tb.Apply(env.Find(actionNames, move), &tb.chance)
	}
}

func (tb *table) hold(seat int, hand cards) *player {
	p := &tb.Players[seat]
	p.Hand, p.HandSize = hand, uint8(env.Sum(hand[:]))
	return p
}

func (tb *table) skipToLaunch() {
	tb.Buyers = 0
	tb.offerLaunch(&tb.chance)
}

func (tb *table) sees(seat int) []byte {
	row := make([]byte, tb.game.ObsSize)
	tb.Observe(seat, row)
	return row
}

func TestKnownValues(t *testing.T) {
	for players, rounds := range map[int]uint8{2: 8, 3: 7, 4: 6} {
		tb := newTable(t, players, "english")
		assert.Equal(t, 11, tb.funds(tb.mover()))
		for tb.Decision != over {
			tb.play(tb.legal()[0])
		}
		assert.Equal(t, rounds, tb.Round)
	}
}

func TestSetUp(t *testing.T) {
	for setup, onTop := range map[string]int{"standard": 6, "expert": 3} {
		c := Defaults()
		c.Players, c.Setup = 3, setup
		g, err := New(c)
		require.NoError(t, err)
		s, firstPremium, pubs := g.NewStates(1)[0].(*state), maxLicenses, 0
		const deals = 3000
		for key := range uint64(deals) {
			s.Deal(&env.Chance{Key: key})
			premium := 0
			for i, kind := range s.LicenseDeck[:22] {
				if pubs += int(env.Bit(kind == pub)); kind >= standardKinds {
					premium, firstPremium = premium+1, min(firstPremium, i)
				}
			}
			require.Equal(t, 4, premium)
		}
		assert.Equal(t, onTop, firstPremium)
		assert.InDelta(t, 2, float64(pubs)/deals, 0.05, "four of six premium licenses stay, and three of the six are pubs")
	}
}

func TestTheWinningBidIsDueNotTheMinimum(t *testing.T) {
	tb := newTable(t, 2, "english")
	tb.play("open cod", "bid 4", "bid 7", "pass")
	assert.Equal(t, [2]uint8{1, 7}, [2]uint8{tb.Seat, tb.Due})
}

func TestBidsOfFiveAndSixLookDifferent(t *testing.T) {
	five, six := newTable(t, 2, "english"), newTable(t, 2, "english")
	five.play("open cod", "bid 5")
	six.play("open cod", "bid 6")
	assert.NotEqual(t, five.sees(1), six.sees(1))
}

func TestTheNewStartPlayerOpensRoundTwo(t *testing.T) {
	tb := newTable(t, 3, "english")
	for tb.Round == 1 {
		tb.play(tb.legal()[0])
	}
	assert.EqualValues(t, 1, tb.Seat)
	tb.play("pass")
	assert.EqualValues(t, 2, tb.Seat)
}

func TestCodDrawsAfterOneLaunchAndEachPlayerCountsApart(t *testing.T) {
	tb := newTable(t, 2, "english")
	for seat := range 2 {
		tb.hold(seat, cards{cod: 3, tuna: 3}).Licenses[cod] = 2
	}
	tb.skipToLaunch()
	tb.play("launch cod", "pay tuna", "pass")
	assert.EqualValues(t, 6-2+2, tb.Players[0].HandSize)
	tb.play("pass", "launch cod", "pay tuna", "launch cod", "pay tuna")
	assert.Equal(t, hiring, tb.Decision)
	assert.EqualValues(t, 6-4+2, tb.Players[1].HandSize)
}

func TestShrimpTakesADollarOffEachLaunch(t *testing.T) {
	tb := newTable(t, 2, "english")
	p := tb.hold(0, cards{cod: 2, crab: 3})
	p.Licenses[cod], p.Licenses[shrimp] = 1, 1
	tb.skipToLaunch()
	for range 2 {
		tb.play("launch cod")
		assert.EqualValues(t, 1, tb.Due)
		tb.play("pay crab")
	}
}

func TestABoatCannotPayForItself(t *testing.T) {
	tb := newTable(t, 2, "english")
	p := tb.hold(0, cards{crab: 1, lobster: 1})
	p.Licenses[crabCrates] = 1
	assert.Zero(t, tb.launchable(p))
	p.Processed = 1
	assert.EqualValues(t, 1<<crab, tb.launchable(p))
}

func TestATradeRebuildsAnEmptyDeck(t *testing.T) {
	tb := newTable(t, 2, "english")
	p := tb.hold(0, cards{})
	p.Licenses[processing], p.Processed = 2, 1
	tb.Players[1].Licenses[processing] = 1
	tb.Deck, tb.Players[1].Spent, tb.Discards, tb.Decision = cards{}, cards{crab: 3}, 3, trading
	tb.play("trade")
	assert.Equal(t, cards{crab: 2}, p.Hand)
	assert.Equal(t, cards{crab: 1}, tb.Deck)
}

func TestPlayGoesOnWithBothPilesEmpty(t *testing.T) {
	tb := newTable(t, 2, "english")
	tb.Deck = cards{tuna: 1}
	tb.play("pass", "pass")
	assert.Equal(t, [3]uint8{2, 7, 6}, [3]uint8{tb.Round, tb.Players[0].HandSize, tb.Players[1].HandSize}, "nobody got a full draw, so nobody discards")
}

func TestSealedBids(t *testing.T) {
	for _, c := range []struct {
		name, auction string
		bids          []string
		shrimps       uint8 // of seat 1
		winner, due   uint8
	}{
		{"first price pays its own bid", "first_price", []string{"bid 5", "bid 9", "bid 7"}, 0, 1, 9},
		{"second price pays the next best", "second_price", []string{"bid 5", "bid 9", "bid 7"}, 0, 1, 7},
		{"a later bid may be lower", "second_price", []string{"bid 9", "bid 4", "bid 6"}, 0, 0, 6},
		{"the earliest wins a tie", "first_price", []string{"bid 5", "bid 8", "bid 8"}, 0, 1, 8},
		{"a tie at second price pays the tied bid", "second_price", []string{"bid 8", "pass", "bid 8"}, 0, 0, 8},
		{"a lone bidder pays its bid at first price", "first_price", []string{"bid 9", "pass", "pass"}, 0, 0, 9},
		{"a lone bidder pays the minimum at second price", "second_price", []string{"bid 9", "pass", "pass"}, 0, 0, 4},
		{"shrimp raises funds and lowers the sum due", "first_price", []string{"bid 11", "bid 13", "pass"}, 2, 1, 11},
		{"shrimp comes off the second price", "second_price", []string{"bid 6", "bid 7", "pass"}, 2, 1, 4},
	} {
		t.Run(c.name, func(t *testing.T) {
			tb := newTable(t, 3, c.auction)
			tb.Players[1].Licenses[shrimp] = c.shrimps
			tb.play(append([]string{"open cod"}, c.bids...)...)
			assert.Equal(t, [2]uint8{c.winner, c.due}, [2]uint8{tb.Seat, tb.Due})
		})
	}
}

func TestNoSealedBidIsSeenBeforeAllAreIn(t *testing.T) {
	a, b := newTable(t, 3, "first_price"), newTable(t, 3, "first_price")
	a.play("open cod", "bid 4", "pass")
	b.play("open cod", "bid 11", "bid 6")
	assert.Equal(t, a.sees(2), b.sees(2))
	assert.Equal(t, a.Text(2), b.Text(2))
	assert.Equal(t, a.legal(), b.legal())
	b.play("bid 5")
	assert.Contains(t, b.Text(2), "seat 0 $11, seat 1 $6, seat 2 $5")
}

func TestTieBreak(t *testing.T) {
	tb := newTable(t, 3, "english")
	assert.Equal(t, []int{0, 1, 2}, tb.Outcome().Winners.List())
	tb.Players[1].Boats[cod], tb.Players[2].Boats[tuna] = 1, 1
	assert.Equal(t, []int{1, 2}, tb.Outcome().Winners.List())
	tb.Players[2].Loads[1] = 1
	assert.Equal(t, []int{2}, tb.Outcome().Winners.List())
	tb.Players[0].Score = 1
	assert.Equal(t, []int{0}, tb.Outcome().Winners.List())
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
