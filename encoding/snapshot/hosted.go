package snapshot

import (
	"errors"
	"slices"

	"longline/env"
	"longline/env/batch"
)

// Hosted is the rest of a pickle of version 1 or 2 whose episodes Python ran, for the sake of a function as
// opponent or of max_episode_steps. Its snapshot is of a batch without autoreset, and with functions, of self-play.
type Hosted struct {
	// Opponents is empty if the snapshot has the batch's own.
	Opponents       []string `json:"opponents"`
	Names           []string `json:"names"`
	Autoreset       string   `json:"autoreset" enum:"next_step,same_step,disabled" need:"true"`
	MaxEpisodeSteps int      `json:"max_episode_steps" min:"0"`
	Envs            []struct {
		// Owed is what each seat has earned and not been paid, unless the reward is the win.
		Owed []int `json:"owed"`
		// Ended is set if the caller has been told of the end.
		Ended bool `json:"ended"`
		Steps int  `json:"steps" min:"0"`
		// Asked has a bit for each function's seat that has moved, and Heard counts the events of the caller's last frame.
		Asked int `json:"asked" min:"0" max:"15"`
		Heard int `json:"heard" min:"0"`
	} `json:"envs" need:"true"`
}

// Host makes the snapshot that of a batch which does all this itself. Its frame is right only after a reset of no env.
func (s *Snapshot) Host(h *Hosted) error {
	if len(h.Envs) != s.NumEnvs || len(h.Names) != len(h.Opponents) {
		return refusal(errors.New("the rest of its pickle does not fit it"))
	}
	s.Hosted, s.Autoreset, s.MaxEpisodeSteps = h, h.Autoreset, h.MaxEpisodeSteps
	if len(h.Opponents) > 0 {
		s.Opponents, s.StoredBots = h.Names, h.Opponents
	}
	return nil
}

// convert fits env i's header and history to the pickle. Its position is loaded already.
func (h *Hosted) convert(b *batch.Batch, i int, header *batch.Header, histories []batch.History) error {
	own, e, g, state := &h.Envs[i], &header.Episode, b.Game, b.State(i)
	if err := state.(env.Storer).Check(); err != nil {
		return err
	}
	e.Steps, e.Asked, e.Cut = uint32(own.Steps), env.Seats(own.Asked), own.Ended && h.MaxEpisodeSteps > 0 && own.Steps >= h.MaxEpisodeSteps
	if len(h.Opponents) > 0 {
		e.Viewer = uint8(b.Options.Seat)
	}
	if !own.Ended && e.End != env.Forfeit {
		e.End = env.Running // the next step tells of it
	}
	// Paid becomes scores from which the next step's reward includes what is owed. A margin needs only their differences.
	scores := state.Scores()
	for seat, owed := range own.Owed[:min(len(own.Owed), g.Players)] {
		e.Paid[seat] = scores[seat] - int16(owed)
		if g.Reward == env.RewardMargin && g.Players > 1 {
			e.Paid[seat] = int16(min(scores.Lead(seat, g.Players)-owed, 0))
		}
	}
	if i < len(histories) && histories[i].Log.Fits(g) && int(e.Viewer) < g.Players {
		histories[i].Told[e.Viewer] = before(g, histories[i].Log, int(e.Viewer), own.Heard)
	}
	return nil
}

// before is the place in the log from which on the seat has seen so many events.
func before(g *env.Game, log env.Log, seat, count int) int {
	at := len(log)
	for ; at > 0 && count > 0; at-- {
		count -= len(slices.Collect(g.Seen(log[at-1:at], seat)))
	}
	return at
}
