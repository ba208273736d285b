// Package images writes pictures as SVG and PNG, and summaries as charts.
package images

import "longline/env"

// Formats are the formats that a position can be drawn in.
var Formats = []string{"text", "svg", "png"}

// Render draws what the seat may know.
func Render(s env.State, seat int, format string) (data []byte, mediaType string, err error) {
	switch format {
	case "svg":
		return drawSVG(s.(env.Drawer).Picture(seat)), "image/svg+xml", nil
	case "png":
		data, err = drawPNG(s.(env.Drawer).Picture(seat))
		return data, "image/png", err
	default:
		return []byte(s.(env.Texter).Text(seat)), "text/plain; charset=utf-8", nil
	}
}
