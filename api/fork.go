package api

import (
	"errors"
	"fmt"
	"slices"

	"longline/api/session"
	"longline/encoding/wire"
	"longline/env"
)

// forking is the body of a fork. What it leaves out is as the source has it.
type forking struct {
	Envs            any      `json:"envs"`
	Redraw          bool     `json:"redraw" doc:"deal anew all that the seat to move cannot see, and the luck to come"`
	Seed            any      `json:"seed"`
	Opponents       []string `json:"opponents" single:"true" doc:"none hands the caller every seat"`
	Seat            int      `json:"seat" min:"0" max:"3"`
	Autoreset       string   `json:"autoreset" enum:"next_step,same_step,disabled"`
	OnIllegal       string   `json:"on_illegal" enum:"error,forfeit"`
	MaxEpisodeSteps int      `json:"max_episode_steps" min:"0"`
	Extras          []string `json:"extras" single:"true"`
	naming
}

func (r *request) fork() error { return r.open(r.session.ID, r.planFork) }

func (r *request) planFork(body wire.Value) (none session.Plan, err error) {
	s, o := r.session, r.session.Options
	f := forking{Seat: o.Seat, Autoreset: o.Autoreset, OnIllegal: o.OnIllegal, MaxEpisodeSteps: o.MaxEpisodeSteps}
	given, err := r.bind(body, &f)
	if err != nil {
		return none, err
	}
	envs, err := indices(given["envs"], o.NumEnvs, r.server.config.MaxEnvs)
	if err != nil {
		return none, err
	}
	seeds, err := given["seed"].Seeds(len(envs))
	if err != nil {
		return none, err
	}
	if seeds != nil && !f.Redraw {
		return none, errors.New("seed is that of the redrawing, so it needs redraw")
	}
	o.Seat, o.Autoreset, o.OnIllegal, o.StoredBots, o.Extras = f.Seat, f.Autoreset, f.OnIllegal, s.Bots, slices.Clone(o.Extras)
	o.MaxEpisodeSteps = f.MaxEpisodeSteps
	if !given["opponents"].IsNull() {
		o.Opponents, o.StoredBots = append([]string{}, f.Opponents...), nil
	}
	if !given["extras"].IsNull() {
		o.Extras = append([]string{}, f.Extras...)
	}
	return f.named(s.Fork(&r.call, envs, o, f.Redraw, seeds), nil)
}

// indices reads a list or tensor of some of so many envs, or null for all.
func indices(given wire.Value, count, most int) (envs []int, err error) {
	if given.IsNull() {
		for i := range count {
			envs = append(envs, i)
		}
		return envs, nil
	}
	length := given.Length()
	if length > uint64(most) {
		return nil, env.Errorf(env.LimitExceeded, "envs has %d entries, over the limit of %d (--max-envs)", length, most)
	}
	numbers, err := given.Actions(nil, int(length))
	if err != nil || len(numbers) == 0 {
		return nil, errors.New("envs must be a list of one or more envs' indices")
	}
	envs = make([]int, len(numbers))
	for i, index := range numbers {
		if index < 0 || index >= int64(count) {
			return nil, fmt.Errorf("envs[%d] must be a whole number from 0 to %d", i, count-1)
		}
		envs[i] = int(index)
	}
	return envs, nil
}
