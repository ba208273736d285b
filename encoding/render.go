package encoding

import "longline/env"

// Renderings are the formats that a position can be drawn in.
var Renderings = []string{"text"}

// Render draws what the seat may know.
func Render(s env.State, seat int, _ string) (data []byte, mediaType string, err error) {
	return []byte(s.Text(seat)), "text/plain; charset=utf-8", nil
}
