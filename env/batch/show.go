package batch

import (
	"longline/env"
	"longline/env/raw"
)

// Sink takes a frame as it is written. It spares a transport a second pass over the frame.
type Sink interface {
	// Obs is where the observations go in place of the frame, or nil.
	Obs() []byte
	// Take is given some rows, on the thread that has just written them. Columns that are Partial or Ragged are not ready yet.
	Take(f *Frame, first, last int)
}

// view says what the stage show writes, and where.
type view struct {
	frame *Frame
	obs   []byte
	// seat is whose view it is, or [env.Nobody] for each env's viewer.
	seat int
	sink Sink
}

// ownView is that of the batch's frame.
func (b *Batch) ownView(sink Sink) view {
	v := view{&b.Frame, b.Frame.Obs, env.Nobody, sink}
	if b.obsElsewhere = sink != nil && sink.Obs() != nil; b.obsElsewhere {
		v.obs = sink.Obs()
	}
	return v
}

// Current returns the guests' rows if they are to move, and else the frame, which it also gives to any sink.
func (b *Batch) Current(sink Sink) *Frame {
	if !b.Waits() && (sink != nil || b.obsElsewhere) {
		b.showAgain(b.ownView(sink))
	}
	return b.Reply()
}

// Reply is what the last change has led to: the guests' rows, or the frame as its sink has left it.
func (b *Batch) Reply() *Frame {
	if b.Waits() {
		return &b.guestRows
	}
	return &b.Frame
}

// View writes the frame as one seat sees it to f, whose memory it reuses if it can.
// Where the seat is not to move, its mask allows only action 0.
func (b *Batch) View(f *Frame, seat int) {
	if !f.sameShape(&b.Frame) {
		*f = b.newFrame(Columns(b.Game, b.Options))
	}
	f.copyFrom(&b.Frame)
	f.Rows = 0 // the final observations are another seat's
	clear(f.FinalPrompts)
	b.showAgain(view{f, f.Obs, seat, nil})
}

func (b *Batch) showAgain(v view) {
	b.call = call{view: v}
	b.workers.run(b.all, b.grain, (*Batch).show)
	b.call = call{}
	b.gatherEvents(v.frame, len(b.all))
}

// report writes how each episode stands, and ends the step.
func (b *Batch) report(p part) {
	b.reportEpisodes(p.first, p.envs)
	for k := 0; b.hasHistory && k < len(p.envs); k++ {
		h, viewer := p.envs[k].history, p.envs[k].Viewer
		h.From, h.Told[viewer] = h.Told[viewer], len(h.Log)
	}
}

// reportEpisodes writes each env's flags, scores and extras, but skips those that reportEnding has written.
func (b *Batch) reportEpisodes(first int, envs []*slot) {
	f, n, players := &b.Frame, len(envs), b.Game.Players
	terminated, truncated, illegal := f.Terminated[first:][:n], f.Truncated[first:][:n], f.Illegal[first:][:n]
	var scores [env.MostAtOnce]env.Scores
	for k, s := range envs {
		if s.Phase == redealt {
			s.Phase = resting
			copy(scores[k][:], row(f.Score, first+k, players))
			continue
		}
		scores[k] = s.State.Scores()
		if s.End == env.Forfeit {
			scores[k] = s.FinalScores()
		}
		terminated[k], truncated[k], illegal[k] = s.End == env.Finished || s.End == env.Forfeit, s.End == env.Truncated || s.Cut, s.End == env.Forfeit
		for extra, column := range f.Extras {
			column[first+k] = s.Extras[extra]
		}
	}
	raw.CopyRows(raw.Bytes(f.Score[first*players:][:n*players]), raw.Bytes(scores[:n]), n)
}

// reportEnding writes an episode's result and last observation, before SameStep deals again.
func (b *Batch) reportEnding(s *slot) {
	b.reportEpisodes(s.index, b.all[s.index:][:1])
	s.State.Observe(int(s.Viewer), row(b.Frame.FinalObs, s.index, b.Game.ObsSize))
	if b.Frame.FinalPrompts != nil {
		b.Frame.FinalPrompts[s.index] = s.prompt(int(s.Viewer))
	}
}

// gatherFinals moves the last observations of the episodes that just ended to the front, in the order of their envs.
func (b *Batch) gatherFinals() {
	f, size := &b.Frame, b.Game.ObsSize
	f.Rows = 0
	for i := range len(f.FinalObs) / size {
		if f.Terminated[i] || f.Truncated[i] {
			copy(row(f.FinalObs, f.Rows, size), row(f.FinalObs, i, size))
			f.Rows++
		} else if f.FinalPrompts != nil {
			f.FinalPrompts[i] = ""
		}
	}
}

// show writes the columns that follow from the positions.
func (b *Batch) show(p part) {
	v, g := &b.call.view, b.Game
	f, last, words, size := v.frame, p.first+len(p.envs), len(p.envs[0].Legal), maskSize(g)
	masks, obs, viewers := f.Mask[p.first*size:last*size], v.obs[p.first*g.ObsSize:], f.Player[p.first:last]
	raw.CopyRows(masks, raw.Bytes(b.legal[p.first*words:last*words]), len(p.envs))
	for k, s := range p.envs {
		viewer := v.seat
		if viewer == env.Nobody {
			viewer = int(s.Viewer)
		}
		viewers[k] = int8(viewer)
		if s.End != env.Running || s.Seat != viewer {
			clear(row(masks, k, size))
			masks[k*size] = 1 << env.Pass
		}
		s.State.Observe(viewer, row(obs, k, g.ObsSize))
	}
	for i := p.first * g.Players; f.State != nil && i < last*g.Players; i++ {
		b.slots[i/g.Players].State.Observe(i%g.Players, row(f.State, i, g.ObsSize))
	}
	for k, events := 0, b.eventsOf(p); events != nil && k < len(p.envs); k++ {
		*events = p.envs[k].appendEvents(*events, int(viewers[k]))
	}
	for k := 0; f.Prompts != nil && k < len(p.envs); k++ {
		f.Prompts[p.first+k] = p.envs[k].prompt(int(viewers[k]))
	}
	if v.sink != nil {
		v.sink.Take(f, p.first, last)
	}
}
