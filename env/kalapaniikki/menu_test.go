package kalapaniikki

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"longline/env"
	"longline/env/envtest"
	"longline/env/raw"
)

// menu returns the action of each choice that is offered, and the features by name.
func (tb *rig) menu() (offered map[string]string, features map[string][]byte) {
	m := &env.Match{Game: tb.game, State: tb.state, Legal: env.NewMask(len(tb.game.Actions))}
	tb.Legal(m.Legal)
	actions, row := envtest.Offer(m)
	offered, features = map[string]string{}, map[string][]byte{}
	for choice, action := range actions {
		if action != env.NotOffered {
			offered[tb.game.Menu.Choices[choice]] = tb.game.Actions[action]
		}
	}
	for _, f := range tb.game.Menu.Fields {
		features[f.Name] = row[f.Offset:][:f.Size()]
	}
	return offered, features
}

func TestTheMenuSaysWhatTheQuestsLack(t *testing.T) {
	tb := drafted(t, 2)
	tb.give(0, 1, "roach", "roach", "perch")
	tb.give(1, 2, "ruffe", "ruffe", "ruffe", "ruffe")
	offered, features := tb.menu()
	assert.Len(t, offered, 3)
	// Nearest first: cat-food, bait-bucket, fish-loaf for its 2 VP, and stock-pot.
	assert.Equal(t, envtest.Digits("1121"), features["quest_vp"])
	assert.Equal(t, envtest.Digits("001000000 010000000 200100000 003000000"), features["lacks"])
	assert.Equal(t, envtest.Digits("1133 2340"), features["missing"])
	assert.Equal(t, envtest.Digits("01"), features["claimable"])
	// Three cards of the forest pond hold 0.9 ruffe and 1 roach, of the reed lake 0.5 roach, and of the deep lake 0.3 ruffe.
	assert.Equal(t, []byte{28, 32, 0, 0, 0, 16, 0, 0, 9, 0, 0, 0}, features["chances"])
}

func TestTheMenuOffersEachQuestAndTheBestOfEachPurchase(t *testing.T) {
	tb := drafted(t, 1, smallGear)
	tb.give(0, 1, "ruffe", "pike")
	tb.trip(3)
	offered, _ := tb.menu()
	assert.Equal(t, map[string]string{
		"pass": "pass", "quest 1": "quest cat-food", "quest 2": "quest bait-bucket",
		"buy the best drill": "buy steel-auger", "open the best slot": "slot 0",
	}, offered)
}

func TestTheMenuPacksAFishSoThatEitherOfTheOthersFits(t *testing.T) {
	tb := drafted(t, 1)
	tb.stack("ruffe", "roach", "bream")
	tb.playUntil(placingFish)
	// A row of four is free, and three squares under it. The ruffe can leave a row of three, or a square.
	tb.mover().Trip.Packed = [piecesADay]uint32{^uint32(0b01011_01111 << side)}
	offered, features := tb.menu()
	assert.Equal(t, map[string]string{"pass": "pass", "pack": "place 0 1 0", "pack for the other fish": "place 2 1 2"}, offered)
	assert.Equal(t, envtest.Digits("010000000 011000000 001010000"), features["haul"])
}

func TestTrialsOfOneContentAreNotTakenForAnothers(t *testing.T) {
	usual := drafted(t, 1)
	want := usual.rules.catchWith(usual.mover().Owned, 0)
	for n := range 40 {
		other := drafted(t, 1, smallGear, func(c *Config) { c.Content.Quests[0].VP = n + 1 })
		assert.Greater(t, other.rules.catchWith(other.mover().Owned, 0), want)
		assert.Equal(t, want, usual.rules.catchWith(usual.mover().Owned, 0))
	}
}

// Stored networks depend on every byte.
func TestTheMenuStaysAsItWasReleased(t *testing.T) {
	m, digest := env.NewMatch(newRig(t, 3).game), uint64(0)
	for seed := range uint64(20) {
		for m.Deal(seed); !m.Over(); m.Step(m.Ask(t.Context(), m.Game.FastBot())) {
			actions, features := envtest.Offer(m)
			for _, b := range slices.Concat(raw.Bytes(actions), features) {
				digest = env.Hash(digest, uint64(b))
			}
		}
	}
	assert.Equal(t, uint64(0x229d7af0bb9f19d6), digest)
}
