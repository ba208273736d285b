package encoding

import "longline/env"

// Renderings are the formats that a position can be drawn in.
var Renderings = []string{"text", "svg", "png"}

// Render draws what the seat may know.
func Render(s env.State, seat int, format string) (data []byte, mediaType string, err error) {
	switch format {
	case "svg":
		return drawSVG(s.Picture(seat)), "image/svg+xml", nil
	case "png":
		data, err = drawPNG(s.Picture(seat))
		return data, "image/png", err
	default:
		return []byte(s.Text(seat)), "text/plain; charset=utf-8", nil
	}
}
