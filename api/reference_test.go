package api

import (
	"context"

	"longline/env"
	"longline/env/batch"
	"longline/env/bitset"
)

// table is a frame as plain numbers, by column, with its rows end to end.
type table map[string][]float64

func put[T int | int16 | uint8 | float32](t table, column string, numbers ...T) {
	for _, number := range numbers {
		t[column] = append(t[column], float64(number))
	}
}

// guestsMove is what every guest of these tests plays, given its observation and mask.
func guestsMove(obs, mask []float64) int {
	action := 0
	for i, x := range obs {
		action += int(x) * (i + 1)
	}
	for mask[action%len(mask)] == 0 {
		action++
	}
	return action % len(mask)
}

// reference is one env as the manual describes it, in the slowest and most obvious way.
type reference struct {
	*env.Match
	options batch.Options
	seating batch.Seating

	viewer, steps int
	paid          env.Scores
	end           env.End
	winners       env.Seats
	cut           bool
}

func (r *reference) done() bool { return r.end != env.Running || r.cut }

func (r *reference) deal(seed uint64) {
	*r = reference{Match: r.Match, options: r.options, seating: r.seating, viewer: r.options.Seat}
	r.Deal(seed)
	r.playOthers()
}

func (r *reference) playOthers() {
	for !r.Over() {
		switch {
		case r.seating.Bots[r.Seat] != nil:
			r.Step(r.Ask(context.Background(), r.seating.Bots[r.Seat]))
		case r.seating.Guests.Has(r.Seat):
			seen := table{}
			r.putView(seen, r.Seat)
			r.Step(guestsMove(seen["obs"], seen["mask"]))
		default:
			r.viewer = r.Seat
			return
		}
	}
}

// reset and step add the env's row to the frame.
func (r *reference) reset(frame table, chosen bool) {
	if chosen {
		r.deal(r.NextSeed())
	}
	r.stay(frame)
}

func (r *reference) stay(frame table) {
	r.putEpisode(frame, make([]float32, r.Game.Players))
	r.putView(frame, r.viewer)
}

func (r *reference) step(frame table, chosen bool, action int) {
	if !chosen || r.done() {
		r.reset(frame, chosen && r.options.Autoreset == batch.NextStep)
		return
	}
	legal := r.Legal.Has(action)
	if legal {
		r.Step(action)
		r.playOthers()
	}
	var outcome env.Outcome
	if !legal || r.Over() {
		r.end, outcome = r.Result()
	}
	r.steps++
	r.winners, r.cut = outcome.Winners, r.steps == r.options.MaxEpisodeSteps
	rewards, scores := make([]float32, r.Game.Players), r.State.Scores()
	r.Game.Pay(rewards, &r.paid, &scores, r.end, outcome)
	r.paid = scores
	r.putEpisode(frame, rewards)
	if r.done() && r.options.Autoreset == batch.SameStep {
		put(frame, "final_obs", r.observe(r.viewer)...)
		r.deal(r.NextSeed())
	}
	r.putView(frame, r.viewer)
}

func (r *reference) putEpisode(frame table, rewards []float32) {
	scores := r.State.Scores()
	put(frame, "reward", rewards...)
	put(frame, "score", scores[:r.Game.Players]...)
	put(frame, "terminated", bitset.Bit(r.end == env.Finished || r.end == env.Forfeit))
	put(frame, "truncated", bitset.Bit(r.end == env.Truncated || r.cut))
	put(frame, "illegal", bitset.Bit(r.end == env.Forfeit))
	if r.options.Has(batch.Winners) {
		put(frame, batch.Winners, uint8(r.winners))
	}
}

func (r *reference) putView(frame table, seat int) {
	put(frame, "player", seat)
	put(frame, "obs", r.observe(seat)...)
	for action := range r.Game.Actions {
		if r.end == env.Running && r.Seat == seat {
			put(frame, "mask", bitset.Bit(r.Legal.Has(action)))
		} else {
			put(frame, "mask", bitset.Bit(action == env.Pass))
		}
	}
	for other := 0; other < r.Game.Players && r.options.Has(batch.State); other++ {
		put(frame, batch.State, r.observe(other)...)
	}
}

func (r *reference) observe(seat int) []byte {
	obs := make([]byte, r.Game.ObsSize)
	r.State.Observe(seat, obs)
	return obs
}
