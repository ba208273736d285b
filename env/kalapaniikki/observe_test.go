package kalapaniikki

import (
	"testing"

	"longline/env/envtest"
)

func TestEachFieldShowsWhatWasPlayed(t *testing.T) {
	type fields = map[string][]byte
	digits, ones := envtest.Digits, envtest.Ones
	tb := drafted(t, 2, func(c *Config) { c.MaxDays = 1000 })
	view := envtest.NewView(t, tb.game)
	tb.Day, tb.Players[0].Slots = 300, 1<<4
	tb.give(1, 2, "roach", "roach", "roach")
	tb.give(1, 5, "pike", "pike", "vendace")
	tb.stack("whitefish^", "vendace", "burbot^")

	tb.play("lake deep-lake", "take hand-auger", "take willow-rod", "place 0 1 0", "place 3 2 2", "pass", "place 0 4 0")
	view.Shows(tb.state, 0, fields{
		"free": digits("00001 00011 10110 10110 00000"), "piece": digits("11000 11100 00000 00000 00000"),
		"quests": ones(24, 0, 1, 2, 12), "quests_done": ones(24), "shop": ones(8, 0, 1, 2),
		"owned": ones(28, 0, 3, 14+1, 14+4), "slots": digits("00001 00000"), "decision": ones(12, 9), "to_move": {0}, "start": {0},
		"day": {44}, "day_high": {1}, "lake": {0, 0, 1}, "gear": ones(14, 0, 3), "cards": ones(27, 5, 9+0, 18+7),
		"arrows": {1, 0, 1}, "packed": {0, 1, 0}, "demand": digits("254200000"), "stock": ones(9), "lakes": {0, 0}, "order": {0, 0},
	})
	view.Shows(tb.state, 1, fields{
		"decision": ones(12), "to_move": {1}, "start": {1}, "lake": ones(3), "gear": ones(14), "cards": ones(27), "piece": ones(25),
		"owned": ones(28, 1, 4, 14+0, 14+3), "slots": digits("00000 00001"), "stock": digits("130000002"),
	})
	tb.play("pass")
	tb.playUntil(marketing)
	tb.QuestDeck = 1 << 23
	tb.play("quest bait-bucket")
	tb.give(1, 3, "perch")
	tb.play("slot 2", "pay pike")
	done := ones(24, 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22)
	view.Shows(tb.state, 0, fields{
		"decision": ones(12, 11), "to_move": {1}, "due": {3}, "buying": {8 + 3}, "vp": {0, 1}, "lakes": {3, 1}, "order": {2, 1},
		"quests": ones(24, 0, 2, 12, 23), "quests_done": done, "demand": digits("244200021"), "stock": ones(9, 0),
		"boards": ones(90, 0, 45+2*9+3, 45+4*9+0, 45+4*9+8),
	})
	tb.play("pay pike", "pay perch", "pay vendace", "pass")
	view.Shows(tb.state, 1, fields{"order": {0, 1}, "lakes": {1, 3}, "vp": {1, 0}, "slots": digits("00100 00001"), "buying": {0}})
	view.CoveredEveryField()
}
