package env

import (
	"strconv"
	"strings"
)

const howToReply = "End your reply with a line that has only your move.\n"

// Prompt is what a player in words is told on its turn: those of the events that the seat saw, the position as it may
// know it, and its legal moves. If the episode has ended, it says how, in place of the moves.
func (m *Match) Prompt(events []Event, seat int, ended bool) string {
	var b strings.Builder
	text := m.State.(Texter).Text(seat)
	b.Grow(len(text) + 48*len(events) + 256)
	for e := range m.Game.Seen(events, seat) {
		if b.Len() == 0 {
			b.WriteString("What has happened:\n")
		}
		b.WriteString("- ")
		m.Game.say(&b, e, seat)
		b.WriteByte('\n')
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	b.WriteString(text)
	switch {
	case ended:
		m.writeEnding(&b)
	case m.Over(): // before the seat's first move, so that its one step is a pass
		m.writeEnding(&b)
		b.WriteString("Legal moves: pass\n" + howToReply)
	case m.Seat == seat:
		b.WriteString("Legal moves: ")
		m.Game.writeMoves(&b, m.Legal)
		b.WriteString("\n" + howToReply)
	}
	return b.String()
}

func (m *Match) writeEnding(b *strings.Builder) {
	ending := m.Explain()
	b.WriteString(strings.TrimSpace(ending.Reason + " " + ending.TieBreak))
	for seat, score := range ending.Scores {
		b.WriteString("\nSeat " + strconv.Itoa(seat) + " ends with a score of " + strconv.Itoa(int(score)) + ".")
	}
	b.WriteByte('\n')
}

// writeMoves lists the actions, and sums up each run of three or more, as in "bid 3 to bid 17".
func (s *Spec) writeMoves(b *strings.Builder, legal Mask) {
	next, separator := 0, ""
	for first := range legal.All() {
		if first < next {
			continue
		}
		last := first
		for legal.Has(last+1) && countsOn(s.Actions[last], s.Actions[last+1]) {
			last++
		}
		b.WriteString(separator)
		b.WriteString(s.Actions[first])
		if last-first >= 2 {
			b.WriteString(" to ")
			b.WriteString(s.Actions[last])
			next = last + 1
		}
		separator = ", "
	}
}

// countsOn reports whether two names differ only in their last word, which is a number and the one after it.
func countsOn(name, next string) bool {
	at := strings.LastIndexByte(name, ' ') + 1
	if at == 0 || at == len(name) || name[at] > '9' || !strings.HasPrefix(next, name[:at]) {
		return false
	}
	n, err := strconv.Atoi(name[at:])
	return err == nil && next[at:] == strconv.Itoa(n+1)
}

// PromptSize is about the bytes of a long prompt.
func (g *Game) PromptSize() int { return 4096 + 4*(len(g.Actions)+g.ObsSize) }
