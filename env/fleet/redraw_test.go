package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/bitset"
)

func TestARedrawKnowsAStartingHandAfterAPayment(t *testing.T) {
	tb, hands := newRig(t, 2, "english"), map[cards]bool{}
	tb.play("open cod", "bid 5", "pass", "pay tuna", "pay shrimp")
	for key := range uint64(100) {
		other := *tb.state
		other.Redraw(1, &env.Chance{Key: key})
		p := other.Players[0]
		hands[p.Hand] = true
		assert.Equal(t, uint8(1), p.Spent[tuna], "two cards make $5 only with the tuna")
		p.Hand.add(p.Spent.pile())
		assert.Equal(t, cards{1, 1, 1, 1, 1, 1}, p.Hand)
	}
	assert.Len(t, hands, 3, "the other was any of the three that are worth $2")
}

// memory is what a seat can work out from its events alone.
type memory struct {
	shuffled bool
	// By seat: cards drawn in all, and dollars paid with cards since the last reshuffle.
	drawn, paid [env.MaxPlayers]int
	// returned is its own cards of the last reshuffle, less any of those kinds that it has drawn, and taken the others' draws since.
	spent, returned cards
	taken           int
}

func remember(g *env.Game, log env.Log, viewer int) (m memory) {
	var shrimps [env.MaxPlayers]int
	for e := range g.Seen(log, viewer) {
		switch seat := int(e.Seat); {
		case e.Kind == won || e.Kind == launched:
			m.paid[seat] += max(int(e.Amount)-shrimps[seat], 0)
		case e.Kind == paidCrate:
			m.paid[seat]--
		case e.Kind == bought && e.What == shrimp:
			shrimps[seat]++
		case e.Kind == reshuffled:
			m = memory{shuffled: true, drawn: m.drawn, returned: m.spent}
		case e.Kind == drew && seat != viewer:
			m.drawn[seat]++
			m.taken++
		case e.Kind == drew:
			m.returned[e.What] -= bitset.Bit(m.returned[e.What] > 0)
		case (e.Kind == paidCard || e.Kind == discarded) && seat == viewer:
			m.spent[e.What]++
		}
	}
	return m
}

func (m *memory) check(t *testing.T, s *state, viewer int) {
	t.Helper()
	missing := 0
	for kind, n := range m.returned {
		missing += max(int(n)-int(s.Deck[kind]), 0)
	}
	require.LessOrEqual(t, missing, m.taken, "its own discards have left the deck")
	for seat := range bitset.Ones(uint64(s.everyone() &^ (1 << viewer))) {
		p := s.Players[seat]
		require.GreaterOrEqual(t, p.Spent.pile().worth(&s.cash), m.paid[seat])
		require.LessOrEqual(t, p.Hand.total()-bitset.Count(p.Hand.kinds()), m.drawn[seat], "a hand has two of a kind, and drew none")
		p.Hand = (p.hidden() + p.Boats.pile()).cards()
		require.True(t, m.shuffled || bitset.Count(p.Hand.kinds()) == boatKinds, "a starter is gone")
	}
}

func TestARedrawAgreesWithAllThatASeatRemembers(t *testing.T) {
	r := env.Rand(0)
	for seed := range 45 {
		g := newRig(t, 2+seed%3, []string{"english", "second_price"}[seed%2]).game
		m := env.NewMatch(g)
		m.Chance.Log = new(env.Log)
		for m.Deal(uint64(seed)); !m.Over(); {
			known, other := remember(g, *m.Chance.Log, m.Seat), *m.State.(*state)
			known.check(t, &other, m.Seat)
			other.Redraw(m.Seat, &env.Chance{Key: r.Uint64()})
			known.check(t, &other, m.Seat)
			if r.IntN(4) < seed%5 {
				m.Step(m.Legal.Pick(&r))
			} else {
				m.Step(m.Ask(t.Context(), g.FastBot()))
			}
		}
	}
}

func TestEventsTellEachSeatWhatItSaw(t *testing.T) {
	tb := newRig(t, 3, "second_price")
	tb.chance.Log = new(env.Log)
	tb.play("open cod", "bid 7", "pass", "bid 5", "pay tuna", "pay cod", "pay shrimp")
	story := func(seat int) (lines []string) {
		for e := range tb.game.Seen(*tb.chance.Log, seat) {
			lines = append(lines, tb.game.Say(e, seat))
		}
		return lines
	}
	assert.Equal(t, []string{
		"Seat 0 puts cod up for auction.", "Seat 0 seals an answer.", "Seat 1 seals an answer.", "Seat 2 (you) seals $5 for cod.",
		"Seat 0 bids $7 for cod.", "Seat 1 passes on cod.", "Seat 2 (you) bids $5 for cod.", "Seat 0 wins cod for $5.",
		"Seat 0 pays with a card.", "Seat 0 pays with a card.", "Seat 0 pays with a card.", "Seat 0 takes the cod license.",
	}, story(2))
	assert.Equal(t, "Seat 0 (you) pays with a shrimp card, and $1 of it is lost.", story(0)[10])
}

func TestARedrawDealsLicensesWithTheChancesOfTheFirstDeal(t *testing.T) {
	const deals = 4000
	tb := newRig(t, 2, "english")
	var redrawn, dealt [2 * licenseKinds]float64 // of the next card, which is standard, and the last
	count := func(shares []float64) {
		shares[tb.LicenseDeck[tb.Turned]] += 1.0 / deals
		shares[licenseKinds+tb.LicenseDeck[tb.licenseDeck()-1]] += 1.0 / deals
	}
	for key := range uint64(deals) {
		tb.Redraw(0, &env.Chance{Key: key})
		count(redrawn[:])
		tb.shuffleLicenses(&env.Chance{Key: key})
		count(dealt[:])
	}
	assert.InDeltaSlice(t, dealt[:], redrawn[:], 0.03)
}

func TestOnlyThePayerKnowsWhatIsStillDue(t *testing.T) {
	var views, redraws []any
	for _, card := range []string{"cod", "lobster", "tuna"} {
		tb := newRig(t, 2, "english")
		tb.play("open cod", "bid 7", "pass", "pay "+card)
		assert.Regexp(t, `Seat 0 to pay the \$[456] still due`, tb.Text(0))
		views = append(views, []any{tb.sees(1), tb.Text(1), tb.Picture(1)})
		dues := map[uint8]int{}
		for key := range uint64(60) {
			other := *tb.state
			other.Redraw(1, &env.Chance{Key: key})
			dues[other.Due]++
		}
		assert.Len(t, dues, 3, "the card was worth $1, $2 or $3")
		redraws = append(redraws, dues)
	}
	assert.Equal(t, views[:2], views[1:])
	assert.Equal(t, redraws[:2], redraws[1:])
}
