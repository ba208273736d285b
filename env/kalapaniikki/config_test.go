package kalapaniikki

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"longline/env"
	"longline/env/polyomino"
)

func deal(t *testing.T, change func(*Config)) (*env.Match, *state) {
	t.Helper()
	c := Defaults()
	change(&c)
	g, err := New(c)
	require.NoError(t, err)
	m := env.NewMatch(g)
	m.Chance.Tape = new(env.Tape)
	m.Deal(3)
	return m, m.State.(*state)
}

func playUntil(m *env.Match, done func() bool) {
	for !done() && !m.Over() {
		m.Step(m.Legal.Nth(m.Legal.Count() - 1))
	}
}

func TestGearFirstDecidesWhenTheCardsShow(t *testing.T) {
	for _, gearFirst := range []bool{true, false} {
		m, s := deal(t, func(c *Config) { c.GearFirst = gearFirst })
		playUntil(m, func() bool { return s.Decision == placingDrill })
		assert.Equal(t, gearFirst, s.mover().Trip.Cards == [cardsADay]uint8{})
	}
}

func TestRandomOrderIsDrawnEachDay(t *testing.T) {
	m, _ := deal(t, func(c *Config) { c.FinishOrder, c.TargetVP = "random", 200 })
	var opened []uint16
	m.Chance.Log = new(env.Log)
	playUntil(m, m.Over)
	for _, e := range *m.Chance.Log {
		if e.Kind == leftMarket {
			opened = append(opened, uint16(e.Seat))
		}
	}
	assert.Equal(t, m.Chance.Tape.Outcomes[orderPile], opened)
	orders := map[[3]uint16]bool{}
	for order := range slices.Chunk(opened, 3) {
		require.ElementsMatch(t, []uint16{0, 1, 2}, order)
		orders[[3]uint16(order)] = true
	}
	assert.Len(t, orders, 6)
}

func TestALoneWinPaysLessEachDay(t *testing.T) {
	m, s := deal(t, func(c *Config) { c.Players, c.TargetVP, c.MaxDays = 1, 1, 50 })
	playUntil(m, m.Over)
	require.Greater(t, s.Day, uint16(1))
	assert.InDelta(t, float64(51-s.Day)/50, s.Outcome().WinPay(0, 1), 1e-6)
}

func TestUnplayableContentIsRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*Content){
		`fish "roach": shape: it is ragged`:       func(c *Content) { c.Fish[1].Shape = []string{"##", "#"} },
		`fish "roach": shape: it is disconnected`: func(c *Content) { c.Fish[1].Shape = []string{"#.", ".#"} },
		`fish "roach": its shape is 1 by 6`:       func(c *Content) { c.Fish[1].Shape = []string{"######"} },
		`fish "VENDACE": the name is used twice`:  func(c *Content) { c.Fish[1].Name = "VENDACE" },
		`gear "tip-up": shape: it has no squares`: func(c *Content) { c.Gear[13].Shape = nil },
		`quest "cat-food": unknown fish "shark"`:  func(c *Content) { c.Quests[0].Fish["shark"] = 1 },
		`quest "cat-food": it asks for 17 fish`:   func(c *Content) { c.Quests[0].Fish["pike"] = 14 },
		`lake "reed-lake": it has 6 cards`:        func(c *Content) { c.Lakes[1].Cards = c.Lakes[1].Cards[:1] },
		`there are 2 starter drills`:              func(c *Content) { c.Gear[0].Starter = false },
		`drill "hand-auger" and rod "tip-up" cannot both fit`: func(c *Content) {
			c.Gear[13].Shape = []string{"####", "####", "####", "####"}
		},
		`fish "h": it is number 17, but at most 16 fit`: func(c *Content) {
			for _, name := range "abcdefgh" {
				c.Fish = append(c.Fish, Fish{string(name), []string{"#"}})
			}
		},
	} {
		c := Defaults()
		spoil(&c.Content)
		_, err := New(c)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheDefaultContentKeepsToTheRulesSizes(t *testing.T) {
	r, err := newRules(Defaults())
	require.NoError(t, err)
	starters := map[polyomino.Shape]bool{}
	for i, gear := range r.Content.Gear {
		assert.Equal(t, map[bool]int{true: 5, false: 4}[gear.Starter], r.gear[i].Size(), gear.Name)
		for orientation := 0; gear.Starter && orientation < polyomino.Orientations; orientation++ {
			assert.False(t, starters[r.gear[i].Oriented(orientation)], "%s is like another starter", gear.Name)
		}
		starters[r.gear[i].Shape] = gear.Starter
	}

	today, _ := deal(t, func(*Config) {})
	first, _ := deal(t, func(c *Config) { c.Content = builtIn(FirstContent) })
	assert.Equal(t, first.Game.Actions, today.Game.Actions)
	assert.Equal(t, first.Game.Layout, today.Game.Layout)
}
