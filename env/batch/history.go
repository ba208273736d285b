package batch

import (
	"slices"

	"longline/env"
	"longline/env/raw"
)

// History is an env's events, and how far each seat has been told of them. Snapshots store it by its fields' names.
type History struct {
	// Log has the last episode's events, if that was played to its end, and from Start on this one's.
	Log   env.Log
	Start int
	// Told is where each seat's next frame takes up, and From is where the current frame did.
	Told [env.MaxPlayers]int
	From int
	// Episode counts the deals since the history began.
	Episode int
}

// mostEventEnvs is how many envs a row's int16 can tell apart.
const mostEventEnvs = 1 << 15

func (s *slot) keepHistory() {
	if s.history == nil {
		s.history = new(History)
		s.Chance.Log = &s.history.Log
	}
}

func (h *History) copyFrom(other *History) {
	room := h.Log[:0]
	*h = *other
	h.Log = append(room, other.Log...) //nolint:gocritic // room is h's own
}

// turnPage begins an episode, and keeps the last one's events if the seats are still to be told of them.
func (h *History) turnPage(keep bool) {
	drop := len(h.Log)
	if keep {
		drop = h.Start
	}
	h.Log = slices.Delete(h.Log, 0, drop)
	for seat := range h.Told {
		h.Told[seat] = max(h.Told[seat]-drop, 0)
	}
	h.Start, h.Episode = len(h.Log), h.Episode+1
}

// keepSeen forgets all but what the seat has seen of this episode. Every seat is then told that from its start.
func (h *History) keepSeen(g *env.Game, seat int) {
	kept := h.Log[:0]
	for e := range g.Seen(h.Log[h.Start:], seat) {
		kept = append(kept, e)
	}
	*h = History{Log: kept}
}

func (h *History) fits(g *env.Game) bool {
	marks := append([]int{h.Start, h.From}, h.Told[:]...)
	return h.Log.Fits(g) && slices.Min(marks) >= 0 && slices.Max(marks) <= len(h.Log)
}

// markTold gives the new frame, in each env, the events that its viewer has not had.
func (b *Batch) markTold() {
	if b.Frame.events() == nil {
		return
	}
	for i := range b.slots {
		h, viewer := b.slots[i].history, b.slots[i].Viewer
		h.From, h.Told[viewer] = h.Told[viewer], len(h.Log)
	}
	b.listEvents(&b.Frame, env.Nobody)
}

// listEvents writes the frame's rows of events, if it has any. For a seat that is not an
// env's viewer, they are those that its next frame will bring.
func (b *Batch) listEvents(f *Frame, seat int) {
	column := f.events()
	if column == nil {
		return
	}
	f.Events = f.Events[:0]
	for i := range b.slots {
		s := &b.slots[i]
		h, viewer := s.history, int(s.Viewer)
		from := h.From
		if seat != env.Nobody && seat != viewer {
			viewer, from = seat, h.Told[seat]
		}
		f.Events = b.Game.AppendRows(f.Events, h.Log[min(from, h.Start):h.Start], viewer, i, true)
		f.Events = b.Game.AppendRows(f.Events, h.Log[max(from, h.Start):], viewer, i, s.End != env.Running)
	}
	column.Data = raw.Bytes(f.Events)
}

// Story is what a seat has seen of an env, in words.
type Story struct {
	Events  []string `json:"events"`
	Episode int      `json:"episode" doc:"rises with each deal, when since counts from 0 again"`
	Before  []string `json:"before" doc:"if since is 0, the events of the episode before, if that was played to its end"`
}

// Story tells env i's, but for so many of its first events. An env that keeps none does so from now on.
func (b *Batch) Story(i, seat, since int) Story {
	s := &b.slots[i]
	s.keepHistory()
	h := s.history
	story := Story{b.Game.Tell(h.Log[h.Start:], seat), h.Episode, []string{}}
	story.Events = story.Events[min(since, len(story.Events)):]
	if since == 0 {
		story.Before = b.Game.Tell(h.Log[:h.Start], seat)
	}
	return story
}
