// Package images writes pictures as SVG and PNG, and summaries as charts.
package images

import (
	"context"

	"longline/env"
)

// Formats are the formats that a position can be drawn in.
var Formats = []string{"text", "svg", "png"}

// MemoryFor bounds what a rendering holds while it is drawn, where that is much.
func MemoryFor(format string) int64 {
	if format == "png" {
		return 8 << 20 // a million pixels, the encoder's tables and the glyphs
	}
	return 0
}

// Render draws what the seat may know.
func Render(ctx context.Context, s env.State, seat int, format string) (data []byte, mediaType string, err error) {
	switch format {
	case "svg":
		return SVG(s.(env.Drawer).Picture(seat)), "image/svg+xml", nil
	case "png":
		data, err = drawPNG(ctx, s.(env.Drawer).Picture(seat))
		return data, "image/png", err
	default:
		return []byte(s.(env.Texter).Text(seat)), "text/plain; charset=utf-8", nil
	}
}
