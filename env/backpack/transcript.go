package backpack

import "longline/env/polyomino"

// config is that of the episode's transcript. It gives the same observations.
func (s *state) config() Config {
	b := s.board()
	page := b.Drawing
	page.Page = s.page
	instance, own := polyomino.Instance{Board: page.Lines()}, bounds{large: !b.Small() || s.Count > smallPieces}
	for i, p := range s.dealt(new([polyomino.MaxPieces]piece)) {
		kind := polyomino.Kind{Shape: b.kinds[p.Kind].Shape, Limits: b.kinds[p.Kind].Limits, Value: int(p.Value)}
		entry := kind.Entry()
		entry.Required = i < int(s.Required)
		instance.Pieces = append(instance.Pieces, entry)
		own.allow(kind)
	}
	if own.highValues != s.highValues || own.highSizes != s.highSizes || own.oneSided != s.oneSided || own.large != s.large {
		instance.Pieces = append(instance.Pieces, s.standIn())
	}
	c := Defaults()
	c.Instances, c.Lookahead, c.Order = []polyomino.Instance{instance}, s.ahead, ""
	if s.freeOrder {
		c.Order = "free"
	}
	return c
}

// standIn is an entry of no copies that calls for the same fields as the config's other instances do.
func (b *bounds) standIn() polyomino.Entry {
	box, value := polyomino.Grid{Rows: 1, Cols: 1}, 0
	if b.large {
		box = polyomino.Grid{Rows: 5, Cols: 13}
	}
	if b.highSizes {
		box = polyomino.Grid{Rows: 16, Cols: 16}
	}
	if b.highValues {
		value = 256
	}
	entry := polyomino.Kind{Shape: box.Whole(), Limits: polyomino.Limits{OneSided: b.oneSided}, Value: value}.Entry()
	entry.Name, entry.Count = "stands for the other instances", new(0)
	return entry
}
