package batch

import (
	"slices"

	"longline/env"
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
	// Moved is where the log stood at each seat's last move. Its prompts take up there.
	Moved [env.MaxPlayers]int

	// rows is room for the events of a part that begins at this env's index.
	rows []int16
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
	*h = History{append(h.Log[:0], other.Log...), other.Start, other.Told, other.From, other.Episode, other.Moved, h.rows}
}

// beginEpisode begins an episode, and keeps the last one's events if the seats are still to be told of them.
func (h *History) beginEpisode(keep bool) {
	drop := len(h.Log)
	if keep {
		drop = h.Start
	}
	h.Log = slices.Delete(h.Log, 0, drop)
	for seat := range h.Told {
		h.Told[seat] = max(h.Told[seat]-drop, 0)
	}
	h.Start, h.From, h.Episode = len(h.Log), max(h.From-drop, 0), h.Episode+1
	clear(h.Moved[:])
}

// keepSeen forgets all but what the seat has seen of this episode. Every seat is then told that from its start.
func (h *History) keepSeen(g *env.Game, seat int) {
	news := max(h.Moved[seat], h.Start)
	old := slices.AppendSeq(h.Log[:0], g.Seen(h.Log[h.Start:news], seat))
	*h = History{Log: slices.AppendSeq(old, g.Seen(h.Log[news:], seat))}
	h.Moved[seat] = len(old) // so its prompt stays as it was
}

func (h *History) fits(g *env.Game) bool {
	marks := slices.Concat([]int{h.Start, h.From}, h.Told[:], h.Moved[:])
	return h.Log.Fits(g) && slices.Min(marks) >= 0 && slices.Max(marks) <= len(h.Log)
}

// noteMove is called just before the seat to move does.
func (s *slot) noteMove() {
	if h := s.history; h != nil && !s.Over() {
		h.Moved[s.Seat] = len(h.Log)
	}
}

// prompt tells the seat of this episode's events since its last move, and of the position.
func (s *slot) prompt(seat int) string {
	h := s.history
	return s.Prompt(h.Log[max(h.Moved[seat], h.Start):], seat, s.End != env.Running)
}

// appendEvents adds the rows of the viewer's frame. For another seat, they are those that its next frame will bring.
func (s *slot) appendEvents(rows []int16, seat int) []int16 {
	h, from := s.history, s.history.From
	if seat != int(s.Viewer) {
		from = h.Told[seat]
	}
	if from < h.Start {
		rows = s.Game.AppendRows(rows, h.Log[from:h.Start], seat, s.index, true)
	}
	return s.Game.AppendRows(rows, h.Log[max(from, h.Start):], seat, s.index, s.done())
}

// eventsOf returns the part's own list of rows, emptied, or nil if the frames have no events.
func (b *Batch) eventsOf(p part) *[]int16 {
	if !b.hasEvents {
		return nil
	}
	rows := &b.slots[p.first].history.rows
	*rows = (*rows)[:0]
	return rows
}

// gatherEvents joins the rows of the last run's parts.
func (b *Batch) gatherEvents(f *Frame, envs int) {
	f.Events = f.Events[:0]
	for first := 0; b.hasEvents && first < envs; first += b.workers.size {
		f.Events = append(f.Events, b.slots[first].history.rows...)
	}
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
