package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"longline/env"
	"longline/env/bot"
	"longline/env/nash"
	"longline/env/raw"
)

// nashConvCommand gives the Python package each seat's gain, in a [dialogue]. A function is asked
// about many observations at once, and answers with the chances of their legal actions, in order.
type nashConvCommand struct{}

// askersAtOnce is how many goroutines gather questions while a function answers the last ones.
const askersAtOnce = 64

func (nashConvCommand) Run(c *console) error {
	var asked struct {
		Game string
		Bots []string
		configFlags
	}
	return c.converse(&asked, func(d dialogue) error {
		g, err := asked.seated(c, asked.Game)
		if err != nil {
			return err
		}
		if n := len(asked.Bots); n != 1 && n != g.Players {
			return env.Errorf(env.InvalidRequest, "there are %d players in the list: give one, or one for each of the %d seats", n, g.Players)
		}
		line := &sharedLine{dialogue: d, told: time.Now().Add(time.Second)}
		options, policies := nash.Options{Progress: line.progress}, make([]nash.Policy, g.Players)
		for i, name := range asked.Bots {
			if name == "" {
				policies[i], options.Workers = (&function{line: line, game: g, index: i}).policy, askersAtOnce
			} else if policies[i], err = policyOf(c, g, name); err != nil {
				return err
			}
		}
		for seat := range policies {
			policies[seat] = policies[seat%len(asked.Bots)]
		}
		if err := d.out.Encode(hostLine{Spec: &g.Spec}); err != nil {
			return err
		}
		gains, err := nash.Gains(c.ctx, g, policies, options)
		if err != nil {
			return err
		}
		return d.out.Encode(hostLine{Result: gains})
	})
}

func policyOf(c *console, g *env.Game, name string) (nash.Policy, error) {
	player, err := bot.New(g, name, c.resources())
	if err != nil {
		return nil, err
	}
	return nash.PolicyOf(g, player)
}

// sharedLine is a dialogue that many goroutines take turns at.
type sharedLine struct {
	sync.Mutex
	dialogue
	told time.Time
}

func (l *sharedLine) progress(share float64) {
	if !l.TryLock() { // it is not worth waiting for
		return
	}
	defer l.Unlock()
	if time.Since(l.told) > 200*time.Millisecond {
		l.told = time.Now()
		_ = l.out.Encode(hostLine{Progress: share})
	}
}

// function is a Python function as a policy. What is asked of it while the line is busy goes into one question.
type function struct {
	line    *sharedLine
	game    *env.Game
	index   int
	mu      sync.Mutex
	pending *question
}

type question struct {
	hostLine
	actions int
	once    sync.Once
	chances []float64
	err     error
}

func (f *function) policy(_ context.Context, positions nash.Positions) ([]float64, error) {
	q, first, end := f.enter(positions)
	q.once.Do(func() {
		f.line.Lock()
		defer f.line.Unlock()
		f.mu.Lock()
		f.pending = nil
		f.mu.Unlock()
		if q.err = f.line.ask(q.hostLine, &q.chances); q.err == nil && len(q.chances) != q.actions {
			q.err = errors.New("the policy does not have a chance for each legal action")
		}
	})
	if q.err != nil {
		return nil, q.err
	}
	return q.chances[first:end], nil
}

// enter adds the positions to the next question, and says where their chances will be.
func (f *function) enter(positions nash.Positions) (q *question, first, end int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.pending == nil {
		f.pending = &question{hostLine: hostLine{Guest: f.index}}
	}
	q, first = f.pending, f.pending.actions
	obs := make([]byte, f.game.ObsSize)
	for s, legal := range positions {
		s.Observe(s.Legal(legal), obs)
		q.Obs, q.Masks, q.actions = append(q.Obs, obs...), append(q.Masks, raw.Bytes(legal)...), q.actions+legal.Count()
	}
	return q, first, q.actions
}
