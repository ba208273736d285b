package env

import "slices"

// Rewind returns the match as it stood before the seat's last step, or for [Nobody] before anyone's, with a log of the
// events up to there. It returns nil if there was no such step, or if no tape leads here.
func (m *Match) Rewind(seat int) *Match {
	if m.Chance.Tape == nil {
		return nil
	}
	last := -1
	now := m.playAgain(len(m.Chance.Tape.Moves), func(at *Match) {
		if seat == Nobody || at.Seat == seat {
			last = int(at.Moves)
		}
	})
	if last < 0 || now.Moves != m.Moves || now.State.Scores() != m.State.Scores() || !slices.Equal(now.Legal, m.Legal) {
		return nil
	}
	return m.playAgain(last, func(*Match) {})
}

// Events returns those of the game so far. The match must have a tape that leads here.
func (m *Match) Events() Log {
	return *m.playAgain(len(m.Chance.Tape.Moves), func(*Match) {}).Chance.Log
}

// playAgain makes so many of the tape's moves in a new match, for as long as they are legal. It calls before ahead of each step.
func (m *Match) playAgain(moves int, before func(*Match)) *Match {
	again, played := NewMatch(m.Game), m.Chance.Tape.Moves
	again.Chance, again.BotKey = Chance{Key: m.Chance.Key, Tape: new(Tape), Log: new(Log)}, m.BotKey
	again.Chance.Tape.CopyFrom(&Tape{Outcomes: m.Chance.Tape.Outcomes})
	again.State.Deal(&again.Chance)
	for again.Settle(); int(again.Moves) < moves && again.Legal.Has(int(played[again.Moves].Action)); {
		before(again)
		again.Step(int(played[again.Moves].Action))
	}
	return again
}
