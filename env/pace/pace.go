// Package pace shares the processor among long work, such as searches, solves and
// renders, so that it holds up neither light work nor other long work.
//
// Long work runs only while it holds a [Turn], and offers it up every so often. The
// job that has had least goes next. While light work is about, one core is left to it.
//
// Beside that, it has the threads that help with a step, and the one way in which threads wait: see [Go] and [Spin].
package pace

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// slice is how long a turn lasts. Handing one on takes a few microseconds.
	slice = 2 * time.Millisecond
	// lull is how long a core stays free after light work has met long work.
	lull = 250 * time.Millisecond
)

// Budget is the cores that some jobs share.
type Budget struct {
	cores int

	mu      sync.Mutex
	running int
	waiting []waiter
	// level is what the job that was last let in had had. A new job counts from there,
	// so that it goes soon, but a stream of new ones cannot starve the old.
	level     time.Duration
	lastLight time.Time
}

type waiter struct {
	job   *Job
	ready chan struct{}
}

// NewBudget returns a budget of so many cores.
func NewBudget(cores int) *Budget { return &Budget{cores: cores} }

// Job is the context of one request, whose threads count as one. It is light unless it takes a turn.
type Job struct {
	context.Context //nolint:containedctx // it is a context

	budget *Budget
	start  time.Time
	had    time.Duration // guarded by the budget's mu, as is long
	long   bool
}

type jobKey struct{}

func jobOf(ctx context.Context) *Job {
	job, _ := ctx.Value(jobKey{}).(*Job)
	return job
}

// Value lets jobOf find the job.
func (j *Job) Value(key any) any {
	if key == (jobKey{}) {
		return j
	}
	return j.Context.Value(key)
}

// Begin starts a job, which must be ended.
func (b *Budget) Begin(ctx context.Context) Job {
	return Job{Context: ctx, budget: b, start: time.Now()}
}

// End notes a light job that had long work beside it.
func (j *Job) End() {
	b := j.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	if !j.long && b.running > 0 {
		b.lastLight = time.Now()
	}
}

// room is how many turns may run now.
func (b *Budget) room() int {
	if time.Since(b.lastLight) < lull {
		return max(b.cores-1, 1)
	}
	return b.cores
}

// admit lets in those who have had least, while there is room.
func (b *Budget) admit() {
	for len(b.waiting) > 0 && b.running < b.room() {
		next := slices.MinFunc(b.waiting, func(x, y waiter) int { return cmp.Compare(x.job.had, y.job.had) })
		b.waiting = slices.DeleteFunc(b.waiting, func(w waiter) bool { return w == next })
		b.running, b.level = b.running+1, max(b.level, next.job.had)
		close(next.ready)
	}
}

// Turn is one thread's right to a core. Outside a job it is always held, and only watches its context.
type Turn struct {
	ctx   context.Context //nolint:containedctx // for the length of one piece of work
	job   *Job
	since time.Time // zero while the turn is not held
}

// For returns a turn that is not held yet: the first Next waits for it.
func For(ctx context.Context) Turn {
	return Turn{ctx: ctx, job: jobOf(ctx)}
}

// Next waits for the next turn if this one is over. It returns an error once the work should stop.
func (t *Turn) Next() error {
	if t.job != nil && (t.since.IsZero() || time.Since(t.since) >= slice) && t.ctx.Err() == nil {
		t.wait()
	}
	return t.ctx.Err()
}

// NextIfLate is Next, but for a job's first slice. It is for work that is mostly brief, but of which a job may do much.
func (t *Turn) NextIfLate() error {
	if t.job == nil || time.Since(t.job.start) < slice {
		return nil
	}
	return t.Next()
}

// IfLate does a brief piece of such work, unless it should stop.
func IfLate(ctx context.Context, work func()) {
	turn := For(ctx)
	defer turn.Leave()
	if turn.NextIfLate() == nil {
		work()
	}
}

func (t *Turn) wait() {
	b := t.job.budget
	b.mu.Lock()
	t.release()
	t.job.had, t.job.long = max(t.job.had, b.level), true
	if len(b.waiting) == 0 && b.running < b.room() {
		b.running, b.level, t.since = b.running+1, t.job.had, time.Now()
		b.mu.Unlock()
		return
	}
	w := waiter{t.job, make(chan struct{})}
	b.waiting = append(b.waiting, w)
	b.admit()
	b.mu.Unlock()
	select {
	case <-w.ready:
	case <-t.ctx.Done():
		b.mu.Lock()
		defer b.mu.Unlock()
		if at := slices.Index(b.waiting, w); at >= 0 {
			b.waiting = slices.Delete(b.waiting, at, at+1)
			return
		}
	}
	t.since = time.Now()
}

func (t *Turn) release() {
	if !t.since.IsZero() {
		t.job.had += time.Since(t.since)
		t.job.budget.running--
		t.since = time.Time{}
	}
}

// Leave gives the turn up, if it is held.
func (t *Turn) Leave() {
	if t.since.IsZero() {
		return
	}
	b := t.job.budget
	b.mu.Lock()
	defer b.mu.Unlock()
	t.release()
	b.admit()
}
