package env

import (
	"context"

	"longline/env/prose"
)

// What a game's key is hashed for.
const (
	forChance = iota
	forBots
	forNextGame
)

// Match is one game in play. Between calls it rests at a step or at the end:
// decisions with one legal action, and the autopilot's, are already taken.
type Match struct {
	Game   *Game
	State  State
	Chance Chance
	// Legal and Seat describe the step. At the end they are empty and Nobody.
	Legal Mask
	Seat  int
	// BotKey seeds the bots. Deal derives it from the seed; change it to give
	// bots other luck on the same deal.
	BotKey uint64
	// Moves counts the moves made, as a transcript would.
	Moves uint32
	// Resigned has the seat that has given up, if any has.
	Resigned Seats

	rand Rand // kept here so that handing it to a bot allocates nothing
}

// NewMatch returns an undealt match.
func NewMatch(g *Game) *Match {
	return &Match{Game: g, State: g.NewStates(1)[0], Legal: NewMask(len(g.Actions))}
}

// Deal starts the game that the seed stands for, on a blank tape if there is one.
func (m *Match) Deal(seed uint64) {
	if m.Chance.Tape != nil {
		m.Chance.Tape.CopyFrom(&Tape{})
	}
	m.DealFrom(m.Chance.Tape, seed)
}

// DealInstance is Deal for one of [Spec.Instances].
func (m *Match) DealInstance(seed uint64, instance int) {
	m.Deal(seed)
	m.Game.BeginInstance(m.State, instance)
	m.Settle()
}

// DealFrom starts a game whose luck is the tape's for as long as the tape's
// outcomes are possible, and the seed's after that. The tape records the moves.
func (m *Match) DealFrom(tape *Tape, seed uint64) {
	m.Chance, m.Moves, m.Resigned = Chance{Tape: tape, Log: m.Chance.Log}, 0, 0
	m.Reseed(seed)
	m.State.Deal(&m.Chance)
	m.Settle()
}

// Reseed makes the luck still to come that of the seed.
func (m *Match) Reseed(seed uint64) {
	m.Chance.Key, m.BotKey = Hash(seed, forChance), Hash(seed, forBots)
}

// NextSeed is the seed of the episode after this one.
func (m *Match) NextSeed() uint64 { return Hash(m.Chance.Key, forNextGame) }

// Over reports whether the game has ended.
func (m *Match) Over() bool { return m.Seat == Nobody }

// Step takes a legal action.
func (m *Match) Step(action int) {
	m.move(action)
	m.Settle()
}

// Answer takes a legal action, or [Resign], which ends the game as a forfeit of the seat to move.
func (m *Match) Answer(action int) {
	if action != Resign {
		m.Step(action)
		return
	}
	m.Resigned, m.Seat = 1<<m.Seat, Nobody
	m.Legal.Clear()
}

// Accepts reports whether Answer would take the action.
func (m *Match) Accepts(action int) bool { return action == Resign || m.Legal.Has(action) }

// Refusal says, after the prefix, why an action that is not legal cannot be taken.
func (m *Match) Refusal(prefix string, action int64) error {
	names := m.Game.Actions
	if action < 0 || action >= int64(len(names)) {
		return Errorf(InvalidAction, "%saction %d is out of range: actions are 0 to %d", prefix, action, len(names)-1)
	}
	return Errorf(IllegalAction, "%saction %d (%s) is illegal now; the legal ones are %s", prefix, action, names[action], prose.List(m.Game.Names(m.Legal)))
}

// Ask returns the bot's choice and changes nothing.
func (m *Match) Ask(ctx context.Context, bot Bot) int {
	return bot.Act(ctx, m.State, m.Legal, m.Luck())
}

// Luck is a bot's for this move. It depends on the key and the move's number alone.
func (m *Match) Luck() *Rand {
	m.rand = Rand(Hash(m.BotKey, uint64(m.Moves)))
	return &m.rand
}

// Settle plays on to the next step. Call it after changing State directly.
func (m *Match) Settle() {
	for {
		m.Seat = m.State.Legal(m.Legal)
		if m.Over() {
			return
		}
		if action, forced := m.Legal.Only(); forced && !m.Game.ForcedSteps {
			if m.Chance.Log != nil {
				m.applyForced(action)
			} else {
				m.State.Apply(action, &m.Chance)
			}
			continue
		}
		if m.Game.Autopilot == nil {
			return
		}
		action, taken := m.Game.Autopilot(m.State, m.Legal)
		if !taken {
			return
		}
		m.move(action)
	}
}

// applyForced takes the only legal action, and marks the event that tells of it, if there is one.
func (m *Match) applyForced(action int) {
	first := len(*m.Chance.Log)
	m.State.Apply(action, &m.Chance)
	if log := *m.Chance.Log; first < len(log) {
		log[first].Forced = int(log[first].Seat) == m.Seat && m.Game.EventKinds[log[first].Kind].Choice
	}
}

func (m *Match) move(action int) {
	if tape := m.Chance.Tape; tape != nil {
		tape.Moves = append(tape.Moves, Move{Action: uint16(action), Seat: uint8(m.Seat)})
	}
	m.Moves++
	m.State.Apply(action, &m.Chance)
}

// Result says how the game ended. If it is not over, the seat to move forfeits.
func (m *Match) Result() (End, Outcome) {
	if quitter := m.quitter(); quitter != 0 {
		return Forfeit, Outcome{Winners: (1<<m.Game.Players - 1) &^ quitter}
	}
	outcome := m.State.Outcome()
	if outcome.Winners == 0 {
		return Truncated, outcome
	}
	return Finished, outcome
}

// quitter has the seat that forfeits if the game ends here, if any does.
func (m *Match) quitter() Seats {
	if m.Over() {
		return m.Resigned
	}
	return 1 << m.Seat
}

// FinalScores are the scores if the game ends here.
func (m *Match) FinalScores() Scores {
	if m.Game.CountsCost && m.quitter() != 0 {
		return Scores{int16(-m.Game.MaxScore)}
	}
	return m.State.Scores()
}

// Returns is the sum of each seat's rewards in a game that is over.
func (m *Match) Returns() (returns [MaxPlayers]float32) {
	scores := m.State.Scores()
	end, outcome := m.Result()
	m.Game.Pay(returns[:m.Game.Players], &Scores{}, &scores, end, outcome)
	if end == Forfeit {
		m.Game.AddEarnings(returns[:m.Game.Players], &Scores{}, &scores)
	}
	return returns
}

// Record fills r with the game as it ended. The match must have a tape.
func (m *Match) Record(r *Record) {
	end, outcome := m.Result()
	r.CopyFrom(m.Chance.Tape)
	for pile, outcomes := range r.Outcomes {
		r.Outcomes[pile] = outcomes[:min(len(outcomes), int(m.Chance.Drawn[pile]))]
	}
	r.End, r.Scores, r.Winners = end, m.FinalScores(), outcome.Winners
	if m.Game.Transcripts.Config != nil {
		r.Config = m.Game.Transcripts.Config(m.State)
	}
}

// CopyFrom makes m a clone of another match of the same game, in m's own storage. It leaves m's log as it is.
func (m *Match) CopyFrom(other *Match) {
	m.State.CopyFrom(other.State)
	copy(m.Legal, other.Legal)
	m.Seat, m.BotKey, m.Moves, m.Resigned = other.Seat, other.BotKey, other.Moves, other.Resigned
	m.Chance.Key, m.Chance.Drawn = other.Chance.Key, other.Chance.Drawn
	if m.Chance.Tape != nil {
		m.Chance.Tape.CopyFrom(other.Chance.Tape)
	}
}
