// Package bench measures self-play with uniformly random legal actions.
package bench

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"longline/env"
	"longline/env/batch"
	"longline/env/raw"
)

// Case is one thing to measure.
type Case struct {
	Game string `json:"game"`
	// Layer is "engine", "batch" or "http".
	Layer   string `json:"layer"`
	Envs    int    `json:"envs"`
	Threads int    `json:"threads"`
	Clients int    `json:"clients"`
}

// Result is what a case measured. A step is one decision of one env, and a call
// steps every env of one client.
type Result struct {
	Case
	StepsPerSecond float64 `json:"steps_per_second"`
	P50            float64 `json:"p50_us"`
	P99            float64 `json:"p99_us"`
	BytesPerStep   float64 `json:"bytes_per_step"`
	// AllocsPerStep counts this process's, which over HTTP include the client's.
	AllocsPerStep float64 `json:"allocs_per_step"`
}

// Player is one client's envs.
type Player interface {
	// Choose picks the next actions.
	Choose()
	// Step takes them, and returns the steps taken and the bytes that they produced.
	Step(ctx context.Context) (steps, bytes int, err error)
}

// warmUp is how many calls spread a batch's envs over the course of a game.
const warmUp = 150

// Run measures the players at once. One player is timed in Step alone. Several
// are timed by the clock, since one's choosing takes cores from another's step.
func Run(ctx context.Context, c Case, players []Player, length time.Duration) (Result, error) {
	runs := make([]run, len(players))
	all := func(f func(*run, Player)) {
		var group sync.WaitGroup
		for i := range runs {
			group.Go(func() { f(&runs[i], players[i]) })
		}
		group.Wait()
	}
	all(func(r *run, p Player) {
		for i := 0; i < warmUp && r.err == nil; i++ {
			r.call(ctx, p)
		}
		*r = run{err: r.err, latencies: make([]time.Duration, 0, 1<<20)}
	})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	all(func(r *run, p Player) {
		for r.err == nil && (len(r.latencies) == 0 || time.Since(start) < length) {
			r.call(ctx, p)
		}
	})
	total := run{busy: time.Since(start)}
	runtime.ReadMemStats(&after)
	for _, r := range runs {
		total.steps, total.bytes, total.err = total.steps+r.steps, total.bytes+r.bytes, errors.Join(total.err, r.err)
		total.latencies = append(total.latencies, r.latencies...)
	}
	if total.err != nil {
		return Result{}, total.err
	}
	if total.steps == 0 {
		return Result{}, errors.New("no step was counted")
	}
	if len(runs) == 1 {
		total.busy = runs[0].busy
	}
	slices.Sort(total.latencies)
	percentile := func(p int) float64 { return float64(total.latencies[len(total.latencies)*p/100]) / 1e3 }
	steps := float64(total.steps)
	return Result{c, steps / total.busy.Seconds(), percentile(50), percentile(99), float64(total.bytes) / steps, float64(after.Mallocs-before.Mallocs) / steps}, nil
}

type run struct {
	steps, bytes int
	busy         time.Duration
	latencies    []time.Duration
	err          error
}

func (r *run) call(ctx context.Context, p Player) {
	p.Choose()
	start := time.Now()
	steps, bytes, err := p.Step(ctx)
	took := time.Since(start)
	r.steps, r.bytes, r.busy, r.err = r.steps+steps, r.bytes+bytes, r.busy+took, errors.Join(err, ctx.Err())
	if len(r.latencies) < cap(r.latencies) {
		r.latencies = append(r.latencies, took)
	}
}

// Engine plays one match with no batch around it. A call is a thousand steps, and
// includes choosing them, since one step is quicker than reading the clock.
func Engine(g *env.Game) Player {
	m := env.NewMatch(g)
	m.Deal(0)
	return &enginePlayer{m: m, row: make([]byte, g.ObsSize)}
}

type enginePlayer struct {
	m    *env.Match
	row  []byte
	rand env.Rand
}

func (*enginePlayer) Choose() {}

func (p *enginePlayer) Step(context.Context) (int, int, error) {
	const steps = 1000
	for range steps {
		if !p.m.Over() {
			p.m.Step(p.m.Legal.Pick(&p.rand))
		}
		if p.m.Over() {
			p.m.Deal(p.m.NextSeed())
		}
		p.m.State.Observe(max(p.m.Seat, 0), p.row)
	}
	return steps, steps * len(p.row), nil
}

// Batch plays a batch in this process. Under same_step, every row of a call is a step.
func Batch(ctx context.Context, g *env.Game, c Case) (Player, error) {
	o := batch.Defaults()
	o.NumEnvs, o.Threads, o.Autoreset = c.Envs, c.Threads, batch.SameStep
	b, err := batch.New(g, o)
	if err != nil {
		return nil, err
	}
	return &batchPlayer{b, newChooser(g, c.Envs)}, b.Start(ctx, batch.From(0))
}

type batchPlayer struct {
	b *batch.Batch
	*chooser
}

func (p *batchPlayer) Choose() { p.choose(p.b.Frame.Mask) }

func (p *batchPlayer) Step(ctx context.Context) (int, int, error) {
	counts, err := p.b.Apply(ctx, batch.Change{Actions: p.actions}, nil)
	return counts.Steps, len(p.b.Frame.Obs) + len(p.b.Frame.Mask), err
}

// chooser picks actions from packed masks.
type chooser struct {
	actions []int64
	legal   env.Mask
	rand    env.Rand
}

func newChooser(g *env.Game, envs int) *chooser {
	return &chooser{actions: make([]int64, envs), legal: env.NewMask(len(g.Actions))}
}

func (c *chooser) choose(masks []byte) {
	size := len(masks) / len(c.actions)
	for i := range c.actions {
		copy(raw.Bytes(c.legal), masks[i*size:(i+1)*size])
		c.actions[i] = int64(c.legal.Pick(&c.rand))
	}
}
